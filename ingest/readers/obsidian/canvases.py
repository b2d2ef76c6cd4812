"""A canvas as a page: its cards from top to bottom, then the arrows between them."""

import json
from typing import Any

from ingest.readers import writing
from ingest.readers.prose import shorten
from kb.errors import InvalidInput


def canvas_markdown(text: str) -> str:
    try:
        canvas = json.loads(text.strip() or "{}")
    except ValueError as error:
        raise InvalidInput(f"The canvas is not valid JSON: {error}.") from None
    except RecursionError:
        raise InvalidInput("The canvas is nested too deeply.") from None
    cards = sorted(_objects(canvas, "nodes"), key=lambda card: (_at(card, "y"), _at(card, "x")))
    groups = [card for card in cards if card.get("type") == "group"]
    sections: dict[int, list[str]] = {index: [] for index in range(-1, len(groups))}
    for card in cards:
        if card.get("type") != "group":
            holders = [index for index, group in enumerate(groups) if _holds(group, card)]
            sections[holders[-1] if holders else -1].append(_content(card))
    parts = ["\n\n***\n\n".join(sections[-1])]
    for index, group in enumerate(groups):
        parts += [f"## {_name(group)}", "\n\n***\n\n".join(sections[index])]
    names = {str(card.get("id")): _name(card) for card in cards}
    if arrows := [_arrow(edge, names) for edge in _objects(canvas, "edges")]:
        parts += ["## Connections", "\n".join(arrows)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _objects(canvas: object, name: str) -> list[dict[str, Any]]:
    listed = canvas.get(name) or [] if isinstance(canvas, dict) else None
    if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
        raise InvalidInput(f"The canvas's “{name}” must be a list of objects.")
    return listed


def _at(card: dict[str, Any], name: str) -> float:
    """A card with no usable place still has its text."""
    try:
        return float(card.get(name) or 0)
    except (TypeError, ValueError, OverflowError):
        return 0


def _holds(group: dict[str, Any], card: dict[str, Any]) -> bool:
    return all(
        0 <= _at(card, start) - _at(group, start) < _at(group, size)
        for start, size in (("x", "width"), ("y", "height"))
    )


def _content(card: dict[str, Any]) -> str:
    if "file" in card:
        return f"![[{card['file']}{card.get('subpath') or ''}]]"
    return f"<{card['url']}>" if "url" in card else str(card.get("text") or "")


def _name(card: dict[str, Any]) -> str:
    if "file" in card or "url" in card:
        return _content(card).removeprefix("!")
    first_line = str(card.get("label") or card.get("text") or "Group").strip().partition("\n")[0]
    return writing.escaped(shorten(first_line.lstrip("# "), 60))


def _arrow(edge: dict[str, Any], names: dict[str, str]) -> str:
    start, end = (names.get(str(edge.get(key)), "?") for key in ("fromNode", "toNode"))
    label = writing.escaped(" ".join(str(edge.get("label") or "").split()))
    return f"- {start} → {end}: {label}".removesuffix(": ")
