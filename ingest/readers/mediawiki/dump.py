"""A dump as a stream of pages.

The stream is cut after each revision, and the pieces are parsed one by one. So memory does not grow
with the dump, damage costs only the page that it is in, and the XML parser never sees a document
type that could declare entities.
"""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from io import BufferedIOBase
from typing import IO

from lxml import etree

from ingest.documents import Files, Stamp
from ingest.readers.wikimarkup.revisions import Revision, Revisions
from kb.errors import InvalidInput
from kb.moments import in_utc

MAX_PIECE_CHARACTERS = 150_000_000
MAX_EXPANDED_BYTES = 16_384 * 1024 * 1024
_CHUNK = 1 << 16

_ROOT = re.compile(
    r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE.*?>)\s*+)*?<mediawiki[\s>]", re.DOTALL
)
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding=[\"']([\w.-]+)")
_BOUNDARY = re.compile(r"<!\[CDATA\[|</(siteinfo|revision|upload|logitem|page|mediawiki)\s*>")
_LONGEST_BOUNDARY = 40
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PAGE_START = re.compile(r"<page[\s>]")
_TITLE = re.compile(r"<title>([^<]*)")


@dataclass(frozen=True)
class SiteInfo:
    name: str = ""
    # The address of the main page.
    base: str = ""
    namespaces: dict[int, str] = field(default_factory=dict)
    # The namespaces in which a title's first letter keeps its case.
    case_sensitive: frozenset[int] = frozenset()


@dataclass
class DumpPage:
    title: str
    id: str = ""
    # The target, where the dump names it.
    redirect: str = ""
    is_redirect: bool = False
    model: str = ""
    revisions: Revisions = field(default_factory=Revisions)
    # Those that the wiki hides, or that a stub dump leaves out.
    textless_revisions: int = 0
    # The newest version of a file, in base64.
    upload: str = ""
    is_damaged: bool = False


def is_dump(files: Files, path: str) -> bool:
    with suppress(InvalidInput):
        return bool(_ROOT.match(next(_decoded(files, path), "")[:4096]))
    return False


def read_site_info(files: Files, path: str) -> SiteInfo:
    name, piece = "", ""
    with suppress(InvalidInput):
        name, piece = next(_pieces(_decoded(files, path)), ("", ""))
    info = _parse(piece[piece.find("<siteinfo") :]) if name == "siteinfo" else None
    if info is None:
        return SiteInfo()
    listed = {
        int(key): namespace
        for namespace in info.iter("namespace")
        if re.fullmatch(r"-?\d{1,9}", key := namespace.get("key", ""))
    }
    case = info.findtext("case", "")
    return SiteInfo(
        name=info.findtext("sitename", "").strip(),
        base=info.findtext("base", "").strip(),
        namespaces={key: (namespace.text or "").strip() for key, namespace in listed.items()},
        case_sensitive=frozenset(
            key
            for key in {0, *listed}
            if (listed[key].get("case", case) if key in listed else case) == "case-sensitive"
        ),
    )


def read_pages(files: Files, path: str) -> Iterator[DumpPage]:
    """Raises InvalidInput, after the pages before that point, if the dump breaks off."""
    page, name = None, ""
    for name, piece in _pieces(_decoded(files, path)):
        opening = max(piece.find(f"<{name}"), 0) if name != "page" else piece.rfind("</page")
        if start := _PAGE_START.search(piece, 0, opening):
            if page:
                yield page
            page = _page_from(piece[start.start() : opening])
        if page and name == "page":
            yield page
            page = None
        elif page and name in ("revision", "upload"):
            _add_to(page, _parse(piece[opening:]))
    if name != "mediawiki":
        raise InvalidInput("The dump ends early, so its last pages are missing. Export it again.")


def _page_from(opening: str) -> DumpPage:
    header = _parse(f"{opening}</page>")
    if header is None:
        title = _TITLE.search(opening)
        return DumpPage(title[1] if title else "", is_damaged=True)
    redirect = header.find("redirect")
    return DumpPage(
        title=header.findtext("title", ""),
        id=header.findtext("id", "").strip(),
        redirect="" if redirect is None else redirect.get("title", ""),
        is_redirect=redirect is not None,
    )


def _add_to(page: DumpPage, element: etree._Element | None) -> None:
    if element is None:
        page.is_damaged = True
    elif element.tag == "upload":
        page.upload = element.findtext("contents", "") or page.upload
    elif (text := _text_of(element)) is None:
        page.textless_revisions += 1
    else:
        revision = Revision(text, _stamp_of(element))
        page.revisions.add(revision)
        if page.revisions.newest is revision:
            page.model = element.findtext("model", "").strip()


def _text_of(revision: etree._Element) -> str | None:
    text = revision.find("text")
    if text is None or text.get("deleted") or (not text.text and text.get("bytes", "0") != "0"):
        return None
    return (text.text or "").replace("\r\n", "\n")


def _stamp_of(revision: etree._Element) -> Stamp:
    author = revision.findtext("contributor/username") or revision.findtext("contributor/ip", "")
    date = None
    with suppress(ValueError):
        date = in_utc(datetime.fromisoformat(revision.findtext("timestamp", "").strip()))
    return Stamp(author=author.strip(), date=date, summary=revision.findtext("comment", ""))


def _parse(fragment: str) -> etree._Element | None:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    with suppress(etree.XMLSyntaxError, ValueError):
        return etree.fromstring(fragment, parser)
    with suppress(etree.XMLSyntaxError):
        # Old wikis hold control characters, and export them as they are.
        return etree.fromstring(_NOT_IN_XML.sub("", fragment), parser)
    return None


def _pieces(chunks: Iterator[str]) -> Iterator[tuple[str, str]]:
    """The text up to each boundary, with the name of the element that ends there."""
    passed: list[str] = []
    size, text, in_cdata = 0, "", False
    for chunk in chunks:
        text += chunk
        start = position = 0
        while True:
            if in_cdata:
                if (end := text.find("]]>", position)) < 0:
                    break
                position, in_cdata = end, False
            if not (boundary := _BOUNDARY.search(text, position)):
                break
            position, in_cdata = boundary.end(), not boundary[1]
            if boundary[1]:
                yield boundary[1], "".join([*passed, text[start:position]])
                passed, size, start = [], 0, position
        # The chunk may end in the middle of a boundary.
        kept = max(position, len(text) - _LONGEST_BOUNDARY)
        passed.append(text[start:kept])
        size, text = size + kept - start, text[kept:]
        if size > MAX_PIECE_CHARACTERS:
            raise InvalidInput(
                f"A revision or file in the dump has more than {MAX_PIECE_CHARACTERS:,} "
                "characters. Nothing after it was read."
            )


def _decoded(files: Files, path: str) -> Iterator[str]:
    chunks = _expanded(files, path)
    first = next(chunks, b"")
    decoder = codecs.getincrementaldecoder(_encoding_of(first))("replace")
    yield decoder.decode(first).lstrip("\ufeff")
    yield from map(decoder.decode, chunks)


def _expanded(files: Files, path: str) -> Iterator[bytes]:
    with files.open(path) as stream:
        signature = stream.read(6)
    size = 0
    with files.open(path) as stream:
        try:
            for chunk in iter(partial(_decompressing(stream, signature).read, _CHUNK), b""):
                if (size := size + len(chunk)) > MAX_EXPANDED_BYTES:
                    raise InvalidInput(
                        f"The dump expands to more than {MAX_EXPANDED_BYTES >> 20:,} MB. "
                        "Nothing after that was read."
                    )
                yield chunk
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InvalidInput(
                "The compressed dump is damaged or ends early, so its last pages are missing. "
                "Export it again."
            ) from error


def _decompressing(stream: IO[bytes], signature: bytes) -> IO[bytes] | BufferedIOBase:
    if signature.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=stream, mode="rb")
    if signature.startswith(b"BZh"):
        return bz2.BZ2File(stream)
    return lzma.LZMAFile(stream) if signature == b"\xfd7zXZ\0" else stream


def _encoding_of(start: bytes) -> str:
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if start.startswith(tuple(first.encode(encoding) for first in "\ufeff<\r\n ")):
            return encoding
    declared = _DECLARED_ENCODING.match(start)
    with suppress(LookupError, ValueError):
        # A file that was saved again as UTF-8 may still declare UTF-16.
        if declared and b"<a>".decode(name := declared[1].decode()) == "<a>":
            return name
    return "utf-8"
