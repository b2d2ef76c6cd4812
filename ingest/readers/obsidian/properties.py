"""A note's properties as a table, where they are much of what the note says."""

from typing import Any

from ingest.readers import writing
from ingest.readers.frontmatter import as_text
from kb.markup.wikilinks import WIKILINK

# A page shows these in places of their own, or they only steer Obsidian.
_SHOWN_ELSEWHERE = frozenset(
    {"title", "description", "summary", "tags", "tag", "aliases", "alias", "cssclasses", "cssclass"}
)


def with_properties(body: str, properties: dict[str, Any]) -> str:
    """Only if one of them is a link, or the note has no other text."""
    values = {k: _text(v) for k, v in properties.items() if k.lower() not in _SHOWN_ELSEWHERE}
    rows = [[writing.escaped(as_text(name)), _cell(text)] for name, text in values.items() if text]
    if not rows or (body.strip() and not any(map(WIKILINK.search, values.values()))):
        return body
    return f"{writing.pipe_table(['Property', 'Value'], rows)}\n\n{body}"


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{as_text(name)}: {_text(item)}" for name, item in value.items())
    return ", ".join(filter(None, map(_text, value))) if isinstance(value, list) else as_text(value)


def _cell(text: str) -> str:
    pieces = WIKILINK.split(text)
    return "".join(f"[[{p}]]" if i % 2 else _plain(p) for i, p in enumerate(pieces))


def _plain(text: str) -> str:
    """An address is linked as it stands, and an escape would become part of it."""
    return text if text.startswith("http") and " " not in text else writing.escaped(text)
