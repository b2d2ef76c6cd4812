"""A PDF's text, with its ruled tables. Pictures stay in the original, which is attached."""

import io
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import pdfplumber
from bs4 import Tag
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.page import Page
from pdfplumber.table import Table
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from ingest.documents import Document, Files, Item, Stamp
from ingest.readers.html import html_to_markdown
from ingest.readers.html.sources import description_of
from ingest.readers.html.tree import Verbatim, element, text_of
from ingest.readers.placeholders import inline_placeholder
from ingest.readers.standalone.enclosures import Enclosures
from ingest.readers.standalone.pdf_blocks import blocks_of, heading_sizes, words_in
from ingest.readers.standalone.pdf_lines import (
    UNKNOWN,
    Box,
    Line,
    Word,
    is_inside,
    lines_of,
    usual_size,
    word_of,
)
from ingest.readers.standalone.texts import title_of
from kb.errors import InvalidInput

MAX_PAGES = 1_000
# Finding tables takes quadratic time, and a page with more rules than this is a drawing.
_MAX_EDGES = 2_000
# In square points. Smaller ones are icons and emoji.
_SMALLEST_PICTURE = 2_500
_PAGE_NUMBER = "\0"
_NO_TEXT = "The PDF has no text: it is a scan or a drawing. Run it through OCR first."

# It warns about every oddity of a file, quoting its content.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


@dataclass(frozen=True)
class _Sheet:
    """One page: its lines and tables in reading order."""

    parts: list[Line | Tag]
    words: list[Word]
    pictures: int


def read_pdf(files: Files, path: str) -> Iterator[Item]:
    content, enclosures = files.read(path), Enclosures(path)
    sheets, metadata = _read(content)
    if not any(word.text.strip(UNKNOWN) for sheet in sheets for word in sheet.words):
        raise InvalidInput(_NO_TEXT)
    root = element("div", *_blocks(sheets, enclosures.findings.unconverted))
    first = root.find(True)
    is_titled = first is not None and first.name == "h1" and len(root.find_all("h1")) == 1
    title = text_of(first.extract()) if first and is_titled else metadata.get("Title", "")
    text = html_to_markdown(root)
    yield Document(
        key=path,
        path=path,
        kind="note",
        title=title or title_of(path),
        body=f"{text}\n{enclosures.link_to_original(content)}",
        description=description_of(text),
        original="\n\n".join("\n".join(one.text for one in lines_of(s.words)) for s in sheets),
        targets=enclosures.findings.targets,
        stamp=Stamp(author=metadata.get("Author", "")),
        unconverted=tuple(enclosures.findings.unconverted),
    )
    yield from enclosures.files.values()


def _read(content: bytes) -> tuple[list[_Sheet], dict[str, str]]:
    try:
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            if len(pdf.pages) > MAX_PAGES:
                raise InvalidInput(f"The PDF has more than {MAX_PAGES:,} pages. Split it.")
            metadata = {
                k: " ".join(v.split()) for k, v in pdf.metadata.items() if isinstance(v, str)
            }
            return [_sheet(page) for page in pdf.pages], metadata
    except (PdfminerException, MalformedPDFException) as error:
        if any(isinstance(cause, PDFEncryptionError) for cause in error.args):
            raise InvalidInput("The PDF needs a password. Save a copy without one.") from None
        raise InvalidInput("The file is damaged, or is not a PDF.") from None


def _sheet(page: Page) -> _Sheet:
    links = [((h["x0"], h["top"], h["x1"], h["bottom"]), h["uri"]) for h in page.hyperlinks]
    found = page.extract_words(use_text_flow=True, x_tolerance_ratio=0.15, return_chars=True)
    words = [word_of(word, links) for word in found]
    tables = page.find_tables() if len(page.edges) <= _MAX_EDGES else []
    grids = [table for table in tables if len(table.rows) > 1 and len(table.columns) > 1]
    parts = list(_in_order(words, grids))
    areas = (one["width"] * one["height"] for one in page.images)
    pictures = sum(area >= _SMALLEST_PICTURE for area in areas)
    page.close()
    return _Sheet(parts, words, pictures)


def _in_order(words: Sequence[Word], tables: Sequence[Table]) -> Iterator[Line | Tag]:
    """A table stands where its first word was drawn. Each word goes to one cell, or to a line."""
    cells = [(index, cell) for index, table in enumerate(tables) for cell in table.cells]
    held: dict[Box, list[Word]] = defaultdict(list)
    order: list[Word | Table] = []
    for word in words:
        box = (word.left, word.top, word.right, word.bottom)
        index, cell = next((one for one in cells if is_inside(box, one[1])), (0, None))
        if cell is None:
            order.append(word)
            continue
        if not any(one in held for one in tables[index].cells):
            order.append(tables[index])
        held[cell].append(word)
    for _, group in groupby(order, type):
        run = list(group)
        yield from lines_of(one for one in run if isinstance(one, Word))
        yield from (_table(one, held) for one in run if isinstance(one, Table))


def _table(table: Table, held: dict[Box, list[Word]]) -> Tag:
    lefts, tops = ({cell[side] for cell in table.cells} for side in (0, 1))
    rows = []
    for number, row in enumerate(table.rows):
        cells = []
        for box in filter(None, row.cells):
            cells.append(cell := words_in("td" if number else "th", held.get(box, [])))
            cell["colspan"] = str(sum(box[0] <= left < box[2] for left in lefts))
            cell["rowspan"] = str(sum(box[1] <= top < box[3] for top in tops))
        rows.append(element("tr", *cells))
    return element("table", *rows)


def _blocks(sheets: Sequence[_Sheet], unconverted: list[str]) -> Iterator[Tag]:
    lines = [part for sheet in sheets for part in sheet.parts if isinstance(part, Line)]
    headings = heading_sizes(lines, usual_size(word for sheet in sheets for word in sheet.words))
    for is_line, group in groupby(_parts(sheets, unconverted), lambda part: isinstance(part, Line)):
        run = list(group)
        if is_line:
            yield from blocks_of([part for part in run if isinstance(part, Line)], headings)
        yield from (part for part in run if isinstance(part, Tag))


def _parts(sheets: Sequence[_Sheet], unconverted: list[str]) -> Iterator[Line | Tag]:
    margins = [_marginal_lines(sheet, number) for number, sheet in enumerate(sheets, start=1)]
    counts = Counter(text for found in margins for text in set(found.values()))
    running = {text for text, count in counts.items() if count >= max(3, len(sheets) / 2)}
    # A running header or footer is kept once, and a bare page number never.
    seen = {_PAGE_NUMBER}
    for number, (sheet, marginal) in enumerate(zip(sheets, margins, strict=True), start=1):
        yield from (part for part in sheet.parts if marginal.get(id(part)) not in seen)
        seen |= running.intersection(marginal.values())
        if sheet.pictures:
            unconverted.append(label := "picture" if sheet.words else "scanned page")
            yield element(
                "p", Verbatim(inline_placeholder(label, f"page {number} of the original"))
            )


def _marginal_lines(sheet: _Sheet, number: int) -> dict[int, str]:
    """The text of the highest and the lowest line, by their identity, without the page's number."""
    lines = sorted(
        (part for part in sheet.parts if isinstance(part, Line)), key=lambda one: one.top
    )
    return {
        id(line): re.sub(rf"(?<!\S){number}(?!\S)", _PAGE_NUMBER, line.text)
        for line in [*lines[:1], *lines[-1:]]
    }
