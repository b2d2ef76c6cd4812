"""What the readers of converted files share: decoding, following links, dates and descriptions."""

import codecs
import posixpath
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from urllib.parse import quote, unquote

from dateutil import parser as date_parser

from ingest.decoding import decode_mixed, decode_text
from ingest.documents import Files
from ingest.readers import prose
from ingest.readers.outline import Outline
from kb.errors import InvalidInput
from kb.markup.wikilinks import parse_href

MAX_HTML_BYTES = 20_000_000
_CHARSET = re.compile(
    rb"<(?:meta\b[^<>]{0,200}?charset|\?xml[^<>]{0,50}encoding)\s*=\W*([\w-]+)", re.I
)
_OTHER_SITE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_DESCRIBED_CHARACTERS = 6000
_NOT_NARROW = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WESTERN = ("iso-8859-1", "latin1", "us-ascii")


def decode_html(content: bytes) -> str:
    """A byte-order mark or valid UTF-8 outranks the declared charset, which editors leave stale."""
    if len(content) > MAX_HTML_BYTES:
        raise InvalidInput(f"The file is over {MAX_HTML_BYTES // 10**6} MB, the limit for HTML.")
    declared = _CHARSET.search(content[:4096])
    name = declared[1].decode().lower() if declared else ""
    # Browsers read Latin-1 as Windows-1252.
    return decode_long_text(content, "cp1252" if name in _WESTERN else name)


def decode_long_text(content: bytes, declared: str = "") -> str:
    """As `decode_text`, whose limit is a page's, but for markup that shrinks or is split."""
    is_narrow = b"\0" not in content[:4096] and not content.startswith(_NOT_NARROW)
    encodings = ["utf-8-sig", *([declared] if declared and "utf" not in declared else [])]
    for encoding in encodings if is_narrow else []:
        with suppress(UnicodeError, LookupError):
            return re.sub(r"\r\r\n|\r\n?", "\n", content.decode(encoding)).replace("\0", "")
    return decode_text(content)


def opening_of(files: Files, path: str, size: int = 4096) -> str:
    """Enough of a file to tell its format by, in any encoding. Empty if it cannot be read."""
    try:
        with files.open(path) as file:
            return decode_mixed(file.read(size).replace(b"\0", b""))
    except InvalidInput:
        return ""


def is_outside(address: str) -> bool:
    return bool(_OTHER_SITE.match(address))


def path_from(page_path: str, address: str) -> str:
    """The file that a relative address names. It is decoded exactly once."""
    written = unquote(re.split(r"[?#]", address)[0]).replace("\\", "/")
    joined = posixpath.join(posixpath.dirname(page_path), written)
    return unicodedata.normalize("NFC", posixpath.normpath(joined))


@dataclass
class Findings:
    """What converting one page finds: its `Document.targets` and `Document.unconverted`."""

    targets: dict[str, str | None] = field(default_factory=dict)
    unconverted: list[str] = field(default_factory=list)

    def address(self, path: str, target: str | None, fragment: str = "") -> str:
        """An address that is written as `path`, and leads to the key or file `target`."""
        address = quote(path, safe="/@,&+=!$;~", errors="replace")
        if parsed := parse_href(address):
            self.targets[parsed.written] = target
        return f"{address}#{fragment}" if fragment else address


def description_of(body: str) -> str:
    outline = Outline(body[:_DESCRIBED_CHARACTERS])
    # A callout is an aside, and says little of what its page is about.
    blocks = [block for block in outline.blocks if block.kind != "blockquote"]
    return prose.first_sentence(outline, blocks)


def date_in(text: str, zone: tzinfo = UTC) -> datetime | None:
    """None unless it is a whole date that reads only one way."""
    with suppress(ValueError, OverflowError):
        if not re.search(r"\d{4}", text) or re.match(r"\s*\d\d?[./-]\d\d?[./-]", text):
            return None
        date = date_parser.parse(text, default=datetime(2000, 1, 1, tzinfo=zone))
        if date == date_parser.parse(text, default=datetime(2001, 2, 2, tzinfo=zone)):
            return date.astimezone(UTC)
    return None
