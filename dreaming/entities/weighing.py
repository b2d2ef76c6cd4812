"""How well one sentence would serve on the page of a thing that it names."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from dreaming.entities.generic import is_vague
from dreaming.entities.lexicon import (
    ARTICLES,
    FUNCTION_WORDS,
    PREPOSITIONS,
    can_be_noun,
    can_be_verb,
    is_bare_verb,
    is_inflected_verb,
    word_set,
)
from dreaming.entities.phrases import Span
from dreaming.entities.prose import Sentence
from dreaming.entities.standalone import has_full_stop
from dreaming.entities.subjects import Subject, is_classifier
from dreaming.entities.words import Word

_POINTERS = word_set("this these those")
_PRONOUNS = word_set("such it its they them their he she his her")
_CONNECTIVES = word_set(
    "such same also too other either both then thus therefore however instead still again now"
)
_EXPLAINS = word_set("of that which where to for")
_ONE_OF_SEVERAL = word_set("one same first second third two three four five new old proposed")
_FIRST_PERSON = word_set("i i'm i've i'd i'll me my")
_HYPOTHETICAL = word_set("would could might")
_ABOUT_THE_TEXT = re.compile(
    r"\bthe ([\w-]+ ){0,2}(case|example|point|argument|claim|distinction|question|picture|pattern"
    r"|cause|condition|contrast|difference|mechanism|two|three|proposal|change|paper|note|authors?)\b",
    re.IGNORECASE,
)
# What stands under these is not what its page holds to be so.
_DISOWNED = re.compile(
    r"\b(rejected|alternatives?|misuse|anti-?patterns?|open (issues|questions)|objections?"
    r"|considered|deferred|examples?)\b",
    re.IGNORECASE,
)
_INTRODUCES = re.compile(
    r"\b(abstract|summary|overview|introduction|background|motivation|terminology|definitions?"
    r"|glossary)\b",
    re.IGNORECASE,
)
_DEFINING = re.compile(
    r"((is|are|was) (a|an|the|our|any)|means|refers? to|stands for|denotes|(is|are) defined as) "
    r"(?!(same|only|first|second|third|other|best|most|good|bad|better|reason|case|bit|little|lot"
    r"|exception|way to go|useful|important|obvious|natural|main|right|wrong|major|key|great|very"
    r"|problem|result|part|obstacle|cause|one|special|more|less|common"
    r"|\w+est|(\w+ )?(case|example|instance|candidate))\b)"
)
_CALLED = re.compile(r"\b(called|known as|termed|referred to as)( an?| the)?$")
_DESCRIBING = re.compile(
    r"(is|are|lets?|allows?|enables?|names?|records?|describes?|introduce[sd]?) "
    r"(?!not\b|also\b|\w+ed\b)"
)


def readability(sentence: Sentence) -> float:
    """Whatever the sentence is quoted for."""
    words, text = sentence.words, sentence.text
    lower = [word.lower for word in words]
    return (
        0.3
        + 0.7 * sentence.opens_paragraph
        + 0.5 * any(map(_INTRODUCES.search, sentence.headings))
        - 2.0 * any(map(_DISOWNED.search, sentence.headings))
        - 0.5 * sentence.in_list
        - 1.0 * sentence.is_quoted
        - 1.5 * (not has_full_stop(sentence))
        - 2.5 * _opens_with_label(sentence)
        - 1.0 * _is_a_step(sentence)
        - 3.0 * sum(word in _POINTERS for word in lower)
        - 1.0 * sum(word in _CONNECTIVES for word in lower)
        - 2.0 * (not _FIRST_PERSON.isdisjoint(lower))
        - 1.2 * (not _HYPOTHETICAL.isdisjoint(lower))
        - 2.0 * bool(_ABOUT_THE_TEXT.search(text))
        - 0.2 * max(0, 11 - len(words))
        - 0.7 * max(0, 7 - len(words))
        - _loose_ends(words)
        - 0.4 * max(0, sum(word.run.code for word in words) - 2)
        - 1.5 * (1 - len(text) / len(sentence.quote))
        - max(0, len(text) - 200) / 80
    )


def prominence(words: Sequence[Word], span: Span, subject: Subject | None) -> float | None:
    """How far the sentence is about the phrase. None if it would mislead or puzzle."""
    start, end = span
    if _leans_back(words[:start]) or _is_in_a_title(words, span) or _is_signpost(words):
        return None
    if (subject and span == subject[:2]) or is_explained(words, span):
        return 4.0
    gaps_before = "".join(word.gap for word in words[: start + 1])
    following = words[end : end + 1]
    in_series = "," in words[start].gap and any("," in word.gap for word in following)
    return (
        1.5
        + 1.0 * bool(subject and subject.start <= start and end <= subject.end)
        - min(start, 24) / 12
        - 3.0 * (gaps_before.count("(") > gaps_before.count(")"))
        - 1.5 * in_series
        - 1.0 * is_modifier(words, end)
    )


def definition_strength(words: Sequence[Word], subject: Subject) -> int:
    """2 for "X is a…", 1 for "X lets…", and 0 where it does not say what the subject is."""
    predicate = " ".join(word.lower for word in words[subject.verb : subject.verb + 6]) + " "
    # After "In Redis, …" only "a stream is…" says what the thing is, and not what it is there.
    is_general = subject.start <= 1 or words[subject.start - 1].lower in ("a", "an")
    if not is_general or len(words) - subject.verb < 4:
        return 0
    return 2 if _DEFINING.match(predicate) else int(bool(_DESCRIBING.match(predicate)))


def _loose_ends(words: Sequence[Word]) -> float:
    """How much of it stands for things that only its neighbours name."""
    lower = [word.lower for word in words]
    loose = 1.5 * (len(words) < 10 and lower[-1] in ("it", "them"))
    if "both" in lower and "and" not in lower[lower.index("both") :]:
        loose += 2
    for index, (word, following) in enumerate(pairwise(words)):
        if word.lower in ("it", "them") and index < 5:
            loose += 0.8
        elif word.lower == "that":
            loose += 2 * (index in (0, 1, len(words) - 2) or _points(words, index))
        elif word.lower == "the" and index and following.is_english and not following.capitalised:
            is_explained = any(w.lower in _EXPLAINS for w in words[index + 2 : index + 5])
            loose += 0.3 * (not is_explained) + 1.0 * (following.lower in _ONE_OF_SEVERAL)
    return loose


def _points(words: Sequence[Word], index: int) -> bool:
    """Tells "keeps that separation in place" from "says that builds fail"."""
    noun, after = words[index + 1], words[index + 2]
    is_alone = can_be_noun(noun.lower) and not noun.is_plural and not noun.reads_as_verb
    ends = not after.joined or after.lower in PREPOSITIONS - {"of"}
    before = words[index - 1]
    return before.lower in PREPOSITIONS or (can_be_verb(before.lower) and is_alone and ends)


def _leans_back(before: Sequence[Word]) -> bool:
    """Whether the sentence opens on something that only an earlier one names."""
    opening = [word.lower for word in before[:8]]
    # After the first noun, a pronoun has something in this sentence to stand for.
    before_any_noun = takewhile(lambda word: not can_be_noun(word), opening)
    return not (_POINTERS.isdisjoint(opening) and _PRONOUNS.isdisjoint(before_any_noun))


def _is_signpost(words: Sequence[Word]) -> bool:
    """Like "Redis is the harder case", which only announces the next sentence."""
    return len(words) < 10 and bool(_ABOUT_THE_TEXT.search(" ".join(w.text for w in words)))


def _is_in_a_title(words: Sequence[Word], span: Span) -> bool:
    """A long link label is mostly another page's title, which is then what is discussed."""
    run = words[span[0]].run
    return bool(run.target) and len(run.text.split()) > span[1] - span[0] + 3


def is_explained(words: Sequence[Word], span: Span) -> bool:
    """As in "Redis, a store for small values, …" or "… is called a wheel"."""
    start, end = span
    before = " ".join(word.lower for word in words[max(0, start - 4) : start])
    after = words[end : end + 5]
    is_apposed = len(after) == 5 and after[0].gap in (", ", " — ") and after[0].lower in ("a", "an")
    opens = all(word.lower in ARTICLES for word in words[:start])
    return (is_apposed and opens) or (
        start > 6 and bool(_CALLED.search(before)) and not is_modifier(words, end)
    )


def is_modifier(words: Sequence[Word], end: int) -> bool:
    """As in "Redis-based" or "the Redis client", which are about something else."""
    if end == len(words) or is_classifier(words, end):
        return False
    following = words[end]
    is_noun = can_be_noun(following.lower) and not (
        following.reads_as_verb or is_vague(following.lower)
    )
    return following.gap == "-" or (following.gap == " " and is_noun)


def _opens_with_label(sentence: Sentence) -> bool:
    """Like "Known limits: …", which heads an entry in some list."""
    for word in sentence.words[1:8]:
        if ": " in word.gap or "—" in word.gap or " - " in word.gap:
            return True
        if word.lower in FUNCTION_WORDS and is_inflected_verb(word.lower):
            break
    return False


def _is_a_step(sentence: Sentence) -> bool:
    """An order or a changelog's entry, which belongs with those around it."""
    first, second, *_ = sentence.words
    if is_bare_verb(first.lower):
        return sentence.in_list or second.lower in ARTICLES
    return sentence.in_list and is_inflected_verb(first.lower) and first.lower.endswith("ed")
