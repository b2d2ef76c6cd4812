"""A page's own sentence that says what it is, where its description is missing or says little."""

import re
from collections.abc import Iterator
from itertools import islice

from ingest.readers import prose
from ingest.readers.outline import Block, Outline

# A shorter page is read as quickly as a description of it.
_SHORTEST_BODY = 300
_CHARACTERS_READ = 6000
_SENTENCES_READ = 6
_SUMMARY = re.compile(r"(executive )?summary|tl;? ?dr|overview|abstract|purpose|introduction")
_ANNOUNCES = re.compile(
    r"(This|The following) (page|document|article|guide|tutorial|section|chapter|topic|note"
    r"|case study|runbook|how-?to) (\w+ )?(describ|explain|cover|show|list|contain|provid|present"
    r"|document|introduc|outlin|discuss|demonstrat|walk|detail|illustrat|collect)"
)
_DEFINES = re.compile(r"\b(is|are|refers to|means|lets|allows|provides)\b")
_LEANS_ON_OTHERS = re.compile(
    r"(It|Its|They|That|These|Those|This|Here|There|Then|Now|Also|And|But|So|However|Thus|See|Note"
    r"|Please|Welcome|Thanks|For example|If|I|We|Warning|Todo|TODO)\b"
)


def better_description(*, title: str, body: str, description: str) -> str:
    """Empty where the present one will do, or the page has none better."""
    if len(body) < _SHORTEST_BODY or (description and not _is_weak(description, body)):
        return ""
    outline = Outline(body[:_CHARACTERS_READ])
    summaries = prose.sentences(outline, list(_summary_blocks(outline)))
    opening = islice(prose.sentences(outline, outline.blocks), _SENTENCES_READ)
    candidates = [*islice(summaries, 1), *(s for s in opening if _says_what_it_is(s, title))]
    return next((s for s in candidates if s != description and _stands_alone(s)), "")


def _is_weak(description: str, body: str) -> bool:
    """Only one that was lifted from the text: what an author wrote for the purpose is theirs."""
    is_lifted = _letters(description)[:40] in _letters(body[:_CHARACTERS_READ])
    return is_lifted and not _stands_alone(description)


def _summary_blocks(outline: Outline) -> Iterator[Block]:
    is_inside = False
    for block in outline.blocks:
        if block.level:
            is_inside = bool(_SUMMARY.fullmatch("".join(block.inlines).strip("*: ").casefold()))
        elif is_inside:
            yield block


def _says_what_it_is(sentence: str, title: str) -> bool:
    verb = _DEFINES.search(sentence)
    subject = _letters(sentence[: verb.start()]) if verb else ""
    is_defined = _letters(title) in subject and len(subject) < len(title) + 15
    return bool(_ANNOUNCES.match(sentence) or (subject and is_defined))


def _stands_alone(sentence: str) -> bool:
    return (
        5 <= len(sentence.split()) <= 50
        and sentence.endswith(".")
        and "Not converted" not in sentence
        and (bool(_ANNOUNCES.match(sentence)) or not _LEANS_ON_OTHERS.match(sentence))
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
