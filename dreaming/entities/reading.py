"""All that the pass needs from one page's text. It is stored, so each revision is parsed once."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from itertools import islice
from typing import NamedTuple

from dreaming.entities.acronyms import spelt_out
from dreaming.entities.generic import is_vague
from dreaming.entities.lexicon import FUNCTION_WORDS
from dreaming.entities.names import without_preamble
from dreaming.entities.phrases import Form, KnownNames, Span, form_of, keys_in_heading, phrases_in
from dreaming.entities.prose import Prose, Sentence, prose_of, words_in
from dreaming.entities.standalone import (
    has_full_stop,
    is_back_matter,
    is_link_list_entry,
    is_quotable,
    stands_alone,
)
from dreaming.entities.subjects import Subject, is_in_noun_phrase, subject_of
from dreaming.entities.weighing import (
    definition_strength,
    is_explained,
    is_modifier,
    prominence,
    readability,
)
from dreaming.entities.words import key_of, spelling_of

_WEAKEST = -1.0
_OPENING_WITHIN = 8
_SENTENCES_TO_DWELL = 3
_DECLARES = re.compile(
    r"(This (\w+ )?([A-Z]{3,}|document|proposal|page|guide)|We) (\w+ly )?(aims|adds?|defines?"
    r"|describes?|introduces?|proposes?|provides?|specif(y|ies)|standardi[sz]es?)\b"
    r"(?!.*\b(this|these|it)\b)"
)
_DECISION = re.compile(r"(the )?(decision( outcome)?|outcome|resolution|pronouncement)s?", re.I)
_SUMMARY = re.compile(r"abstract|summary|tl;?dr", re.IGNORECASE)


class Sign(IntFlag):
    """What suggests, in one page, that a phrase names something."""

    SUBJECT = 1
    DEFINED = 2
    # Written as a proper name or as code.
    NAMED = 4
    LINKED = 8
    EMPHASISED = 16
    HEADING = 32
    IN_TITLE = 64
    ENDS_TITLE_PHRASE = 128
    # The page keeps coming back to it, if only in sentences that cannot be quoted.
    DWELT_ON = 256


class Role(IntEnum):
    # It is part of another thing's name, as in "the Redis client" or "signed metadata".
    MODIFIER = -1
    PASSING = 0
    SUBJECT = 1
    DESCRIBED = 2
    DEFINED = 3


class Use(NamedTuple):
    """A phrase in a sentence."""

    key: str
    spelling: str
    form: int
    role: int
    score: float
    # The article before it, or "" for none.
    article: str
    is_link: bool


class Passage(NamedTuple):
    """A sentence that can be quoted."""

    quote: str
    # As a reader sees it, with code in backticks.
    text: str
    # It is the sentence that best says what its page is about.
    is_opening: bool
    # It stands under a heading such as "Decision".
    is_decision: bool
    uses: list[Use]


class Index(NamedTuple):
    """The part of a reading that every dream loads. All three are by a phrase's key."""

    signs: dict[str, int]
    # Changes when the sentences with that phrase do.
    checksums: dict[str, int]
    # An acronym's long form: its key and its spelling.
    long_forms: dict[str, tuple[str, str]]


@dataclass(frozen=True)
class Reading:
    index: Index
    passages: list[Passage]


def read_page(title: str, body: str, known: KnownNames) -> Reading:
    prose = prose_of(body)
    sentences = [sentence for sentence in prose.sentences if not is_back_matter(sentence)]
    opening = _opening(sentences, without_preamble(title))
    signs: dict[str, int] = defaultdict(int)
    passages = []
    said: Counter[str] = Counter()
    for sentence in sentences:
        subject = subject_of(sentence.words)
        spans = [] if is_link_list_entry(sentence) else phrases_in(sentence.words, subject, known)
        said.update({key_of(sentence.words[start:end]) for start, end in spans})
        uses = list(_uses(sentence, subject, spans, signs)) if stands_alone(sentence) else []
        if uses or sentence is opening:
            is_decision = any(map(_DECISION.fullmatch, sentence.headings))
            passages.append(
                Passage(sentence.quote, sentence.shown, sentence is opening, is_decision, uses)
            )
    dwelt_on = [key for key, count in said.items() if count >= _SENTENCES_TO_DWELL]
    for key in dwelt_on:
        signs[key] |= Sign.DWELT_ON.value
    titled = _note_headings(title, prose, signs)
    checksums = dict.fromkeys(dwelt_on, 0) | _checksums(passages, titled)
    long_forms = dict(pair for sentence in sentences for pair in spelt_out(sentence.words))
    return Reading(Index(dict(signs), checksums, long_forms), passages)


def _opening(sentences: list[Sentence], title: str) -> Sentence | None:
    """From the decision, else from the summary, else from the top of the page."""
    for heading in (_DECISION, _SUMMARY):
        if under := [s for s in sentences if any(map(heading.fullmatch, s.headings))]:
            break
    prose = (s for s in under or sentences if has_full_stop(s) and not s.is_quoted)
    first = [s for s in islice(prose, _OPENING_WITHIN) if len(s.words) > 4]
    topic = {word.key for word in words_in(title)} - FUNCTION_WORDS
    declared = [s for s in first if _DECLARES.match(s.text)]
    # A summary often starts with the background, and comes to its subject later.
    on_topic = [s for s in first if topic & {word.key for word in s.words} and stands_alone(s)]
    is_summary = bool(under) and heading is _SUMMARY
    return next(filter(is_quotable, declared + (on_topic if is_summary else first[:1])), None)


def _uses(
    sentence: Sentence, subject: Subject | None, spans: list[Span], signs: dict[str, int]
) -> Iterator[Use]:
    words = sentence.words
    base = readability(sentence)
    seen = set()
    for span in spans:
        phrase = words[span[0] : span[1]]
        key, weight = key_of(phrase), prominence(words, span, subject)
        if key in seen or weight is None:
            continue
        seen.add(key)
        role, form = _role(sentence, span, subject), form_of(words, span)
        run, spelling = phrase[0].run, spelling_of(phrase)
        is_whole_run = run.text.strip() == spelling
        is_link = is_whole_run and bool(run.target)
        if found := (
            Sign.SUBJECT.value * (role >= Role.SUBJECT)
            | Sign.DEFINED.value * (role == Role.DEFINED)
            | Sign.NAMED.value * (form >= Form.CAPITALISED)
            | Sign.LINKED.value * is_link
            | Sign.EMPHASISED.value * (is_whole_run and run.emphasised)
        ):
            signs[key] |= found
        if base + weight >= _WEAKEST and (role >= Role.SUBJECT or has_full_stop(sentence)):
            before = words[span[0] - 1].lower if span[0] else ""
            article = before if before in ("a", "an", "the") else ""
            yield Use(key, spelling, form, role, round(base + weight, 1), article, is_link)


def _role(sentence: Sentence, span: Span, subject: Subject | None) -> Role:
    words, (start, end) = sentence.words, span
    if subject and span == subject[:2]:
        return Role(Role.SUBJECT + definition_strength(words, subject))
    if is_explained(words, span):
        return Role.DEFINED
    is_joined = end - start == 1 and start > 0 and words[start].joined
    is_narrowed = (
        is_joined and is_in_noun_phrase(words, start - 1) and not is_vague(words[start - 1].lower)
    )
    return Role.MODIFIER if is_narrowed or is_modifier(words, end) else Role.PASSING


def _note_headings(title: str, prose: Prose, signs: dict[str, int]) -> list[str]:
    """Returns the keys in the title."""
    for heading in prose.headings:
        words = heading[1:] if heading and heading[0].lower == "the" else heading
        if 0 < len(words) <= 4:
            signs[key_of(words)] |= Sign.HEADING.value
    titled = list(keys_in_heading(words_in(without_preamble(title))))
    for key, ends_phrase in titled:
        signs[key] |= Sign.IN_TITLE.value | Sign.ENDS_TITLE_PHRASE.value * ends_phrase
    return [key for key, _ in titled]


def _checksums(passages: list[Passage], titled: list[str]) -> dict[str, int]:
    sums = dict.fromkeys(titled, 0)
    for passage in passages:
        own = zlib.crc32(repr(passage).encode())
        for key in {use.key for use in passage.uses}.union(titled * passage.is_opening):
            sums[key] = (sums.get(key, 0) + own) % 2**30
    return sums
