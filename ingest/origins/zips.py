"""Zip archives, read member by member."""

import os
import stat
import struct
import zipfile
from functools import partial
from typing import IO, cast

from ingest.origins import limits
from ingest.origins.archive_names import member_paths
from ingest.origins.expansion import DAMAGE, Expansion, guarded
from ingest.origins.links import resolve_links
from ingest.origins.origin import Entry, Listing, streamed_entry
from kb.errors import InvalidInput

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_ENCRYPTED_FLAG = 0x1
_CORRUPT = "The file is corrupt in the archive."
# Each end record's signature, and the layout of the field that sizes the list of members.
_END_RECORDS = {b"PK\x06\x06": "<40xQ", b"PK\x05\x06": "<12xI"}
_TAIL_BYTES = 66_000
# Office's and OpenDocument's files are zips with one of these at the top.
_DOCUMENT_MEMBERS = ("[Content_Types].xml", "mimetype")


def list_zip(file: IO[bytes], name: str, expansion: Expansion) -> Listing | None:
    """None for a document that is a zip only underneath."""
    listing_bytes = _listing_bytes(file)
    limits.refuse_above(listing_bytes, limits.MAX_ARCHIVE_LISTING_BYTES, f"The file list of {name}")
    try:
        archive = expansion.stack.enter_context(zipfile.ZipFile(file))
    except (*DAMAGE, NotImplementedError) as error:
        raise InvalidInput(f"The archive {name} is corrupt or incomplete.") from error
    members = archive.infolist()
    expansion.spend(sum(member.file_size for member in members), files=len(members))
    is_document = any(member.filename in _DOCUMENT_MEMBERS for member in members)
    if is_document and not name.lower().endswith(".zip"):
        return None
    if any(member.volume for member in members) or _is_split(file):
        raise InvalidInput(f"{name} is one piece of a split zip; join the pieces into one zip.")
    files: list[Entry] = []
    links: list[Entry] = []
    for member, path in zip(members, member_paths(members), strict=True):
        mode = member.external_attr >> 16
        if not path.endswith("/") and not stat.S_ISDIR(mode):
            entry = streamed_entry(path, member.file_size, partial(_open, archive, member))
            (links if stat.S_ISLNK(mode) else files).append(entry)
    return [*files, *resolve_links(links, files)]


def _tail(file: IO[bytes]) -> bytes:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
    return file.read()


def _listing_bytes(file: IO[bytes]) -> int:
    """Known before ZipFile builds an object for each of what may be millions of members."""
    tail = _tail(file)
    for signature, layout in _END_RECORDS.items():
        start = tail.rfind(signature)
        if 0 <= start <= len(tail) - struct.calcsize(layout):
            return min(int(struct.unpack_from(layout, tail, start)[0]), file.tell())
    return 0


def _is_split(file: IO[bytes]) -> bool:
    disk = _tail(file).rpartition(b"PK\x05\x06")[2][:2]
    return disk not in (b"\0\0", b"\xff\xff")


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise InvalidInput("The file is encrypted; zip it again without a password.")
    try:
        stream = cast(zipfile.ZipExtFile, archive.open(member))
    except NotImplementedError as error:
        raise InvalidInput("The file's compression method is not supported.") from error
    except DAMAGE as error:
        raise InvalidInput(_CORRUPT) from error
    # zipfile stops at a member's declared size, but expands each piece of bzip2 or LZMA input
    # without bound before it checks. Small pieces keep a false size harmless.
    step = 64 if member.compress_type in {zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA} else limits.MB
    stream.MIN_READ_SIZE = min(step, stream.MIN_READ_SIZE)
    return guarded(stream, _CORRUPT, step=step)
