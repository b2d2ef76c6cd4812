"""Keeps only those of a model's sentences that their sources bear out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kb.gateway.entailment import Fault, fault_in, terms_of
from kb.gateway.requests import list_of, object_of
from kb.markup.quotes import find_quote
from kb.markup.sentences import sentence_spans

LONGEST_SENTENCE = 300
LONGEST_QUOTE = 400
SHORTEST_QUOTE = 8
# A line that starts in lower case continues a wrapped one.
_BLOCK = re.compile(r"(?:[^\n]|\n(?=[ \t]*[a-z]))+")

# The quotation comes first, so that the model writes with its evidence before it.
CITATION: dict[str, dict[str, Any]] = {
    "source": {"type": "integer"},
    "quote": {"type": "string", "maxLength": LONGEST_QUOTE},
}
HOW_TO_CITE = (
    'For each sentence give "source", the number of the one source that supports it; "quote", '
    'the supporting words, copied exactly from that source; and "text", your sentence. Stay close '
    "to the quotation's words, and add no name, number or fact that it lacks."
)


@dataclass(frozen=True)
class SourceText:
    text: str
    # What it is known to be about: a title, a heading, an entity's name.
    subject: str = ""


@dataclass(frozen=True)
class Grounded:
    text: str
    # An index into the sources, which the model numbers from 1.
    source: int
    quote: str


def sentences_schema(most: int) -> dict[str, Any]:
    text = {"type": "string", "maxLength": LONGEST_SENTENCE}
    return list_of(object_of(**CITATION, text=text), most=most)


def ground(
    written: Sequence[dict[str, Any]], sources: Sequence[SourceText]
) -> tuple[list[Grounded], list[Fault]]:
    """The sentences that hold, and why each of the others does not."""
    kept: list[Grounded] = []
    faults = []
    for item in written:
        result = _check(item, sources)
        if isinstance(result, Fault):
            faults.append(result)
        elif any(terms_of(result.text) <= terms_of(earlier.text) for earlier in kept):
            faults.append(Fault.REPEAT)
        else:
            kept.append(result)
    return kept, faults


def locate(item: dict[str, Any], sources: Sequence[SourceText]) -> tuple[int, str] | Fault:
    """An item's source, and its quotation in the source's own characters.

    The quotation is widened to whole sentences, since a clipped one can leave out a "never".
    """
    index, quote = int(item["source"]) - 1, item["quote"].strip()
    if not 0 <= index < len(sources):
        return Fault.NO_SOURCE
    text = sources[index].text
    if len(quote.encode()) < SHORTEST_QUOTE or not (span := find_quote(text, quote)):
        return Fault.NO_QUOTATION
    touched = [(a, b) for a, b in whole_sentences(text) if a < span[1] and b > span[0]]
    return index, text[touched[0][0] : touched[-1][1]]


def whole_sentences(text: str) -> list[tuple[int, int]]:
    """Spans in plain text of several blocks."""
    return [
        (block.start() + start, block.start() + end)
        for block in _BLOCK.finditer(text)
        for start, end in sentence_spans(block[0])
    ]


def _check(item: dict[str, Any], sources: Sequence[SourceText]) -> Grounded | Fault:
    if isinstance(found := locate(item, sources), Fault):
        return found
    index, quote = found
    # One that reaches the limit was cut short there by the server.
    if len(item["text"]) >= LONGEST_SENTENCE:
        return Fault.LENGTH
    text = "".join(filter(str.isprintable, " ".join(item["text"].split())))
    return fault_in(text, quote, subject=sources[index].subject) or Grounded(text, index, quote)
