"""An import's first pass: run the reader, scrub what it gives and set that aside. No database."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from ingest.documents import Format, Item
from ingest.origins import Origin
from ingest.pipeline.cleaning import Cleaner
from ingest.pipeline.containers import WatchedFiles
from ingest.pipeline.parts import Part, Reading
from ingest.pipeline.sorting import Sorter
from kb.errors import InvalidInput
from kb.jobs.progress import Progress
from kb.scrubbing.scrubber import BUILT_IN, Scrubber

logger = logging.getLogger(__name__)


def format_of(origin: Origin, scrubber: Scrubber = BUILT_IN) -> Format:
    # Imported late, as the readers' libraries would slow the start of every process.
    from ingest.readers.formats import detect_format

    if found := detect_format(origin):
        return found
    cause = f" {origin.skipped[0].path}: {origin.skipped[0].reason}" if origin.skipped else ""
    problem = "is not a type of file" if origin.kind in ("file", "web") else "holds nothing"
    raise InvalidInput(
        Cleaner(scrubber).text(
            f"{origin.name} {problem} that can be imported. Give a wiki’s export, a repository, "
            f"or documents in Markdown, HTML, Word, PDF, CSV or plain text.{cause}"
        )
    )


@contextmanager
def read_origin(
    origin: Origin, progress: Progress | None, scrubber: Scrubber = BUILT_IN
) -> Iterator[Reading]:
    reading = Reading(origin, format_of(origin, scrubber), Part(scrubber), Part(scrubber))
    for skipped in origin.skipped:
        reading.open.skip(skipped.path, skipped.reason)
    with tempfile.TemporaryFile() as file:
        sorter = Sorter(reading, file)
        for count, item in enumerate(_items(reading), start=1):
            if progress:
                progress.report("Reading the source", count)
            sorter.add(item)
        sorter.finish()
        _refuse_if_empty(reading)
        yield reading


def _items(reading: Reading) -> Iterator[Item]:
    try:
        yield from reading.format.read(WatchedFiles(reading.origin, reading.open.containers))
    except InvalidInput:
        raise
    except Exception as error:
        # Importing a part would flag the rest as removed. The message could quote the source.
        cause = type(error).__name__
        logger.error("The %s reader failed with %s", reading.format.name, cause)
        raise InvalidInput(
            f"The source could not be read as {reading.format.label} ({cause}). Nothing was stored."
        ) from error


def _refuse_if_empty(reading: Reading) -> None:
    if not (reading.open or reading.restricted):
        skipped = reading.open.skipped
        cause = f" {skipped[-1].path}: {skipped[-1].reason}" if skipped else ""
        name = Cleaner(reading.open.scrubber).text(reading.origin.name)
        if skipped and skipped[-1].path == name:
            raise InvalidInput(f"{name} cannot be imported. {skipped[-1].reason}")
        raise InvalidInput(
            f"The source has no {reading.format.label} file that can be read.{cause}"
        )
