"""Parsing HTML, and the nodes with which a reader says what HTML has no element for."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from kb.errors import InvalidInput

MAX_DEPTH = 200
TOO_DEEP = f"The page nests its elements more than {MAX_DEPTH} deep."
_LAST_TAGS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_WHOLE_OR_STRAY = re.compile(
    r"""(<!--(?:(?!<!--).)*?-->|<(?!!\[|!--)(?>[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>)|<""", re.DOTALL
)
_FACTORY = BeautifulSoup("", "html.parser")


class Verbatim(NavigableString):
    """Markdown that goes into a line as it is."""


class VerbatimBlock(NavigableString):
    """Markdown that stands as a block of its own."""


class _ShallowSoup(BeautifulSoup):
    def pushTag(self, tag: Tag) -> None:  # noqa: N802
        # Refused while parsing, since building a deep tree takes quadratic time.
        if len(self.tagStack) > MAX_DEPTH:
            raise InvalidInput(TOO_DEEP)
        super().pushTag(tag)


def parse_html(markup: str) -> BeautifulSoup:
    # Browsers show what follows the end of the body; libxml2 would drop it. The opening comment
    # keeps the library from warning about text that looks like an address or like XML.
    return _ShallowSoup(f"<!---->{_LAST_TAGS.sub('', markup)}", "lxml", huge_tree=True)


def parse_xhtml(markup: str) -> BeautifulSoup:
    """For a well-formed fragment, where any element may close itself or hold any other."""
    # This parser rejects an unknown `<![`, and reads to the end again from each `<` that never
    # closes. So what opens no whole comment or tag is made text first.
    sound = _WHOLE_OR_STRAY.sub(lambda found: found[1] or "&lt;", markup)
    return _ShallowSoup(f"<!---->{sound}", "html.parser")


def element(name: str, /, *children: PageElement | str, **attributes: str) -> Tag:
    tag = _FACTORY.new_tag(name, attrs=dict(attributes))
    tag.extend(list(children))
    return tag


def callout(kind: str, title: str, *children: PageElement | str) -> Tag:
    return element("blockquote", *children, **{"data-callout": kind, "data-title": title})


def code_block(code: str, language: str = "") -> Tag:
    return element("pre", code, **{"data-language": language})


def task(is_done: bool, *children: PageElement | str) -> Tag:
    state = {"checked": ""} if is_done else {}
    return element("li", element("input", type="checkbox", **state), *children)


def attribute(tag: Tag | None, name: str) -> str:
    value = (tag.get(name) if tag else None) or ""
    return value if isinstance(value, str) else " ".join(value)


def classes(tag: Tag) -> list[str]:
    return attribute(tag, "class").split()


def text_of(tag: Tag | None) -> str:
    """On one line."""
    return " ".join(tag.get_text().split()) if tag else ""


def child_tags(tag: Tag, *names: str) -> list[Tag]:
    return [c for c in tag.children if isinstance(c, Tag) and (not names or c.name in names)]


def shown_children(tag: Tag) -> Iterator[PageElement]:
    """Without comments and declarations."""
    return (child for child in tag.children if not isinstance(child, PreformattedString))


def remove(root: Tag, selector: str) -> None:
    for found in root.select(selector):
        found.extract()
