"""A page's own sentence that says what it is, where its description is missing or says little."""

import re
from collections.abc import Iterator
from itertools import islice

from ingest.readers import prose
from ingest.readers.outline import Block, Outline
from kb.texts import letters_of

# A shorter page is read as quickly as a description of it.
_SHORTEST_BODY = 300
_CHARACTERS_READ = 6000
_SENTENCES_READ = 6
_FEWEST_WORDS = 5
_SUMMARY = re.compile(r"(executive )?summary|tl;? ?dr|abstract|purpose")
_SUMMARY_HEADING = re.compile(rf"^#+ \W*({_SUMMARY.pattern})", re.IGNORECASE | re.MULTILINE)
_ANNOUNCES = re.compile(
    r"(This|The following) (page|document|article|guide|tutorial|section|chapter|topic|note"
    r"|case study|runbook|how-?to) (\w+ )?(describ|explain|cover|show|list|contain|provid|present"
    r"|document|introduc|outlin|discuss|demonstrat|walk|detail|illustrat|collect)"
)
_DEFINES = re.compile(r"\b(is|are|refers to|means|lets|allows|provides)\b")
_LEANS_ON_OTHERS = re.compile(
    r"^(It|Its|They|That|These|Those|Here|There|Then|Now|Also|And|But|So|However|Thus|For example"
    r"|If|I|This is)\b"
    r"|\b(doing so|other|also|above|the (former|latter))\b"
)
# A greeting, a banner, a pointer elsewhere, or markup.
_ASIDE = re.compile(
    r"^(?:(?:hi|hello|welcome|thanks|please|see|note|warning|todo|work in progress)\b|[(%<\[])"
    r"|this (page|article|section)[\w ]{0,12} (needs|is (a stub|a draft|out of date|under))"
    r"|not converted|\{\{|https?://",
    re.IGNORECASE,
)


def better_description(*, title: str, body: str, description: str) -> str:
    """Empty where the present one will do, or the page has none better."""
    text = body[:_CHARACTERS_READ]
    # What an author wrote for the purpose is theirs. Only one lifted from the text is replaced.
    if len(body) < _SHORTEST_BODY or letters_of(description[:40]) not in letters_of(text):
        return ""
    is_weak = len(description.split()) < _FEWEST_WORDS or _is_aside(description)
    if not is_weak and not _SUMMARY_HEADING.search(text):
        return ""
    outline = Outline(text)
    summaries = prose.sentences(outline, list(_summary_blocks(outline)))
    sentences = prose.sentences(outline, outline.blocks)
    opening = list(islice(sentences, _SENTENCES_READ)) if is_weak else []
    candidates = [
        *islice(summaries, 1),
        *(sentence for sentence in opening if _says_what_it_is(sentence, title)),
        *(sentence for sentence in opening if not description and _echoes(sentence, title)),
    ]
    best = next(filter(_stands_alone, candidates), "")
    return "" if best == description else best


def _summary_blocks(outline: Outline) -> Iterator[Block]:
    is_inside = False
    for block in outline.blocks:
        if block.level:
            is_inside = bool(_SUMMARY.fullmatch("".join(block.inlines).strip("*: ").casefold()))
        elif is_inside:
            yield block


def _says_what_it_is(sentence: str, title: str) -> bool:
    verb = _DEFINES.search(sentence)
    subject = letters_of(sentence[: verb.start()]) if verb else ""
    is_defined = subject and letters_of(title) in subject and len(subject) < len(title) + 12
    opens_with_it = re.match(rf"(The |An? )?{re.escape(title)} [a-z]", sentence, re.IGNORECASE)
    return bool(is_defined or opens_with_it or _ANNOUNCES.match(sentence))


def _echoes(sentence: str, title: str) -> bool:
    """It has most of the title's words, whatever their endings."""
    wanted, found = (
        {w[:5] for w in re.findall(r"\w{4,}", t.casefold())} for t in (title, sentence)
    )
    return 2 * len(wanted & found) > len(wanted)


def _stands_alone(sentence: str) -> bool:
    return (
        _FEWEST_WORDS <= len(sentence.split()) <= 50
        and sentence.endswith(".")
        and not _is_aside(sentence)
        and not _LEANS_ON_OTHERS.search(sentence)
    )


def _is_aside(text: str) -> bool:
    return _ASIDE.search(text) is not None
