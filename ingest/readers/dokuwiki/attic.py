"""Old revisions: their text is in `attic/`, and who made them is in `meta/*.changes`."""

import bz2
import gzip
import io
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from ingest.decoding import MAX_CHARACTERS, decode_text
from ingest.documents import Files, Skipped, Stamp
from ingest.readers.wikimarkup.revisions import Revision, Revisions
from kb.errors import InvalidInput


@dataclass(frozen=True)
class History:
    older: list[Revision]
    # Of the present text.
    stamp: Stamp
    skipped: list[Skipped]


def read_history(
    files: Files, *, path: str, text: str, attic: Mapping[int, str], log: str | None
) -> History:
    """`attic` has the path of each old revision by its time."""
    skipped: list[Skipped] = []
    stamps, deletions = _read_log(files, log, skipped)
    revisions = Revisions()
    # The copy that a deletion leaves repeats the revision before it.
    for time in sorted(attic.keys() - deletions):
        try:
            stamp = stamps.get(time) or Stamp(date=datetime.fromtimestamp(time, UTC))
            revisions.add(Revision(decode_text(_expanded(files.read(attic[time]))), stamp))
        except InvalidInput as error:
            skipped.append(Skipped(attic[time], str(error)))
    skipped += revisions.dropped(path)
    older = revisions.oldest_first()
    # The attic usually holds the present text too. If not, the log may still know who wrote it.
    stamp = older.pop().stamp if older and older[-1].text.strip() == text.strip() else Stamp()
    if stamps and max(stamps) > max(attic, default=0):
        stamp = stamps[max(stamps)]
    return History(older, stamp, skipped)


def _read_log(
    files: Files, path: str | None, skipped: list[Skipped]
) -> tuple[dict[int, Stamp], set[int]]:
    lines: Iterable[str] = ()
    try:
        lines = decode_text(files.read(path)).split("\n") if path else ()
    except InvalidInput as error:
        skipped.append(Skipped(path or "", str(error)))
    stamps, deletions = {}, set()
    for line in lines:
        with suppress(ValueError, OverflowError, OSError):
            time, address, change, _, user, summary, *_ = [*line.split("\t"), "", ""]
            date = datetime.fromtimestamp(int(time), UTC)
            if change == "D":
                deletions.add(int(time))
            else:
                stamps[int(time)] = Stamp(author=user or address, date=date, summary=summary)
    return stamps, deletions


def _expanded(content: bytes) -> bytes:
    if not content.startswith((b"\x1f\x8b", b"BZh")):
        return content
    packed = io.BytesIO(content)
    try:
        with bz2.open(packed) if content.startswith(b"BZh") else gzip.open(packed) as stream:
            # Enough to be refused as too long, without expanding all of it.
            return stream.read(4 * MAX_CHARACTERS + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput("The compressed revision is damaged.") from error
