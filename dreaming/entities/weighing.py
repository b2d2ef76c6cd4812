"""How well one sentence would serve on an entity's page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from dreaming.entities.lexicon import (
    ARTICLES,
    FUNCTION_WORDS,
    can_be_noun,
    can_be_verb,
    is_adverb,
    is_bare_verb,
    is_inflected_verb,
    word_set,
)
from dreaming.entities.mentions import Mention
from dreaming.entities.prose import Sentence
from dreaming.entities.sources import SourcePage
from dreaming.entities.standalone import has_full_stop

_WEAKEST = -1.0
_SUPERSEDED_PENALTY = 2.0

_POINTERS = word_set("this these those")
_PRONOUNS = word_set("such it its they them their he she his her")
_CONNECTIVES = word_set("such same also too other either both then thus therefore")
_ABOUT_THE_TEXT = re.compile(
    r"\bthe (\w+ ){0,2}(case|example|point|argument|claim|distinction|question|picture|pattern"
    r"|condition|contrast|difference|mechanism|two|three)\b"
)
_DEFINING = re.compile(
    r"( (is|are) (a|an|the|our|one of|any)| means| refers to| stands for| denotes| is defined as"
    r"|(,| —) (a|an|our)) (?!(same|only|first|second|other|best|most|good|bad|better|reason|case"
    r"|exception|way|useful|\w+est|\w+ (case|example|instance))\b)"
)
_DESCRIBING = re.compile(r" (is|are|lets|allows|provides|enables) (?!not\b|also\b)")
_ASIDE = re.compile(r"^ ?\([^)]*\)")


@dataclass(frozen=True, eq=False)
class Statement:
    sentence: Sentence
    score: float
    # Whether the entity is what the sentence is about.
    is_subject: bool
    # How well it says what the entity is; zero if it does not try.
    definition: float


def weigh(mention: Mention, homes: Sequence[SourcePage]) -> Statement | None:
    """None for a sentence that is not worth showing."""
    sentence, page = mention.sentence, mention.sentence.page
    is_subject = _is_subject(mention)
    if _leans_back(mention) or _is_signpost(sentence) or _is_in_a_title(mention):
        return None
    if not is_subject and not has_full_stop(sentence):
        return None
    score = _prominence(mention, is_subject) + _readability(sentence)
    score += (page in homes) + 0.5 * (page.kind == "decision")
    if score < _WEAKEST:
        return None
    if page.superseded:
        return Statement(sentence, score - _SUPERSEDED_PENALTY, is_subject, 0)
    return Statement(sentence, score, is_subject, _definition(mention, page in homes, is_subject))


def _leans_back(mention: Mention) -> bool:
    """Whether the sentence opens on something that only an earlier one names."""
    opening = [word.lower for word in mention.before[:8]]
    # After the first noun, a pronoun has something in this sentence to stand for.
    before_any_noun = takewhile(lambda word: not can_be_noun(word), opening)
    return not (_POINTERS.isdisjoint(opening) and _PRONOUNS.isdisjoint(before_any_noun))


def _is_signpost(sentence: Sentence) -> bool:
    """Like "Redis is the harder case", which only announces the next sentence."""
    return len(sentence.words) < 10 and bool(_ABOUT_THE_TEXT.search(sentence.text))


def _is_in_a_title(mention: Mention) -> bool:
    """A long link label is mostly another page's title, which is then what is discussed."""
    run = mention.words[0].run
    return bool(run.target) and len(run.text.split()) > len(mention.words) + 4


def _predicate(mention: Mention) -> str:
    return _ASIDE.sub("", "".join(word.gap + word.lower for word in mention.after))


def _is_subject(mention: Mention) -> bool:
    before = mention.before
    while before and before[-1].lower in ARTICLES | {"our"}:
        before = before[:-1]
    if len(before) == 1 and mention.words[0].gap in ("'s ", "’s "):
        before = []
    has_short_preface = len(before) <= 5 and "," in mention.sentence.words[len(before)].gap
    if before and not (has_short_preface and before[0].lower in {"in", "by", "for"}):
        return False
    predicate = _predicate(mention)
    if mention.is_modifier or not predicate.startswith(" "):
        return not before and bool(_DEFINING.match(predicate))
    verb = next((word for word in predicate.split() if not is_adverb(word)), "").strip(",")
    return (
        is_inflected_verb(verb)
        or (mention.after[0].gap == " " and mention.after[0].reads_as_verb)
        or (mention.is_plural and can_be_verb(verb))
        or bool(_DEFINING.match(predicate))
    )


def _prominence(mention: Mention, is_subject: bool) -> float:
    """How far the sentence is about the entity, rather than passing by it."""
    if is_subject:
        is_one_instance = mention.spelling.islower() and mention.sentence.words[0].lower == "the"
        return 4 - 1.5 * is_one_instance
    gaps_before = "".join(word.gap for word in mention.sentence.words[: mention.start + 1])
    in_brackets = gaps_before.count("(") > gaps_before.count(")")
    in_series = "," in mention.words[0].gap and any("," in w.gap for w in mention.after[:1])
    return (
        1.5
        - min(mention.start, 24) / 10
        - 3.0 * in_brackets
        - 1.5 * in_series
        - 1.0 * mention.is_modifier
    )


def _readability(sentence: Sentence) -> float:
    words, text = sentence.words, sentence.text
    markup = 1 - len(text) / len(sentence.quote)
    return (
        0.7 * sentence.opens_paragraph
        - 0.5 * sentence.in_list
        - 2.5 * _opens_with_label(sentence)
        - 1.0 * _is_a_step(sentence)
        - 3.0 * sum(word.lower in _POINTERS for word in words)
        - 1.2 * sum(word.lower in _CONNECTIVES for word in words)
        - 2.0 * bool(_ABOUT_THE_TEXT.search(text))
        - 0.7 * (len(words) < 7)
        - 2.0 * markup
        - max(0, len(text) - 180) / 80
    )


def _opens_with_label(sentence: Sentence) -> bool:
    """Like "Known limits: …", which heads an entry in some list."""
    for word in sentence.words[1:8]:
        if ": " in word.gap or "—" in word.gap:
            return True
        if is_inflected_verb(word.lower) and word.lower in FUNCTION_WORDS:
            break
    return False


def _is_a_step(sentence: Sentence) -> bool:
    """An order or a changelog's entry, which belongs with those around it."""
    first, second, *_ = sentence.words
    if is_bare_verb(first.lower):
        return sentence.in_list or second.lower in ARTICLES
    return sentence.in_list and is_inflected_verb(first.lower) and first.lower.endswith("ed")


def _definition(mention: Mention, at_home: bool, is_subject: bool) -> float:
    position = mention.sentence.position
    opens_home = at_home and position < 2
    if not is_subject:
        return 2.0 * (at_home and position == 0 and mention.start < 6)
    predicate = _predicate(mention)
    if _DEFINING.match(predicate):
        return 2 + 2 * at_home + 2 * opens_home
    if at_home and _DESCRIBING.match(predicate):
        return 1.5 + 3 * opens_home
    return 3.0 * opens_home
