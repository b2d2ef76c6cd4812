"""Confluence's macros, in the old `ac:macro` form and the new. The rest become placeholders."""

import mimetypes
import re
from collections.abc import Callable
from dataclasses import dataclass

from bs4 import Tag
from bs4.element import PageElement

from ingest.readers.confluence.entities import Entity
from ingest.readers.confluence.places import Places
from ingest.readers.confluence.references import PAGE_REFERENCES, link_to, name_of
from ingest.readers.confluence.vocabulary import PANELS, expander, panel
from ingest.readers.html.tree import (
    Verbatim,
    VerbatimBlock,
    attribute,
    child_tags,
    code_block,
    element,
    parse_html,
    text_of,
)
from ingest.readers.placeholders import block_placeholder, inline_placeholder
from kb.markup.wikilinks import heading_slug

_LONGEST_PARAMETER = 300
_DEEPEST_TREE = 8
_REFERENCE = re.compile("^ri:")


@dataclass(frozen=True)
class Macro:
    name: str
    # The one without a name is under "".
    parameters: dict[str, Tag]
    rich_body: list[Tag]
    plain_body: str
    places: Places

    def text(self, *names: str) -> str:
        for name in names:
            if parameter := self.parameters.get(name):
                reference = parameter.find(_REFERENCE)
                if text := name_of(reference, self.places) if reference else text_of(parameter):
                    return text
        return ""

    def page(self, *names: str) -> Entity | None:
        """The page that a parameter names, or else the macro's own."""
        site, title = self.places.site, self.text(*names)
        found = (
            self.parameters[name].find(PAGE_REFERENCES) for name in names if name in self.parameters
        )
        if title in ("", "@self"):
            return self.places.page
        if title == "@parent":
            return site.graph.pages.get(site.graph.live_parent(self.places.page))
        if title != "@home" and (reference := next(filter(None, found), None)):
            return self.places.page_named(reference)
        return site.titled(site.graph.space_key(self.places.page), title.removeprefix("@home"))


def convert_macro(tag: Tag, places: Places) -> PageElement:
    parameters = child_tags(tag, "ac:parameter", "ac:default-parameter")
    macro = Macro(
        attribute(tag, "ac:name").lower(),
        {attribute(parameter, "ac:name"): parameter for parameter in parameters},
        child_tags(tag, "ac:rich-text-body"),
        "".join(body.get_text() for body in child_tags(tag, "ac:plain-text-body")),
        places,
    )
    converted = _CONVERTERS[macro.name](macro) if macro.name in _CONVERTERS else None
    return _placeholder(macro) if converted is None else converted


def _placeholder(macro: Macro) -> PageElement:
    """What a macro wraps is still converted."""
    label = f"macro: {macro.name}"
    macro.places.findings.unconverted.append(label)
    values = {name: macro.text(name) for name in macro.parameters}
    settings = [f"{name}={value}".removeprefix("=") for name, value in values.items() if value]
    if macro.plain_body.strip() or any(len(setting) > _LONGEST_PARAMETER for setting in settings):
        source = "\n".join([*settings, macro.plain_body])
        return element("div", VerbatimBlock(block_placeholder(label, source)), *macro.rich_body)
    marker = Verbatim(inline_placeholder(label, ", ".join(settings)))
    if macro.rich_body:
        return element("div", element("p", marker), *macro.rich_body)
    return element("span", " ", marker, " ")


def _code(macro: Macro, language: str = "") -> PageElement:
    code = code_block(macro.plain_body, language or macro.text("language", "lang", ""))
    return element("div", element("b", macro.text("title")), code, *macro.rich_body)


def _formula(macro: Macro) -> PageElement:
    return element("code", macro.plain_body or macro.text("body", ""))


def _wrapper(macro: Macro) -> PageElement:
    is_inline = macro.name == "span" or macro.text("atlassian-macro-output-type") == "INLINE"
    paragraphs = [child for body in macro.rich_body for child in child_tags(body)]
    if is_inline and [child.name for child in paragraphs] == ["p"]:
        paragraphs[0].name = "span"
    return element("span" if is_inline else "div", *macro.rich_body)


def _status(macro: Macro) -> PageElement:
    return element("kbd", macro.text("title") or macro.text("colour", "color"))


def _anchor(macro: Macro) -> PageElement:
    return Verbatim(f'<a id="{heading_slug(macro.text("", "0", "name"))}"></a>')


def _include(macro: Macro) -> PageElement:
    """A link, never a copy: the other page changes, and may have fewer readers."""
    parameter = macro.parameters.get("") or macro.parameters.get("page")
    if parameter and (reference := parameter.find(PAGE_REFERENCES)):
        link = link_to(reference, macro.places)
    else:
        link = macro.places.link_to_page(macro.page("", "page"), macro.text("", "page"))
    return element("p", "Included from ", link)


def _page_tree(macro: Macro) -> PageElement | None:
    if macro.name == "pagetree":
        graph = macro.places.site.graph
        home = macro.places.site.titled(graph.space_key(macro.places.page), "")
        root, depth = macro.page("root") if macro.text("root") else home, _DEEPEST_TREE
    else:
        root, stated = macro.page("page"), macro.text("depth")
        depth = int(stated) if re.fullmatch("[1-8]", stated) else 1
        depth = _DEEPEST_TREE if macro.text("all") == "true" and not stated else depth
    return _pages_under(root, depth, macro.places) if root else None


def _pages_under(root: Entity, depth: int, places: Places) -> Tag:
    graph = places.site.graph
    children = graph.children.get(root.id, []) if depth else []
    may_name_all = graph.is_restricted(places.page)
    return element(
        "ul",
        *(
            element(
                "li",
                places.link_to_page(page, page.get("title")),
                _pages_under(page, depth - 1, places),
            )
            for page in children
            if may_name_all or not graph.is_restricted(page)
        ),
    )


def file_list(names: list[str], places: Places) -> Tag:
    links = (element("a", name, href=places.file_address(name, places.page)) for name in names)
    return element("ul", *(element("li", link) for link in links))


def _attachments(macro: Macro) -> PageElement | None:
    names = list(macro.places.site.files_of(macro.places.page))
    return file_list(names, macro.places) if names else None


def _pictures(macro: Macro) -> PageElement | None:
    """A gallery, or a diagram, whose app keeps a picture of it among the attachments."""
    places = macro.places
    names = [
        name
        for name in places.site.files_of(places.page)
        if (mimetypes.guess_type(name)[0] or "").startswith("image/")
        and (macro.name == "gallery" or name == f"{macro.text('diagramName', 'name')}.png")
    ]
    shown = [element("img", src=places.file_address(name, places.page), alt=name) for name in names]
    return element("p", element("b", macro.text("title")), " ", *shown) if shown else None


def _file(macro: Macro) -> PageElement | None:
    name = macro.text("name", "url", "")
    parameter = macro.parameters.get("name") or macro.parameters.get("url")
    if parameter and (reference := parameter.find(_REFERENCE)):
        return link_to(reference, macro.places)
    if "://" in name:
        return element("a", name, href=name)
    address = name and macro.places.file_address(name, macro.page("page"))
    return element("a", name, href=address) if name else None


def _text(*names: str) -> Callable[[Macro], PageElement | None]:
    return lambda macro: element("span", text) if (text := macro.text(*names)) else None


_CONVERTERS: dict[str, Callable[[Macro], PageElement | None]] = {
    **dict.fromkeys(["code", "noformat"], _code),
    **dict.fromkeys(
        ["mathblock", "latex"], lambda macro: _code(macro, "latex") if macro.plain_body else None
    ),
    **dict.fromkeys(PANELS, lambda macro: panel(macro.name, macro.text("title"), *macro.rich_body)),
    **dict.fromkeys(["expand", "ui-expand"], lambda m: expander(m.text("title", ""), *m.rich_body)),
    **dict.fromkeys(
        ["section", "column", "excerpt", "details", "toc-zone", "div", "span", "center"], _wrapper
    ),
    **dict.fromkeys(["include", "excerpt-include"], _include),
    **dict.fromkeys(["children", "pagetree"], _page_tree),
    **dict.fromkeys(["gallery", "drawio", "gliffy"], _pictures),
    **dict.fromkeys(
        ["view-file", "viewpdf", "viewdoc", "viewxls", "viewppt", "multimedia", "widget"], _file
    ),
    **dict.fromkeys(["profile", "profile-picture"], _text("user", "User")),
    "anchor": _anchor,
    "attachments": _attachments,
    "html": lambda macro: element("div", *parse_html(macro.plain_body).contents),
    "jira": _text("key"),
    "markdown": lambda macro: VerbatimBlock(macro.plain_body) if macro.plain_body else None,
    "mathinline": _formula,
    "quote": lambda macro: element("blockquote", *macro.rich_body),
    "status": _status,
    # Every page shows its own outline.
    "toc": lambda _: element("span"),
}
