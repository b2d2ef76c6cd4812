"""Zip archives, read member by member."""

import lzma
import os
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import cast

from ingest.documents import Skipped
from ingest.origins import limits
from ingest.origins.archive_names import member_paths
from ingest.origins.links import resolve_links
from ingest.origins.origin import Entry, Origin
from ingest.origins.selection import build_origin
from kb.errors import InvalidInput

_ENCRYPTED_FLAG = 0x1
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    OSError,
    OverflowError,
    ValueError,
)
# Each end record's signature, and the layout of the field that sizes the list of members.
_END_RECORDS = {b"PK\x06\x06": "<40xQ", b"PK\x05\x06": "<12xI"}
_TAIL_BYTES = 66_000


def is_archive(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) in {b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"}


@contextmanager
def open_archive(file: Path, file_name: str) -> Iterator[Origin]:
    size = file.stat().st_size
    limits.refuse_above(size, limits.MAX_ARCHIVE_BYTES, f"The archive {file_name}")
    limits.refuse_above(
        _listing_bytes(file), limits.MAX_ARCHIVE_LISTING_BYTES, f"The file list of {file_name}"
    )
    try:
        archive = zipfile.ZipFile(file)
    except (*_DAMAGE, NotImplementedError) as error:
        raise InvalidInput(f"The archive {file_name} is corrupt or incomplete.") from error
    with archive:
        if all(member.filename.endswith(("/", "\\")) for member in archive.infolist()):
            raise InvalidInput(f"The archive {file_name} is empty.")
        _refuse_bomb(archive, size, file_name)
        name = Path(file_name).stem
        yield build_origin(_list(archive, name), kind="zip", name=name, locator=str(file))


def _listing_bytes(file: Path) -> int:
    """Known before ZipFile builds an object for each of what may be millions of members."""
    with file.open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - _TAIL_BYTES))
        tail = stream.read()
    for signature, layout in _END_RECORDS.items():
        start = tail.rfind(signature)
        if 0 <= start <= len(tail) - struct.calcsize(layout):
            return min(int(struct.unpack_from(layout, tail, start)[0]), file.stat().st_size)
    return 0


def _refuse_bomb(archive: zipfile.ZipFile, size: int, file_name: str) -> None:
    expanded = sum(member.file_size for member in archive.infolist())
    limits.refuse_above(expanded, limits.MAX_EXPANDED_BYTES, f"The content of {file_name}")
    if expanded > max(limits.HARMLESS_EXPANDED_BYTES, size * limits.MAX_EXPANSION_RATIO):
        raise InvalidInput(
            f"The archive {file_name} expands to more than {limits.MAX_EXPANSION_RATIO} times "
            "its size; unpack it and import the folder."
        )


def _list(archive: zipfile.ZipFile, name: str) -> Iterator[Entry | Skipped]:
    members = archive.infolist()
    files: list[Entry] = []
    links: list[Entry] = []
    for member, path in zip(members, member_paths(members, name), strict=True):
        mode = member.external_attr >> 16
        if not path.endswith("/") and not stat.S_ISDIR(mode):
            entry = Entry(path, member.file_size, partial(_read, archive, member))
            (links if stat.S_ISLNK(mode) else files).append(entry)
    yield from files
    yield from resolve_links(links, files)


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise InvalidInput("The file is encrypted; zip it again without a password.")
    # zipfile stops at a member's declared size, but expands each piece of bzip2 or LZMA input
    # without bound before it checks. Small pieces keep a false size harmless.
    step = 64 if member.compress_type in {zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA} else limits.MB
    try:
        with cast(zipfile.ZipExtFile, archive.open(member)) as stream:
            stream.MIN_READ_SIZE = step
            return b"".join(iter(partial(stream.read, step), b""))
    except NotImplementedError as error:
        raise InvalidInput("The file's compression method is not supported.") from error
    except (*_DAMAGE, MemoryError) as error:
        raise InvalidInput("The file is corrupt in the archive.") from error
