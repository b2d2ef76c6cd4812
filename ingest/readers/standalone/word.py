"""A Word document, by way of mammoth's HTML."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import mammoth
from bs4 import Tag

from ingest.documents import Document, Files, Item, Remark, Stamp
from ingest.readers.html import html_to_markdown
from ingest.readers.html.sources import description_of
from ingest.readers.html.tree import Verbatim, attribute, parse_xhtml, remove, text_of
from ingest.readers.placeholders import inline_placeholder
from ingest.readers.prose import MAX_TITLE
from ingest.readers.standalone.enclosures import Enclosures
from ingest.readers.standalone.fonts import MONOSPACED
from ingest.readers.standalone.texts import title_of
from ingest.readers.standalone.word_packages import PLACEHOLDER_STYLE, open_package
from ingest.readers.writing import indented
from kb.errors import InvalidInput

_CODE_STYLES = ("Code", "Code Block", "Source Code", "HTML Preformatted", "Preformatted Text")
_STYLE_MAP = "\n".join(
    [
        *(f"p[style-name='{name}'] => pre:separator('\\n')" for name in _CODE_STYLES),
        *(f"r[style-name='{name}'] => code" for name in ("Code", "HTML Code", "Verbatim Char")),
        *(f"p[style-name='{name}'] => blockquote > p:fresh" for name in ("Quote", "Intense Quote")),
        "p[style-name='Title'] => h1.title:fresh",
        f"r.{PLACEHOLDER_STYLE} => span.placeholder:fresh",
        "comment-reference => span.comment",
        "highlight => mark",
    ]
)
_NOTE = re.compile(r"#?(footnote|endnote)-(\d+)$")


def read_docx(files: Files, path: str) -> Iterator[Item]:
    content = files.read(path)
    package, enclosures = open_package(content), Enclosures(path)
    unconverted = enclosures.findings.unconverted

    def picture(image: Any) -> dict[str, str]:
        with image.open() as file:
            return {"src": enclosures.picture(file.read(), image.content_type or "")}

    def convert(part: Tag) -> str:
        return html_to_markdown(part, unconverted=unconverted)

    markup = mammoth.convert_to_html(
        package.content,
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        external_file_access=False,
        convert_image=mammoth.images.img_element(picture),
        transform_document=mammoth.transforms.paragraph(_with_code_styles),
    ).value
    page = parse_xhtml(markup)
    _show_placeholders(page, unconverted)
    remarks = tuple(_take_comments(page, package.comments, convert))
    notes = list(_take_notes(page, convert))
    title = _take_title(page) or package.title or title_of(path)
    text = convert(page)
    if not text and title == title_of(path):
        raise InvalidInput("The document has no text.")
    yield Document(
        key=path,
        path=path,
        kind="note",
        title=title,
        body="\n".join(filter(None, [text, enclosures.link_to_original(content), *notes])),
        description=description_of(text),
        original=markup,
        targets=enclosures.findings.targets,
        stamp=package.stamp,
        remarks=remarks,
        unconverted=tuple(unconverted),
    )
    yield from enclosures.files.values()


def _with_code_styles(paragraph: Any) -> Any:
    """Most people mark code by choosing a typewriter font."""
    runs = mammoth.transforms.get_descendants_of_type(paragraph, mammoth.documents.Run)
    typed = [run for run in runs if MONOSPACED.search(run.font or "")]
    is_heading = (paragraph.style_name or "").lower().startswith("heading")
    if runs and len(typed) == len(runs) and not paragraph.numbering and not is_heading:
        return paragraph.copy(style_id="Code", style_name="Code")
    for run in typed:
        run.style_name = "Code"
    return paragraph


def _show_placeholders(page: Tag, unconverted: list[str]) -> None:
    for span in page.select("span.placeholder"):
        label, _, source = text_of(span).partition(":")
        unconverted.append(label)
        span.replace_with(Verbatim(inline_placeholder(label, source)))


def _take_comments(
    page: Tag, stamps: dict[str, Stamp], convert: Callable[[Tag], str]
) -> Iterator[Remark]:
    remove(page, "span.comment, dd a[href^='#comment-ref-']")
    for heading in page.select("dt[id^=comment-]"):
        key, body = attribute(heading, "id").removeprefix("comment-"), heading.find_next_sibling()
        heading.extract()
        if body:
            yield Remark(key=key, body=convert(body.extract()), stamp=stamps.get(key, Stamp()))


def _take_notes(page: Tag, convert: Callable[[Tag], str]) -> Iterator[str]:
    remove(page, "a[href^='#footnote-ref-'], a[href^='#endnote-ref-']")
    for link in page.select("sup > a[href]"):
        if (note := _NOTE.match(attribute(link, "href"))) and link.parent:
            link.parent.name = "span"
            link.replace_with(Verbatim(_marker(note)))
    for item in page.select("li[id]"):
        if note := _NOTE.match(attribute(item, "id")):
            yield indented(convert(item.extract()).strip(), f"{_marker(note)}: ", "    ") + "\n"


def _marker(note: re.Match[str]) -> str:
    return f"[^{'end' * (note[1] == 'endnote')}{note[2]}]"


def _take_title(page: Tag) -> str:
    """The paragraph in the Title style, or a first heading that has no equal."""
    first = page.find(True)
    is_only_heading = first is not None and first.name == "h1" and len(page.find_all("h1")) == 1
    heading = first if is_only_heading else page.select_one("h1.title")
    if heading is None or heading.find("img") or len(text_of(heading)) > MAX_TITLE:
        return ""
    has_note = any(isinstance(node, Verbatim) for node in heading.descendants)
    return text_of(heading if has_note else heading.extract())
