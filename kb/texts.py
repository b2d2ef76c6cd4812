"""What is done to plain strings everywhere. No Django, so readers use it too."""

import re

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_COLOURS = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")


def storable(text: str, *, instead: str = "") -> str:
    """PostgreSQL takes neither NUL nor half of a surrogate pair."""
    return _UNSTORABLE.sub(instead, text)


def mended(text: str) -> str:
    """Storable, for what was spelt with escapes: two halves of a pair become their character."""
    if not _UNSTORABLE.search(text):
        return text
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def without_colours(output: str) -> str:
    return _COLOURS.sub("", output)


def clipped_line(text: str, longest: int) -> str:
    """On one line, and cut where it is too long. `kb.content.one_line` refuses that instead."""
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1].rstrip()}…"


def letters_of(text: str) -> str:
    """For comparing two wordings, whatever their case, spaces and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


def counted(number: int, noun: str) -> str:
    """`counted(3, "page")` is "3 pages". An irregular plural follows a comma: "person,people"."""
    singular, _, plural = noun.partition(",")
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
