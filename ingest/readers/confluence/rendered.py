"""Macros as Confluence rendered them, from version 3 to the cloud, rewritten as plain HTML."""

import html
import re
from pathlib import PurePosixPath

from bs4 import Tag

from ingest.readers.confluence.vocabulary import PANELS, emoji, expander, panel
from ingest.readers.html.tree import (
    Verbatim,
    attribute,
    child_tags,
    classes,
    element,
    remove,
    text_of,
)
from ingest.readers.placeholders import inline_placeholder

_CONTROLS = (
    ".aui-icon, .expand-control-icon, fieldset.hidden, .hidden.parameters, .collapse-source, "
    ".plugin_pagetree_childtoggle_container, .more-link-container, .waiting-image"
)
_ICON = re.compile(r"(?:^|/)(?:images/(?:icons|border)|download/resources)/")
_PANEL_CLASS = re.compile(r"(?:confluence-information-macro-)?([a-z]+)(?:Macro)?")
# The server filled these in when the page was viewed, so the export holds only their frames.
_LIVE = {"plugin_pagetree": "pagetree", "search-macro": "livesearch", "ap-container": "app"}


def simplify(content: Tag, unconverted: list[str]) -> None:
    remove(content, _CONTROLS)
    for tag in reversed(content.find_all(["div", "table", "img", "span", "script", "li"])):
        names = classes(tag)
        if live := next((_LIVE[name] for name in names if name in _LIVE and not text_of(tag)), ""):
            unconverted.append(f"macro: {live}")
            tag.replace_with(element("p", Verbatim(inline_placeholder(f"macro: {live}", ""))))
        elif tag.name == "img":
            _simplify_image(tag)
        elif tag.name in ("div", "table"):
            _simplify_box(tag, names)
        else:
            _simplify_other(tag, names)


def _simplify_image(tag: Tag) -> None:
    source = attribute(tag, "src")
    if "emoticon" in classes(tag):
        name = attribute(tag, "data-emoticon-name") or PurePosixPath(source).stem
        tag.replace_with(emoji(name, attribute(tag, "data-emoji-fallback")))
    elif _ICON.search(source):
        tag.extract()
    else:
        tag["src"] = attribute(tag, "data-image-src") or source
        tag["alt"] = attribute(tag, "alt") or attribute(tag, "data-linked-resource-default-alias")


def _simplify_box(tag: Tag, names: list[str]) -> None:
    if "sectionMacro" in names:
        tag["role"] = "presentation"
    elif "expand-container" in names:
        tag.replace_with(expander(_take_text(tag, "expand-control"), *tag.contents))
    elif {"code", "preformatted"}.intersection(names):
        return
    elif "panel" in names:
        tag.replace_with(panel("panel", _take_text(tag, "panelHeader"), *tag.contents))
    elif tag.name == "table" and (kind := _panel_kind([n for n in names if n.endswith("Macro")])):
        _simplify_old_panel(tag, kind)
    elif {"confluence-information-macro", "aui-message"}.intersection(names):
        kind = _panel_kind(names) or "info"
        kind = "note" if kind == "warning" and "aui-message" in names else kind
        tag.replace_with(panel(kind, _take_text(tag, "title"), *tag.contents))


def _simplify_old_panel(table: Tag, kind: str) -> None:
    """An icon's cell, then a cell that may open with a bold line."""
    row = table.find("tr")
    if row and (cells := child_tags(row, "td")):
        first, second, *_ = [*cells[-1].contents, None, None]
        title = ""
        if isinstance(first, Tag) and isinstance(second, Tag) and not first.find("a"):
            title = text_of(first.extract()) if (first.name, second.name) == ("b", "br") else ""
        table.replace_with(panel(kind, title, *cells))


def _simplify_other(tag: Tag, names: list[str]) -> None:
    if tag.name == "script" and attribute(tag, "type") == "syntaxhighlighter":
        code = "".join(map(str, tag.contents)).strip().removeprefix("<![CDATA[").removesuffix("]]>")
        tag.replace_with(element("pre", html.unescape(code), **{"class": " ".join(names)}))
    elif "status-macro" in names:
        tag.name = "kbd"
    elif tag.name == "li" and tag.parent and "inline-task-list" in classes(tag.parent):
        state = {"checked": ""} if "checked" in names else {}
        tag.insert(0, element("input", type="checkbox", **state))


def _panel_kind(names: list[str]) -> str:
    found = (_PANEL_CLASS.fullmatch(name) for name in names)
    return next((kind[1] for kind in found if kind and kind[1] in PANELS), "")


def _take_text(box: Tag, class_name: str) -> str:
    found = next((child for child in child_tags(box) if class_name in classes(child)), None)
    return text_of(found.extract()) if found else ""
