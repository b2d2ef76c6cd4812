"""An HTML export: a file for each page, and index.html for the tree."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from bs4 import Tag

from ingest.documents import AttachedFile, Document, Files, Item, Remark, Skipped, Stamp
from ingest.readers.confluence.html_site import HtmlSite, survey
from ingest.readers.confluence.rendered import simplify
from ingest.readers.html import html_to_markdown
from ingest.readers.html.sources import Findings, date_in, decode_html, description_of, opening_of
from ingest.readers.html.tree import attribute, element, parse_html, remove, text_of
from ingest.readers.texts import or_skipped

_SAMPLED_PAGES = 5
_COMMENT = "td > a[name^=comment-]"
# A page has two of these near its top. One saved from a browser has a long head there.
_SIGNS = (
    "styles/site.css",
    '"pagecontent"',
    '"breadcrumb-section"',
    '"main-content"',
    "aui-page-panel",
)
_CHANGED = (
    re.compile(r"last changed on (?P<date>.+?) by (?P<author>.*?)\.?$"),
    re.compile(r".*\bby (?P<author>.+?)(?:, last (?:modified|updated))? on (?P<date>.+)$"),
)
_POSTED = (re.compile(r"Posted by (?P<author>.*) at (?P<date>.+)$"),)


def is_html_export(files: Files) -> bool:
    pages = [path for path in _pages(files) if path.count("/") <= 1][:_SAMPLED_PAGES]
    openings = (opening_of(files, path) for path in pages)
    return any(sum(sign in text for sign in _SIGNS) > 1 for text in openings)


def read_html_export(files: Files) -> Iterator[Item]:
    folders = defaultdict(list)
    for path in _pages(files):
        folders[posixpath.dirname(path)].append(path)
    for paths in folders.values():
        index = next((p for p in paths if posixpath.basename(p).lower() == "index.html"), "")
        pages = [path for path in paths if path != index]
        site = survey(files, pages, index)
        if index:
            yield Skipped(index, "The export's table of contents. It gave the pages their tree.")
        positions = {path: position for position, path in enumerate(site.parents)}
        for path in pages:
            read = partial(_document, files, site, path, positions.get(path))
            yield or_skipped(path, "a Confluence page", read)
        for stored, one in site.attachments.items():
            yield AttachedFile(
                path=one.path,
                load=partial(files.read, stored),
                owner_key=one.owner_key,
                read_from=stored,
            )


def _pages(files: Files) -> list[str]:
    return [
        path
        for path in files.paths
        if path.lower().endswith((".html", ".htm"))
        and not re.search(r"(?:^|/)(?:attachments|download|images|styles)/", path)
    ]


def _document(files: Files, site: HtmlSite, path: str, position: int | None) -> Document:
    markup = decode_html(files.read(path))
    page, findings = parse_html(markup), Findings()

    def convert(content: Tag) -> str:
        simplify(content, findings.unconverted)
        return html_to_markdown(
            content,
            address_of=partial(site.address_of, page=path, findings=findings),
            unconverted=findings.unconverted,
            anchors=site.anchors,
        )

    crumbs = [
        site.existing(path, attribute(a, "href")) for a in page.select("#breadcrumb-section a")
    ]
    parent = site.parents.get(path, crumbs[-1] if crumbs else "")
    byline = page.select_one(".page-metadata, .pagebody > .pagesubheading")
    labels = page.select("#labels-section a[rel=tag], .labels-content a[rel=tag]")
    comments = _take_section(page, "comments") if page.select_one(_COMMENT) else None
    listing = _take_section(page, "attachments")
    text = convert(_content(page, byline))
    linked = set(findings.targets)
    attachments = convert(_unlinked(listing, linked))
    return Document(
        key=site.keys[path],
        path=path,
        kind="note",
        title=site.titles[path],
        body="\n".join(filter(None, [text, attachments])),
        description=description_of(text),
        tags=tuple(map(text_of, labels)),
        original=markup,
        parent_key=site.keys.get(parent, ""),
        position=position,
        stamp=_stamp(byline, _CHANGED),
        remarks=tuple(_remarks(comments, convert)),
        targets=findings.targets,
        unconverted=tuple(findings.unconverted),
    )


def _content(page: Tag, byline: Tag | None) -> Tag:
    """All but the frame: a stray closing tag in the text would end the content's own element."""
    if byline:
        byline.extract()
    remove(
        page,
        "#main-header, #breadcrumb-section, #title-heading, #footer, "
        "#labels-section, .pagebody > .pageheader",
    )
    if frame := page.select_one("table.pagecontent"):
        frame["role"] = "presentation"
        for footer in frame.find_next_siblings("table")[-1:]:
            footer.extract()
    return page


def _take_section(page: Tag, name: str) -> Tag | None:
    """Removes the list of comments or attachments and its heading, and gives the list."""
    mark = page.select_one(f".pageSectionHeader > #{name}, .tabletitle > a[name={name}]")
    section = mark.parent.find_next_sibling() if mark and mark.parent else None
    if mark and mark.parent and section:
        mark.parent.extract()
        return section.extract()
    return None


def _unlinked(listing: Tag | None, linked: set[str]) -> Tag:
    links = listing.select("a[href]") if listing else []
    items = [element("li", link) for link in links if attribute(link, "href") not in linked]
    return element("div", *([element("h2", "Attachments"), element("ul", *items)] if items else []))


def _remarks(comments: Tag | None, convert: Callable[[Tag], str]) -> Iterator[Remark]:
    for mark in comments.select(_COMMENT) if comments else []:
        if cell := mark.find_parent("td"):
            byline = [tag.extract() for tag in cell.select("div.smallfont")[-1:]]
            stamp = _stamp(byline[0] if byline else None, _POSTED)
            key = attribute(mark, "name").removeprefix("comment-")
            # In another language, the byline stays with the text.
            cell.extend([] if stamp.author else byline)
            yield Remark(key=key, body=convert(cell), stamp=stamp)


def _stamp(byline: Tag | None, patterns: tuple[re.Pattern[str], ...]) -> Stamp:
    text = text_of(byline)[:500]
    if found := next(filter(None, (pattern.search(text) for pattern in patterns)), None):
        return Stamp(author=found["author"].strip(), date=date_in(found["date"]))
    people = byline.select(".author, .editor") if byline else []
    return Stamp(author=text_of(people[-1]) if people else "")
