"""Bulleted, numbered and task lists."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bs4 import Tag
from bs4.element import PageElement

from ingest.readers.html.tree import attribute, shown_children

_FIRST_MARKER = re.compile(r"(?:\d+([.)])|([-+]))(?: |$)", re.MULTILINE)
# These lists can follow a line of text directly. Any other block needs a blank line before it.
_TIGHT_LIST = re.compile(r"(?:1[.)]|[-+]) \S")
_NOT_TEXT = re.compile(r"```|[>|#]|\*\*\*|<(?:table|details)|(?:\d+[.)]|[-+])(?: |$)")


@dataclass(frozen=True)
class Item:
    blocks: list[str]
    # None where it is no task.
    is_done: bool | None = None


def list_start(tag: Tag) -> int | None:
    """None for bullets."""
    start = attribute(tag, "start").strip()
    return (int(start) if re.fullmatch(r"[0-9]{1,8}", start) else 1) if tag.name == "ol" else None


def take_checkbox(item: PageElement) -> bool | None:
    """Removes the box that an item opens with, and says whether it was ticked."""
    node: PageElement | None = item
    while isinstance(node, Tag) and node.name not in ("input", "ul", "ol", "table"):
        shown = (c for c in shown_children(node) if isinstance(c, Tag) or str(c).strip())
        node = next(shown, None)
    if isinstance(node, Tag) and attribute(node, "type").lower() == "checkbox":
        return node.extract().has_attr("checked")
    return None


def list_markdown(items: Sequence[Item], *, start: int | None, follows: str) -> str:
    """A list that `follows` another takes the other marker, or the two would be read as one."""
    if not any(item.blocks or item.is_done is not None for item in items):
        return ""
    before = _FIRST_MARKER.match(follows)
    usual, other = ("-", "+") if start is None else (".", ")")
    sign = other if before and usual in before.groups() else usual
    written = [
        _item(item, sign if start is None else f"{start + index}{sign}")
        for index, item in enumerate(items)
    ]
    return "\n".join(written)


def _item(item: Item, marker: str) -> str:
    blocks = list(item.blocks)
    if item.is_done is not None:
        box = "[x]" if item.is_done else "[ ]"
        has_text = blocks and not _NOT_TEXT.match(blocks[0])
        blocks[: int(bool(has_text))] = [f"{box} {blocks[0]}" if has_text else box]
    text = blocks[0] if blocks else ""
    for before, block in pairwise(blocks):
        is_tight = _TIGHT_LIST.match(block) and not _NOT_TEXT.match(before)
        text += f"\n{block}" if is_tight else f"\n\n{block}"
    first, *rest = text.split("\n")
    indent = " " * (len(marker) + 1)
    return "\n".join([f"{marker} {first}".rstrip(), *(line and indent + line for line in rest)])
