import re

FOOTNOTE_MARKER = re.compile(r"\[\^[^\]\s]{1,50}\]")
_BOUNDARY = re.compile(r"[.!?…][\"'”’)\]*_]*\s+|[。！？]\s*")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(])(?:e\.g|i\.e|etc|vs|cf|al|approx|fig|no|dr|mr|mrs|ms|prof|st|(?-i:[A-Z]))\.$",
    re.IGNORECASE,
)
_CODE_SPAN = re.compile(r"`[^`\n]{1,200}`")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Split one paragraph. Spans leave out the white space between sentences."""
    masked = _CODE_SPAN.sub(lambda code: "`" * len(code[0]), text)
    spans = []
    start = len(text) - len(text.lstrip())
    for match in _BOUNDARY.finditer(masked):
        end = match.start() + len(match[0].rstrip())
        if not _ABBREVIATION.search(masked[max(0, end - 10) : end]) and not _continues(
            text[match.end() : match.end() + 12]
        ):
            spans.append((start, end))
            start = match.end()
    if text[start:].strip():
        spans.append((start, len(text.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _continues(following: str) -> bool:
    # "iOS" and "gRPC" may open a sentence; an ordinary lower-case word does not.
    first_word = following.split(maxsplit=1)[0] if following.strip() else ""
    return first_word[:1].islower() and first_word.islower()
