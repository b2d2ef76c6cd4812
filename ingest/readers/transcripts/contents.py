"""A message's text and media, which may be a string, a block or a list of blocks."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from ingest.readers.threads.records import text_at, value_at
from kb.moments import in_utc
from kb.texts import mended
from lorewell_client.media import HASHED, hash_of, without_data_urls
from lorewell_client.private import without_private

_MEDIA_PLACES = (
    *("source.data", "inlineData.data", "input_audio.data", "file.file_data", "file_data"),
    *("image_url.url", "image_url", "data"),
)


class Content(NamedTuple):
    text: str = ""
    media: tuple[str, ...] = ()


def content_of(value: Any) -> Content:
    texts: list[str] = []
    media: list[str] = []
    for block in value if isinstance(value, list) else [value]:
        if isinstance(block, str):
            texts.append(block)
        elif text := text_at(block, "text", "refusal", "resource.text"):
            texts.append(text)
        elif isinstance(urls := value_at(block, "image_urls"), list):
            media += hashes_of(urls)
        elif data := text_at(block, *_MEDIA_PLACES):
            media += hashes_of([data])
    return Content("\n".join(texts), tuple(media))


def hashes_of(values: Any) -> tuple[str, ...]:
    """A medium that is only named by its address has no bytes to hash."""
    given = values if isinstance(values, list) else []
    return tuple(
        hash_of(one)
        for one in given
        if isinstance(one, str) and (":" not in one or ";base64," in one or HASHED.match(one))
    )


def kept_text(text: str) -> str:
    """What a step may hold of a text in a log."""
    return without_data_urls(without_private(mended(text).replace("\r\n", "\n")))


def time_of(value: Any) -> datetime | None:
    """From ISO 8601 or seconds since 1970. A time with no zone is taken as UTC."""
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value, UTC)
        return in_utc(datetime.fromisoformat(value))
    except (TypeError, ValueError, OverflowError, OSError):
        return None


def exit_code_of(value: Any) -> int | None:
    return value if type(value) is int and abs(value) < 2**31 else None
