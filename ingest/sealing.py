"""An upload must wait in shared storage for a worker, before anything has scrubbed it.

So it waits encrypted, under a key of its own that derives from the site's secret key.
"""

from collections.abc import Iterable, Iterator

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from django.utils.crypto import salted_hmac


def crypt(run_id: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Counter mode is its own inverse. A key serves one upload, so the counter can start at 0."""
    key = salted_hmac("ingest.sealing", run_id, algorithm="sha256").digest()
    cipher = Cipher(algorithms.AES(key), modes.CTR(bytes(16))).encryptor()
    for chunk in chunks:
        yield cipher.update(chunk)
