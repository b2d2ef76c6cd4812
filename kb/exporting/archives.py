import zipfile
from collections.abc import Iterable, Iterator


class _Pipe:
    """It cannot seek, so zipfile writes each member's sizes after the member."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, chunk: bytes, /) -> int:
        self._chunks.append(chunk)
        return len(chunk)

    def flush(self) -> None:
        """`take` is what empties it."""

    def close(self) -> None:
        """There is nothing to release."""

    def take(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def zipped(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """A zip archive, a member at a time."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for path, content in files:
            # A ZipInfo's date is fixed, so the same input gives the same archive.
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
            yield pipe.take()
    yield pipe.take()
