"""Expanding archives and compressed files within one allowance, however they are nested."""

import io
import lzma
import os
import struct
import tarfile
import tempfile
import zipfile
import zlib
from contextlib import ExitStack
from typing import IO, Any

from ingest.origins import limits
from kb.errors import InvalidInput

DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    OSError,
    OverflowError,
    ValueError,
)


class OverLimit(InvalidInput):
    """It refuses the whole source, where damage may cost only one file."""


class Expansion:
    """What one source may still expand to. Its temporary files have no names, and go with it."""

    def __init__(self, stack: ExitStack, name: str, size: int) -> None:
        self.stack = stack
        self._name, self._size = name, size
        self._bytes = self._files = 0

    def spend(self, size: int, *, files: int = 0) -> None:
        self._bytes += size
        self._files += files
        if self._files > limits.MAX_FILES:
            raise OverLimit(limits.too_many_files())
        if self._bytes > limits.MAX_EXPANDED_BYTES:
            subject = f"The content of {self._name}"
            raise OverLimit(limits.too_large(subject, limits.MAX_EXPANDED_BYTES))
        ratio = limits.MAX_EXPANSION_RATIO
        if self._bytes > max(limits.HARMLESS_EXPANDED_BYTES, self._size * ratio):
            raise OverLimit(
                f"The archive {self._name} expands to more than {ratio} times its size; "
                "unpack it and import what it holds."
            )

    def copy(self, stream: IO[bytes], *, is_paid_for: bool = False) -> IO[bytes]:
        """To a file that can be read in any order."""
        file = self.stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        while chunk := stream.read(limits.MB):
            self.spend(0 if is_paid_for else len(chunk))
            file.write(chunk)
        file.seek(0)
        return file


class _Guarded(io.RawIOBase):
    def __init__(self, stream: Any, message: str, step: int) -> None:
        self._stream, self._message, self._step = stream, message, step

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            chunk = self._stream.read(min(len(buffer), self._step))
        except (*DAMAGE, tarfile.TarError, MemoryError) as error:
            raise InvalidInput(self._message) from error
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def close(self) -> None:
        self._stream.close()
        super().close()


def guarded(stream: Any, message: str, *, step: int = limits.MB) -> IO[bytes]:
    """Damage that shows only while reading is raised as InvalidInput too."""
    return io.BufferedReader(_Guarded(stream, message, step), 65_536)


class _View(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self._descriptor, self._position = file.fileno(), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = os.preadv(self._descriptor, [buffer], self._position)
        self._position += count
        return count


def view_of(file: IO[bytes]) -> IO[bytes]:
    """Reads from the start, at a position of its own. Closing it leaves the file open."""
    return io.BufferedReader(_View(file), 65_536)
