"""A web page's main content, without the site around it."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from urllib.parse import urljoin

from bs4 import Tag

from ingest.documents import Document, Files, Item, Stamp
from ingest.readers.html import html_to_markdown
from ingest.readers.html.anchors import HEADINGS
from ingest.readers.html.sources import date_in, decode_html, description_of
from ingest.readers.html.tree import attribute, parse_html, remove, text_of
from ingest.readers.prose import MAX_TITLE
from ingest.readers.standalone.enclosures import Enclosures
from ingest.readers.standalone.texts import title_of
from kb.errors import InvalidInput

_SURROUNDINGS = (
    "script, style, title, template, nav, dialog, [role=navigation], [role=search], [role=dialog], "
    "[role=banner], [role=contentinfo], a.headerlink, a.hash-link, .mw-editsection, td.linenos"
)
_STATED_MAIN = "main, [role=main]"
_USUAL_MAIN = ("#main-content", "#content", "#main", "article")
_PERMALINK_SIGNS = ("#", "¶", "§", "🔗")
_FRAME = ("header", "footer", "aside")
_LONGEST_LEAD_IN = 300
_PICTURE = re.compile(r"data:(image/[\w.+-]+)(?:;[\w=-]+)*?;base64,(.*)", re.DOTALL)


def read_web_page(files: Files, path: str) -> Iterator[Item]:
    markup = decode_html(files.read(path))
    page, enclosures = parse_html(markup), Enclosures(path)
    base = attribute(page.find("base", href=True), "href")
    window_title = text_of(page.select_one("head > title, body > title"))
    content = _main_content(page)
    title = _take_title(content, window_title)
    body = html_to_markdown(
        content,
        address_of=partial(_address, base=base, enclosures=enclosures),
        unconverted=enclosures.findings.unconverted,
    )
    if not body:
        raise InvalidInput("The page has no text. If a script writes it, save it from a browser.")
    yield Document(
        key=path,
        path=path,
        kind="note",
        title=title or title_of(path),
        body=body,
        description=_meta(page, "description") or description_of(body),
        original=markup,
        targets=enclosures.findings.targets,
        stamp=Stamp(
            author=_meta(page, "author"), date=date_in(_meta(page, "article:modified_time"))
        ),
        unconverted=tuple(enclosures.findings.unconverted),
    )
    yield from enclosures.files.values()


def _main_content(page: Tag) -> Tag:
    """In doubt it is the whole page: clutter can be deleted, but lost text is not noticed."""
    remove(page, _SURROUNDINGS)
    for link in page.select(":is(h1, h2, h3, h4, h5, h6) a[href^='#']"):
        if text_of(link) in _PERMALINK_SIGNS:
            link.clear()
    stated = [
        tag for tag in page.select(_STATED_MAIN, limit=20) if not tag.select_one(_STATED_MAIN)
    ]
    if len(stated) == 1 and text_of(stated[0]):
        return stated[0]
    marked = (page.select(selector, limit=2) for selector in _USUAL_MAIN)
    if main := next((found[0] for found in marked if len(found) == 1), None):
        inside = {id(tag) for tag in [*main.parents, *main.find_all(_FRAME)]}
        for tag in page.find_all(_FRAME):
            if id(tag) not in inside:
                tag.extract()
    return page


def _take_title(content: Tag, window_title: str) -> str:
    """The heading that opens the content, if it has no equal or is the window's title too."""
    first = content.find(HEADINGS)
    title = text_of(first)
    is_alone = (
        first is not None and first.name == "h1" and len(content.find_all("h1", limit=2)) == 1
    )
    if first is None or not 0 < len(title) <= MAX_TITLE or not (is_alone or title == window_title):
        return window_title
    if text_of(content).find(title) < _LONGEST_LEAD_IN:
        first.extract()
        return title
    return window_title


def _meta(page: Tag, name: str) -> str:
    found = page.select_one(f'meta[name="{name}" i], meta[property="{name}"]')
    return " ".join(attribute(found, "content").split())


def _address(address: str, *, base: str, enclosures: Enclosures) -> str:
    with suppress(ValueError):
        if picture := _PICTURE.fullmatch(address):
            return enclosures.picture(base64.b64decode(picture[2]), picture[1])
        if base.lower().startswith(("http://", "https://")) and not address.startswith("data:"):
            return urljoin(base, address)
    return "" if address.startswith("data:") else address
