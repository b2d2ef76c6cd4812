"""MediaWiki's built-in variables and parser functions, as far as they need no clock or script."""

import html
import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import quote_plus

from ingest.readers.mediawiki.preprocessor import Node, Part, Tag
from ingest.readers.mediawiki.titles import Title, Titles, url_name

if TYPE_CHECKING:
    from ingest.readers.mediawiki.expansion import Expander

Expand = Callable[[list[Node]], str]

_OF_ONE_ARGUMENT: dict[str, Callable[[str], str]] = {
    "lc": str.lower,
    "uc": str.upper,
    "lcfirst": lambda text: text[:1].lower() + text[1:],
    "ucfirst": lambda text: text[:1].upper() + text[1:],
    "urlencode": quote_plus,
    "anchorencode": lambda text: text.replace(" ", "_"),
    "#special": lambda name: f"Special:{name}",
    "formatnum": str,
    "#formatdate": str,
    "#dateformat": str,
    # These set how a page is listed, and show nothing.
    "defaultsort": lambda _: "",
    "displaytitle": lambda _: "",
}


class Unsupported(Exception):
    """A call needs a script, depends on what is unknown, or is past a limit."""


def variable(name: str, titles: Titles, page: Title) -> str | None:
    if name in ("!", "="):
        return "|" if name == "!" else "="
    return _variable(name, titles, page) if name.isupper() else None


def call_function(name: str, parts: list[Part], expand: Expand, page: "Expander") -> str | None:
    """None if there is no such function."""
    function, colon, first = name.partition(":")
    if not colon:
        return None
    key, first = function.strip().lower(), first.strip()
    titles = page.site.titles
    if key in ("#invoke", "#lst", "#ask", "#show"):
        raise Unsupported
    if key in ("#if", "#ifeq", "#ifexist", "#switch"):
        return _choose(key, first, parts, expand, page).strip()
    if key in _OF_ONE_ARGUMENT:
        return _OF_ONE_ARGUMENT[key](page.as_written(first) if key == "urlencode" else first)
    if key == "#tag":
        return page.hold(_tag(first, parts, lambda nodes: page.as_written(expand(nodes))))
    if key == "ns":
        number = int(first) if re.fullmatch(r"-?\d{1,9}", first) else titles.namespace_number(first)
        return titles.namespace_name(number or 0)
    if key in ("fullurl", "canonicalurl", "localurl") and (url := titles.address(first)):
        query = ("&" if "?" in url else "?") + expand(parts[0].whole).strip() if parts else ""
        return (url.removeprefix(titles.server) if key == "localurl" else url) + query
    return _variable(function, titles, titles.of_page(first)) if function.isupper() else None


def _variable(name: str, titles: Titles, page: Title) -> str | None:
    talk, subject = (titles.make(n, page.name) for n in (page.namespace | 1, page.namespace & ~1))
    names = {
        "PAGENAME": page.name,
        "FULLPAGENAME": page.full,
        "BASEPAGENAME": page.name.rpartition("/")[0] or page.name,
        "ROOTPAGENAME": page.name.partition("/")[0],
        "SUBPAGENAME": page.name.rpartition("/")[2],
        "TALKPAGENAME": talk.full,
        "SUBJECTPAGENAME": subject.full,
        "ARTICLEPAGENAME": subject.full,
        "NAMESPACE": titles.namespace_name(page.namespace),
        "NAMESPACENUMBER": str(page.namespace),
        "TALKSPACE": titles.namespace_name(talk.namespace),
        "SUBJECTSPACE": titles.namespace_name(subject.namespace),
        "SITENAME": titles.info.name,
        "SERVER": titles.server,
        "SERVERNAME": titles.server.partition("://")[2],
        "SCRIPTPATH": "",
    }
    if name.endswith("E") and name[:-1] in names:
        return url_name(names[name[:-1]])
    return names.get(name)


def _choose(key: str, first: str, parts: list[Part], expand: Expand, page: "Expander") -> str:
    def known(text: str) -> str:
        if not page.is_certain(text):
            raise Unsupported
        return text.strip()

    first = known(first)
    if key == "#switch":
        return _switch(first, parts, expand)
    if key == "#ifeq":
        holds = _are_equal(first, known(expand(parts[0].whole)) if parts else "")
        parts = parts[1:]
    elif key == "#ifexist":
        title = page.site.titles.of_link(first, on=page.title)
        holds = title is not None and title.full in page.site.entries
    else:
        holds = bool(first)
    chosen = parts[:1] if holds else parts[1:2]
    return expand(chosen[0].whole) if chosen else ""


def _switch(value: str, cases: list[Part], expand: Expand) -> str:
    default: list[Node] = []
    has_matched = is_default = False
    for case in cases:
        name = expand(case.value if case.name is None else case.name).strip()
        has_matched = has_matched or _are_equal(name, value)
        is_default = is_default or name == "#default"
        # A case with no result falls through to the next.
        if case.name is not None and has_matched:
            return expand(case.value)
        if case.name is not None and is_default:
            default, is_default = case.value, False
    return expand(cases[-1].value if cases and cases[-1].name is None else default)


def _are_equal(left: str, right: str) -> bool:
    with suppress(ValueError):
        return left == right or float(left) == float(right)
    return html.unescape(left) == html.unescape(right)


def _tag(name: str, parts: list[Part], expand: Expand) -> Tag:
    content = expand(parts[0].whole) if parts else ""
    attributes = {
        expand(part.name).strip().lower(): expand(part.value).strip().strip("\"'")
        for part in parts[1:]
        if part.name is not None
    }
    return Tag(name.lower(), attributes, content, f"<{name}>{content}</{name}>")
