"""Whether a candidate is a thing that its sources discuss, and how much it deserves a page."""

import math
from collections import Counter
from collections.abc import Sequence

from dreaming.entities.catalogue import Candidate
from dreaming.entities.facts import (
    Fact,
    Nature,
    is_one_of_a_kind,
    sources_of,
)
from dreaming.entities.generic import is_common, is_everyday
from dreaming.entities.lexicon import is_ordinary
from dreaming.entities.outline import FAIR, Outline
from dreaming.entities.phrases import Form
from dreaming.entities.prose import words_in
from dreaming.entities.reading import Sign, Use
from dreaming.entities.words import Word

# Among this many sources, phrases recur by chance, so a page must also have something to say.
MANY_SOURCES = 15
VERY_MANY_SOURCES = 100
_EVERYWHERE = 0.8
_STRONG = 3.5
_MARKED = 3
_OFTEN = 5
_DWELLING_SHARE = 0.25
_SHARE_WITH_ARTICLE = 0.25
# A heading that this many sources have comes from their template.
_TEMPLATE_HEADING = 8


def is_promising(candidate: Candidate, source_count: int) -> bool:
    """Tells, without its sentences, most of the candidates that will get no page."""
    if candidate.is_pinned or candidate.is_in_brief or candidate.homes:
        return True
    if is_common(candidate.key):
        return False
    if source_count < MANY_SOURCES:
        return True
    # The whole space is its page.
    if source_count >= VERY_MANY_SOURCES and len(candidate.signs) > _EVERYWHERE * source_count:
        return False
    subject_in = candidate.sources_with(Sign.SUBJECT)
    is_named = candidate.sources_with(Sign.NAMED) > 1 or _is_a_topic(candidate)
    return subject_in >= _OFTEN or (subject_in > 0 and is_named) or _marks(candidate) >= _MARKED


def is_a_thing(candidate: Candidate, nature: Nature, facts: Sequence[Fact]) -> bool:
    if len(sources_of(facts) - {home.source for home in candidate.homes}) < 2:
        return False
    # A long title is how pages cite each other, unless they make it their subject.
    if len(candidate.given.get(candidate.key, "").split()) > 3:
        return len(sources_of([fact for fact in facts if fact.is_subject])) > 1
    if nature is not Nature.TERM:
        return True
    if candidate.homes:
        return not is_common(candidate.key) or candidate.sources_with(Sign.LINKED) > 1
    if candidate.sources_with(Sign.HEADING) >= _TEMPLATE_HEADING:
        return False
    if is_plain_word(candidate, nature, facts):
        return _marks(candidate) >= 2 * _MARKED
    words = words_in(_usual_spelling(facts))
    is_often_subject = candidate.sources_with(Sign.SUBJECT) >= _OFTEN
    if not words or not is_everyday(words[-1].key):
        return _marks(candidate) >= _MARKED or is_often_subject
    if _is_bland(words):
        is_one_thing = candidate.sources_with(Sign.LINKED) or is_one_of_a_kind(_uses(facts))
        return _marks(candidate) > 2 * _MARKED and bool(is_one_thing)
    return _marks(candidate) > _MARKED or (is_often_subject and _is_a_topic(candidate))


def needs_defining(candidate: Candidate, nature: Nature, facts: Sequence[Fact]) -> bool:
    """Whether its page would be a heap of senses, with no sentence to say which is meant."""
    is_titled = candidate.homes or candidate.sources_with(Sign.ENDS_TITLE_PHRASE) > 2
    if nature is Nature.CODE:
        # Most sentences only use an identifier, to say something of another thing.
        return not is_titled and sum(f.is_subject and f.score >= FAIR for f in facts) < 3
    if nature is Nature.NAME:
        # A number such as "RFC 12" tells a reader nothing.
        return not is_titled and candidate.key[-1].isdigit() and " " in _usual_spelling(facts)
    uses = _uses(facts)
    if len(words_in(_usual_spelling(facts))) > 1:
        return False
    if candidate.homes and candidate.sources_with(Sign.LINKED) > 1:
        return False
    # There are many callbacks, each "a callback" or "the callback", but only one setuptools.
    is_counted = sum(bool(use.article) for use in uses) > _SHARE_WITH_ARTICLE * len(uses)
    is_anchored = candidate.sources_with(Sign.IN_TITLE | Sign.LINKED)
    return is_ordinary(candidate.key) or is_counted or not is_anchored


def says_enough(candidate: Candidate, nature: Nature, outline: Outline, source_count: int) -> bool:
    facts = outline.facts
    told = sum(fact.is_subject for fact in facts)
    if source_count < MANY_SOURCES:
        # Two passing mentions of a name that no page bears are not yet a discussion.
        return bool(candidate.homes or told) or len(facts) > 2
    if not (told or outline.lead or candidate.homes):
        return False
    # Pages cite "RFC 12" far more often than they discuss it.
    if candidate.homes and candidate.key[-1].isdigit():
        if not (_is_a_topic(candidate) and (outline.lead or told > 1)):
            return False
    elif candidate.homes and (outline.lead or told > 1) and len(candidate.signs) > 3:
        # Someone gave it a page, and others take it up.
        return len(facts) > 2 or candidate.sources_with(Sign.IN_TITLE) > 2
    # The more sources there are, the more good sentences chance alone would bring together.
    needed = 0.45 * min(10, math.log2(source_count)) + _doubt(candidate, nature, outline)
    return _substance(outline) >= needed and len(facts) > 2


def _doubt(candidate: Candidate, nature: Nature, outline: Outline) -> float:
    """How much more than usual its page must say, or how much less."""
    facts = outline.facts
    if is_plain_word(candidate, nature, facts):
        # One sentence's definition does not show that the other sources mean the same.
        return 1.0 if candidate.sources_with(Sign.LINKED | Sign.ENDS_TITLE_PHRASE) > 1 else math.inf
    # The list of pages that are about a thing is of use in itself.
    listed = 0.4 * min(3, candidate.sources_with(Sign.IN_TITLE))
    # A thing that no source defines, titles or links is only met along the way.
    is_anchored = outline.lead or candidate.sources_with(Sign.IN_TITLE | Sign.LINKED)
    if not is_anchored and len(sources_of(facts)) < 3:
        return math.inf
    is_told_of = is_anchored or sum(fact.is_subject for fact in facts) > 1
    if _is_proper(facts) and _is_a_topic(candidate) and is_told_of:
        return -1.9 - listed
    if not is_anchored:
        return -0.5 if nature is Nature.TERM and _is_a_topic(candidate) else 0.5
    if nature is Nature.CODE:
        return -listed
    return -0.8 - 0.6 * (candidate.sources_with(Sign.LINKED) > 2) - listed


def worth_of(
    candidate: Candidate, nature: Nature, outline: Outline, facts: Sequence[Fact]
) -> float:
    return (
        _substance(outline)
        + 0.7 * min(5, math.log2(len(sources_of(facts))))
        + 3 * bool(candidate.homes)
        + 2 * (nature is not Nature.TERM)
        + math.log2(1 + candidate.sources_with(Sign.LINKED | Sign.ENDS_TITLE_PHRASE))
        - 4 * is_plain_word(candidate, nature)
    )


def is_plain_word(candidate: Candidate, nature: Nature, facts: Sequence[Fact] = ()) -> bool:
    """A dictionary word may be used in several senses, as may one that is also spelt as two."""
    if nature is not Nature.TERM or candidate.homes:
        return False
    spellings = {fact.use.spelling.lower() for fact in facts if fact.use}
    is_compound = candidate.key in spellings and any(" " in one for one in spellings)
    return is_ordinary(candidate.key) or is_compound


def _marks(candidate: Candidate) -> float:
    """How far writers treat a phrase in lower case as a term: they title, link and define it."""
    defined_in = candidate.sources_with(Sign.DEFINED)
    return (
        2 * min(3, candidate.sources_with(Sign.ENDS_TITLE_PHRASE))
        + min(2, candidate.sources_with(Sign.IN_TITLE))
        + 1.5 * min(3, candidate.sources_with(Sign.LINKED))
        + min(3, defined_in)
        + 2 * (defined_in > 0 and len(candidate.signs) > 3 and not is_ordinary(candidate.key))
        + min(2, candidate.sources_with(Sign.HEADING))
        + 0.5 * min(2, candidate.sources_with(Sign.EMPHASISED))
    )


def _is_a_topic(candidate: Candidate) -> bool:
    """Where it comes up, it tends to stay. The common stock of a trade is spread thin."""
    dwelt_on_in = candidate.sources_with(Sign.DWELT_ON)
    return dwelt_on_in > 1 and dwelt_on_in >= _DWELLING_SHARE * len(candidate.signs)


def _uses(facts: Sequence[Fact]) -> list[Use]:
    return [fact.use for fact in facts if fact.use]


def _usual_spelling(facts: Sequence[Fact]) -> str:
    """With no capital that a sentence forced."""
    uses = _uses(facts)
    spellings = Counter(use.spelling for use in uses if use.form != Form.OPENING)
    return max(spellings, key=spellings.__getitem__, default=uses[0].spelling.lower())


def _is_bland(words: Sequence[Word]) -> bool:
    """Like "Acme users" and "product teams", which are only users and teams."""
    return all(is_everyday(word.key) or word.capitalised for word in words)


def _is_proper(facts: Sequence[Fact]) -> bool:
    forms = Counter(fact.use.form for fact in facts if fact.use)
    return forms[Form.CAPITALISED] > forms[Form.PLAIN] + forms[Form.CODE]


def _substance(outline: Outline) -> float:
    """About one for each sentence that tells a reader something of the thing itself."""
    listed = [fact for group in outline.groups.values() for fact in group]
    return (
        2 * bool(outline.lead)
        + sum(map(_weight, listed))
        + 0.7 * (len(outline.decisions) + len(outline.timeline))
        + 2 * len(outline.disagreements)
    )


def _weight(fact: Fact) -> float:
    return 1 if fact.is_subject and fact.score >= _STRONG else 0.6 if fact.score >= FAIR else 0.3
