"""Notion's HTML, rewritten as plain HTML."""

import re
from dataclasses import dataclass

from bs4 import Tag

from ingest.readers.html.tree import (
    attribute,
    callout,
    child_tags,
    classes,
    element,
    parse_html,
    remove,
    text_of,
)
from ingest.readers.notion.workspace import id_in

_DECORATION = (
    "style, img.icon, .property-icon, .user-icon, .page-header-icon, .bookmark-image, "
    ".katex-html, nav.table_of_contents"
)
_LISTS = ("bulleted-list", "numbered-list", "to-do-list")
_BLOCK_ID = re.compile(r"#(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$")


@dataclass(frozen=True)
class HtmlPage:
    title: str
    description: str
    properties: dict[str, str]
    content: Tag


def read_html_page(markup: str, key: str, *, without_rows: bool = False) -> HtmlPage:
    page = parse_html(markup)
    remove(page, _DECORATION)
    if without_rows:
        remove(page, "table.collection-content")
    for tag in page.find_all(["figure", "div", "ul", "ol", "span", "mark", "a"]):
        _simplify(tag, classes(tag), key)
    properties = {
        text_of(row.find("th")): text_of(row.find("td")) for row in page.select("tr.property-row")
    }
    for table in page.select("table.properties"):
        table.insert(0, element("tr", element("th", "Property"), element("th", "Value")))
    heading = page.select_one("h1.page-title")
    title = text_of(heading.extract() if heading else page.find("title"))
    return HtmlPage(title, text_of(page.select_one(".page-description")), properties, page)


def _simplify(tag: Tag, names: list[str], key: str) -> None:
    if "callout" in names:
        _simplify_callout(tag)
    elif "checkbox" in names:
        state = {"checked": ""} if "checkbox-on" in names else {}
        tag.replace_with(element("input", type="checkbox", **state))
    elif tag.name in ("ul", "ol"):
        _simplify_list(tag, names)
    elif "selected-value" in names and isinstance(tag.next_sibling, Tag):
        tag.append(", ")
    elif tag.name == "mark" and not any(name.endswith("_background") for name in names):
        # Coloured letters, not a highlight.
        tag.name = "span"
    elif tag.name == "a":
        _simplify_link(tag, names, key)
    elif "icon" in names:
        tag.append(" ")


def _simplify_callout(figure: Tag) -> None:
    parts = child_tags(figure, "div")
    icon = text_of(parts[0].extract()) if len(parts) > 1 and len(text_of(parts[0])) < 10 else ""
    figure.replace_with(callout("note", icon, *figure.contents))


def _simplify_list(tag: Tag, names: list[str]) -> None:
    """Each item comes in a list of its own, and in newer exports that comes in a wrapper."""
    if "toggle" in names:
        for item in [tag, *child_tags(tag, "li")]:
            item.name = "div"
        return
    outer = tag.parent if tag.parent and _is_wrapper(tag.parent) else tag
    before = outer.previous_sibling
    if isinstance(before, Tag) and _is_wrapper(before):
        before = next(iter(child_tags(before)), None)
    is_same_kind = isinstance(before, Tag) and classes(before)[-1:] == names[-1:]
    restarts = attribute(tag, "start") == "1"
    if isinstance(before, Tag) and is_same_kind and set(names) & set(_LISTS) and not restarts:
        before.extend(list(tag.contents))
        outer.extract()


def _is_wrapper(tag: Tag) -> bool:
    return attribute(tag, "style") == "display:contents" and len(tag.contents) == 1


def _simplify_link(link: Tag, names: list[str], key: str) -> None:
    address, picture = attribute(link, "href"), link.find("img")
    if "bookmark" in names:
        title, summary = (
            text_of(link.select_one(f".bookmark-{n}")) for n in ("title", "description")
        )
        link.replace_with(
            element("p", element("a", title or address, href=address), element("br"), summary)
        )
    elif picture and attribute(picture, "src") == address:
        link.name = "span"
    elif (block := _BLOCK_ID.search(address)) and id_in(address) == key:
        link["href"] = f"#{'-'.join(block.groups())}"
