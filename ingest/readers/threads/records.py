"""JSON records, in which any value may be missing, null or of another type."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ingest.decoding import decode_mixed
from ingest.documents import Files
from kb.errors import InvalidInput

Record = dict[str, Any]

_BETWEEN_VALUES = re.compile(r"\s*")
_SAMPLE_BYTES = 32_768


def read_records(files: Files, path: str) -> Iterator[Record]:
    """An object, a list, or several in a row, as paginated downloads and JSON Lines are."""
    text = _decoded(files.read(path))
    if not text.strip():
        raise InvalidInput("The file is empty.")
    decoder, position = json.JSONDecoder(strict=False), 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise InvalidInput(f"It is not valid JSON: {error.msg}, line {error.lineno}.") from None
        except (RecursionError, ValueError):
            raise InvalidInput("The JSON is nested too deeply, or has an endless number.") from None
        for item in value if isinstance(value, list) else [value]:
            yield from records_in(item if isinstance(item, list) else [item])


def _decoded(content: bytes) -> str:
    """Not as a page is, since such a file may be many times a page's limit."""
    encoding = json.detect_encoding(content)
    text = decode_mixed(content) if "8" in encoding else content.decode(encoding, "replace")
    return text.lstrip("\ufeff")


def start_of(files: Files, path: str) -> bytes:
    """Without the NUL bytes of UTF-16, so that ASCII keys can be searched for."""
    try:
        with files.open(path) as stream:
            return stream.read(_SAMPLE_BYTES).replace(b"\0", b"")
    except InvalidInput:
        return b""


def records_in(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def value_at(record: Any, path: str) -> Any:
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def text_at(record: Any, *paths: str) -> str:
    """The first of these dotted paths that holds any text or a number."""
    for value in (value_at(record, path) for path in paths):
        if isinstance(value, str | int | float) and not isinstance(value, bool) and value != "":
            storable = str(value).replace("\0", "").encode(errors="replace").decode()
            return storable.replace("\r\n", "\n")
    return ""
