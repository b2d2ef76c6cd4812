"""Confluence's storage format: XHTML with `ac:` and `ri:` elements, rewritten as plain HTML."""

import html
import re

from bs4 import Tag
from bs4.element import PageElement

from ingest.readers.confluence.macros import convert_macro
from ingest.readers.confluence.places import Places
from ingest.readers.confluence.references import convert_image, convert_link
from ingest.readers.confluence.vocabulary import emoji, expander, panel
from ingest.readers.html import html_to_markdown
from ingest.readers.html.tree import (
    Verbatim,
    attribute,
    child_tags,
    element,
    parse_xhtml,
    task,
    text_of,
)
from ingest.readers.placeholders import inline_placeholder

# Inside the export's own CDATA, the body's ends with a space before the bracket.
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\] ?>|\Z)", re.DOTALL)
_BLOCKS = ("ac:layout", "ac:layout-section", "ac:layout-cell", "ac:adf-content", "ac:caption")
_ADF_PANELS = {"note": "panel", "warning": "note"}


def storage_to_markdown(storage: str, places: Places) -> str:
    root = parse_xhtml(_CDATA.sub(lambda found: html.escape(found[1]), storage))
    # Backwards, so that an element's content is plain HTML by the time it is reached.
    for tag in reversed(root.find_all(True)):
        if (replacement := _rewritten(tag, places)) is not None:
            tag.replace_with(replacement)
    return html_to_markdown(
        root, address_of=places.address_of, unconverted=places.findings.unconverted
    )


def _rewritten(tag: Tag, places: Places) -> PageElement | str | None:
    match tag.name:
        case "ac:structured-macro" | "ac:macro":
            return convert_macro(tag, places)
        case "ac:link":
            return convert_link(tag, places)
        case "ac:image":
            return convert_image(tag, places)
        case "ac:emoticon":
            fallback = attribute(tag, "ac:emoji-fallback") or attribute(tag, "ac:emoji-shortname")
            return emoji(attribute(tag, "ac:name"), fallback)
        case "ac:task":
            body = child_tags(tag, "ac:task-body")
            return task(
                any(text_of(s) == "complete" for s in child_tags(tag, "ac:task-status")), *body
            )
        case "ac:adf-extension":
            return _extension(tag, places)
        case "time" if not text_of(tag):
            return attribute(tag, "datetime")
    _rename(tag)
    return None


def _rename(tag: Tag) -> None:
    if tag.name in _BLOCKS:
        tag.name = "div"
    elif tag.name == "ac:task-list":
        tag.name = "ul"
    elif tag.name == "ac:placeholder":
        tag.name = "em"


def _extension(tag: Tag, places: Places) -> PageElement:
    """What the cloud's editor has and the storage format lacks, usually with a fallback."""
    node = next(iter(child_tags(tag, "ac:adf-node")), tag)
    kind = attribute(node, "type")
    settings = {attribute(a, "key"): text_of(a) for a in child_tags(node, "ac:adf-attribute")}
    content = child_tags(node, "div")
    if kind == "panel":
        tone = settings.get("panel-type", "")
        return panel(_ADF_PANELS.get(tone, tone), "", *content)
    if kind in ("expand", "nested-expand"):
        return expander(settings.get("title", ""), *content)
    if kind == "decision-list":
        items = child_tags(node, "ac:adf-node")
        return element("div", *(panel("tip", "Decision", *child_tags(i, "div")) for i in items))
    fallback = [part for part in child_tags(tag, "ac:adf-fallback") if text_of(part)]
    label = f"extension: {settings.get('extension-title') or kind}"
    places.findings.unconverted.append(label)
    return element("div", Verbatim(inline_placeholder(label, "")), *(content or fallback))
