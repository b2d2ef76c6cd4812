"""Elements that are not text: players, frames, drawings, formulas and form fields."""

from collections.abc import Callable
from urllib.parse import unquote

from bs4 import Tag

from ingest.readers.html.inline import Mark, Run
from ingest.readers.html.tree import attribute
from ingest.readers.placeholders import inline_placeholder

_LINKED = {"iframe": "Embedded page", "video": "Video", "audio": "Audio"}
EMBEDS = frozenset({*_LINKED, "embed", "object", "svg", "canvas", "math", "input"})


def embed_runs(tag: Tag, address_of: Callable[[str], str], unconverted: list[str]) -> list[Run]:
    if tag.name == "input":
        return [Run("text", _field_text(tag))]
    if tag.name == "math" and (source := formula(tag)):
        return [Run("code", source)]
    sources = (attribute(tag, "src"), attribute(tag, "data"), attribute(tag.find("source"), "src"))
    if address := address_of(next(filter(None, sources), "")):
        name = attribute(tag, "title") or unquote(address.partition("?")[0].split("//")[-1])
        label = f"{_LINKED.get(tag.name, 'Embedded file')}: {name[:200]}"
        return [Run("text", label, (Mark("a", address),)), Run("text", " ")]
    words = " ".join(tag.get_text(" ").split()) or attribute(tag, "aria-label")
    if tag.name == "svg" and (attribute(tag, "aria-hidden") == "true" or _is_icon(tag)):
        return []
    unconverted.append(f"element: {tag.name}")
    return [Run("markdown", inline_placeholder(tag.name, words)), Run("text", " ")]


def _is_icon(drawing: Tag) -> bool:
    return not drawing.find(["text", "foreignobject"]) and len(drawing.find_all(True, limit=9)) < 9


def formula(tag: Tag) -> str:
    source = tag.find("annotation", encoding="application/x-tex")
    return source.get_text().strip() if source else attribute(tag, "alttext")


def _field_text(tag: Tag) -> str:
    kind = attribute(tag, "type").lower()
    if kind in ("checkbox", "radio"):
        return "☑ " if tag.has_attr("checked") else "☐ "
    return "" if kind in ("hidden", "password") else f" {attribute(tag, 'value')} "
