"""Tar archives, already decompressed."""

import posixpath
import tarfile
from functools import partial
from typing import IO

from ingest.decoding import decode_mixed
from ingest.documents import Skipped
from ingest.origins.archive_names import normal_path
from ingest.origins.expansion import DAMAGE, Expansion, guarded
from ingest.origins.links import resolve_links
from ingest.origins.origin import Entry, Listing, streamed_entry
from kb.errors import InvalidInput


def is_tar(opening: bytes) -> bool:
    return opening[257:263] in (b"ustar\0", b"ustar ")


def list_tar(file: IO[bytes], name: str, expansion: Expansion) -> Listing:
    files: list[Entry] = []
    links: list[Entry] = []
    skipped: list[Skipped] = []
    try:
        archive = expansion.stack.enter_context(tarfile.TarFile(fileobj=file, encoding="utf-8"))
        for member in archive:
            # Only a sparse member is larger than the room that it takes in the archive.
            expansion.spend(member.size if member.issparse() else 0, files=1)
            path = normal_path(_decoded(member.name))
            if member.isfile():
                files.append(streamed_entry(path, member.size, partial(_open, archive, member)))
            elif member.issym() or member.islnk():
                links.append(_link(member, path))
            elif not member.isdir():
                skipped.append(Skipped(path, "Not a regular file."))
        file.seek(archive.offset)
        # tarfile takes a damaged header for the end of the archive.
        if file.read(tarfile.BLOCKSIZE).strip(b"\0"):
            raise tarfile.ReadError
    except (*DAMAGE, tarfile.TarError, MemoryError, RecursionError) as error:
        raise InvalidInput(f"The archive {name} is corrupt or incomplete.") from error
    return [*files, *skipped, *resolve_links(links, files)]


def _link(member: tarfile.TarInfo, path: str) -> Entry:
    target = _decoded(member.linkname)
    if member.islnk():
        # A hard link names its target from the top of the archive.
        target = posixpath.join("../" * path.count("/"), target)
    return Entry(path, len(target), target.encode)


def _decoded(name: str) -> str:
    return decode_mixed(name.encode("utf-8", "surrogateescape"))


def _open(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    return guarded(archive.extractfile(member), "The file is corrupt in the archive.")
