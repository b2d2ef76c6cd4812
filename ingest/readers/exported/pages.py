"""One exported page, from its file."""

from dataclasses import replace
from typing import Any

from ingest.decoding import decode_text
from ingest.documents import Document
from ingest.readers.frontmatter import Frontmatter, as_text, split_frontmatter
from ingest.readers.pages import read_page
from kb.exporting.page_files import ID_KEY, OWN_KEYS, split_page_text

_STATUSES = ("accepted", "candidate", "superseded", "rejected", "retired")


def exact_text(content: bytes, *, opening: bytes) -> str:
    """Line ends and all, unless the file's own first line shows that a tool has converted it."""
    try:
        is_as_written = content.partition(b"\n")[0].rstrip(opening) == b""
        return content.decode() if is_as_written else decode_text(content)
    except UnicodeDecodeError:
        return decode_text(content)


def read_page_file(path: str, content: bytes) -> Document:
    """Its key is the page's id, or the path of a file that somebody has added."""
    text = exact_text(content, opening=b"-")
    if parts := split_page_text(text):
        frontmatter, body = Frontmatter(parts[0]), parts[1]
    else:
        frontmatter, body = split_frontmatter(text)
    values = frontmatter.values
    if not as_text(values.get(ID_KEY)) or frontmatter.invalid_source:
        note = read_page(path, frontmatter, body).note
        return replace(note, key=as_text(values.get(ID_KEY)) or path)
    status = as_text(values.get("status")).lower()
    return Document(
        key=as_text(values[ID_KEY]),
        path=path,
        kind=as_text(values.get("kind")).lower() or "note",
        title=as_text(values.get("title")),
        description=as_text(values.get("description")),
        body=body,
        status=status if status in _STATUSES else "candidate",
        tags=_labels(values.get("tags")),
        aliases=_labels(values.get("aliases")),
        fields=_fields(values),
    )


def _labels(value: Any) -> tuple[str, ...]:
    return tuple(filter(None, map(as_text, value if isinstance(value, list) else [value])))


def _fields(values: dict[str, Any]) -> dict[str, Any]:
    fields = values["fields"] if isinstance(values.get("fields"), dict) else {}
    properties = {key: value for key, value in values.items() if key not in OWN_KEYS}
    kept = fields.get("frontmatter", {})
    has_room = properties and isinstance(kept, dict)
    return fields | ({"frontmatter": kept | properties} if has_room else {})
