"""An upload or an address waits in shared storage for a worker, before anything has scrubbed it.

So it waits encrypted, under a key of its own that derives from the site's secret key.
"""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from django.utils.crypto import salted_hmac


def crypt(row_id: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Counter mode is its own inverse. A key serves one message, so the counter can start at 0."""
    key = salted_hmac("ingest.sealing", row_id, algorithm="sha256").digest()
    cipher = Cipher(algorithms.AES(key), modes.CTR(bytes(16))).encryptor()
    for chunk in chunks:
        yield cipher.update(chunk)


def crypt_stream(row_id: str, chunks: Iterable[bytes]) -> io.BufferedReader:
    """As a file that holds one chunk at a time, however long the whole is."""
    return io.BufferedReader(_Chunks(filter(None, crypt(row_id, chunks))))


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
