"""A web page, or any other one file, named by a URL."""

import codecs
import html
import mimetypes
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin

from ingest.decoding import decode_text
from ingest.origins import limits
from ingest.origins.fetching import Answer, fetch
from ingest.origins.opening import open_origin
from ingest.origins.origin import Origin
from ingest.origins.reach import Reach
from ingest.origins.scratch import scratch_folder
from ingest.origins.selection import printable
from ingest.origins.web_addresses import WebAddress
from kb.errors import InvalidInput

MAX_DOWNLOAD_BYTES = 100 * limits.MB
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_META_CHARSET = re.compile(rb"<meta[^>]{0,200}charset=[\"']?([\w-]{1,40})", re.IGNORECASE)
_BASE = re.compile(r"<base\s[^>]{0,200}?href=[\"']?([^\"'\s>]{0,2000})[^>]{0,200}>", re.IGNORECASE)
_HEAD = re.compile(r"<head(\s[^>]{0,200})?>", re.IGNORECASE)


@contextmanager
def open_download(address: WebAddress, reach: Reach) -> Iterator[Origin]:
    with scratch_folder() as scratch:
        file = Path(scratch) / "download"
        with fetch(address, reach) as answer:
            _save(answer, file)
        headers = answer.response.headers
        if headers.get_content_type() in _HTML_TYPES:
            text = _decoded(file.read_bytes(), headers.get_content_charset())
            # The BOM outranks whichever charset the page itself declares.
            file.write_text(_with_base(text, str(answer.address)), "utf-8-sig", "replace")
        with open_origin(str(file), name=_file_name(answer)) as origin:
            yield replace(origin, kind="web", name=name_of(address), locator=str(address))


def name_of(address: WebAddress) -> str:
    return printable(unquote(str(address).partition("://")[2]).rstrip("/"))


def _save(answer: Answer, file: Path) -> None:
    response, subject = answer.response, f"The download from {answer.address}"
    if response.status != 200:
        hint = " It may need a sign-in." if response.status in (401, 403) else ""
        raise InvalidInput(f"{answer.address} answered with status {response.status}.{hint}")
    limits.refuse_above(response.length or 0, MAX_DOWNLOAD_BYTES, subject)
    with file.open("wb") as saved:
        for chunk in answer.chunks():
            saved.write(chunk)
            limits.refuse_above(saved.tell(), MAX_DOWNLOAD_BYTES, subject)
    if not file.stat().st_size:
        raise InvalidInput(f"{answer.address} answered with nothing.")


def _decoded(content: bytes, charset: str | None) -> str:
    """In a browser's order: a BOM, the server's word, the page's own, a guess."""
    declared = _META_CHARSET.search(content[:2048])
    for name in () if content.startswith(_BOMS) else (charset, declared and declared[1].decode()):
        with suppress(LookupError, ValueError):
            if name:
                is_latin = codecs.lookup(name).name == "iso8859-1"
                return content.decode("cp1252" if is_latin else name)
    with suppress(UnicodeDecodeError):
        return content.decode("utf-8-sig")
    return decode_text(content)


def _with_base(page: str, url: str) -> str:
    """So that its relative links still lead to its own site."""
    if own := _BASE.search(page):
        with suppress(ValueError):
            url = urljoin(url, html.unescape(own[1]))
        start, end = own.span()
    else:
        start = end = head.end() if (head := _HEAD.search(page)) else 0
    return f'{page[:start]}<base href="{html.escape(url)}">{page[end:]}'


def _file_name(answer: Answer) -> str:
    content_type = answer.response.headers.get_content_type()
    last = unquote(answer.address.path.rstrip("/").rpartition("/")[2]) or answer.address.host
    name = re.sub(r"[/\\:]", "-", answer.response.headers.get_filename() or last)[-200:]
    name = name.lstrip(".") or "page"
    if content_type in _HTML_TYPES:
        return name if name.lower().endswith((".html", ".htm")) else f"{name}.html"
    if PurePosixPath(name).suffix[1:2].isalpha():
        return name
    known = ".md" if content_type == "text/markdown" else mimetypes.guess_extension(content_type)
    return name + (known or "")
