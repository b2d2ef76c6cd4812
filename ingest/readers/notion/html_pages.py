"""Notion's HTML, rewritten as plain HTML."""

import re
from dataclasses import dataclass

from bs4 import Tag

from ingest.readers.html.anchors import HEADINGS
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

_DECORATION = (
    "style, img.icon, .property-icon, .user-icon, .page-header-icon, .bookmark-image, "
    ".katex-html, nav.table_of_contents"
)
_TOGGLE_HEADINGS = {"1.875": "h1", "1.5": "h2", "1.25": "h3"}
_LISTS = ("bulleted-list", "numbered-list", "to-do-list")
_BLOCK_ID = re.compile(r"#(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$")


@dataclass(frozen=True)
class HtmlPage:
    title: str
    description: str
    properties: dict[str, str]
    content: Tag


def read_html_page(markup: str, *, without_rows: bool = False) -> HtmlPage:
    page = parse_html(_without_wrappers(markup))
    remove(page, _DECORATION)
    ids = {attribute(tag, "id") for tag in page.find_all(id=True)}
    if without_rows:
        remove(page, "table.collection-content")
    for tag in page.find_all(["figure", "div", "ul", "ol", "span", "mark", "a", "summary"]):
        _simplify(tag, classes(tag), ids)
    properties = {
        text_of(row.find("th")): text_of(row.find("td")) for row in page.select("tr.property-row")
    }
    for table in page.select("table.properties"):
        table.insert(0, element("tr", element("th", "Property"), element("th", "Value")))
    heading = page.select_one("h1.page-title")
    title = text_of(heading.extract() if heading else page.find("title"))
    return HtmlPage(title, text_of(page.select_one(".page-description")), properties, page)


def _without_wrappers(markup: str) -> str:
    """Newer exports wrap every block and table row. In a tree, unwrapping takes quadratic time."""
    are_wrappers: list[bool] = []

    def kept(found: re.Match[str]) -> str:
        if found[0] == "</div>":
            return "" if are_wrappers and are_wrappers.pop() else found[0]
        are_wrappers.append('style="display:contents"' in found[0])
        return "" if are_wrappers[-1] else found[0]

    return re.sub(r"<div\b[^<>]*>|</div>", kept, markup)


def _simplify(tag: Tag, names: list[str], ids: set[str]) -> None:
    if "callout" in names:
        _simplify_callout(tag)
    elif "checkbox" in names:
        state = {"checked": ""} if "checkbox-on" in names else {}
        tag.replace_with(element("input", type="checkbox", **state))
    elif tag.name in ("ul", "ol"):
        _simplify_list(tag, names)
    elif {"selected-value", "user"} & set(names) and isinstance(tag.next_sibling, Tag):
        tag.append(", ")
    elif tag.name == "mark" and not any(name.endswith("_background") for name in names):
        # Coloured letters, not a highlight.
        tag.name = "span"
    elif tag.name == "a":
        _simplify_link(tag, names, ids)
    elif tag.name == "summary":
        _simplify_toggle_heading(tag)
    elif "icon" in names:
        tag.append(" ")


def _simplify_callout(figure: Tag) -> None:
    parts = child_tags(figure, "div")
    icon = text_of(parts[0].extract()) if len(parts) > 1 and len(text_of(parts[0])) < 10 else ""
    figure.replace_with(callout("note", icon, *figure.contents))


def _simplify_toggle_heading(summary: Tag) -> None:
    """It becomes a heading that is always open, so that the page's outline has it."""
    size = re.search(r"font-size:([\d.]+)em", attribute(summary, "style"))
    name = _TOGGLE_HEADINGS.get(size[1]) if size else summary.find(HEADINGS) and "div"
    if name and summary.parent:
        summary.name, summary.parent.name = name, "div"


def _simplify_list(tag: Tag, names: list[str]) -> None:
    """Each item comes in a list of its own."""
    if "toggle" in names:
        for item in [tag, *child_tags(tag, "li")]:
            item.name = "div"
        return
    siblings = (one for one in tag.previous_siblings if isinstance(one, Tag) or str(one).strip())
    before = next(siblings, None)
    kinds = set(names) & set(_LISTS) if attribute(tag, "start") != "1" else set()
    if isinstance(before, Tag) and kinds & set(classes(before)):
        before.extend(list(tag.extract().contents))


def _simplify_link(link: Tag, names: list[str], ids: set[str]) -> None:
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
    elif (block := _BLOCK_ID.search(address)) and "-".join(block.groups()) in ids:
        link["href"] = f"#{'-'.join(block.groups())}"
