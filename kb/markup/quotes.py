"""Finding a quotation in its source."""

import re
from functools import lru_cache

# What a reader does not see, and so leaves out when quoting a rendered page.
_UNSEEN = re.compile(
    r"\[\^[^\]\s]{1,50}\]"
    r"|\[\[[^\[\]|\n]{1,600}\|"
    r"|\]\([^()\s]{0,2000}(?: \"[^\"\n]{0,200}\")?\)"
    r"|(?<=\n)[ \t]{0,8}>[> \t]*"
    r"|[\[\]*_`~\\]"
)
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")


def find_quote(source: str, quote: str) -> tuple[int, int] | None:
    """The quotation's first span. Line wrapping, curly quotes and inline markup may differ."""
    if not quote.strip():
        return None
    if (start := source.find(quote)) >= 0:
        return start, start + len(quote)
    wanted, _ = _visible(quote)
    text, offsets = _visible_source(source)
    if not (wanted := wanted.strip()) or (start := text.find(wanted)) < 0:
        return None
    return offsets[start], offsets[start + len(wanted) - 1] + 1


def _visible(text: str) -> tuple[str, list[int]]:
    """The visible characters, with white space collapsed, and where each came from."""
    masked = _UNSEEN.sub(lambda match: "\x00" * len(match[0]), text).translate(_PLAIN_QUOTES)
    characters: list[str] = []
    offsets = []
    for offset, character in enumerate(masked):
        if character.isspace():
            if characters and characters[-1] == " ":
                continue
            character = " "
        if character != "\x00":
            characters.append(character)
            offsets.append(offset)
    return "".join(characters), offsets


# One save often checks many quotations against the same few sources.
_visible_source = lru_cache(maxsize=4)(_visible)
