"""Whatever is packed: zips, tars, compressed files, and archives inside archives."""

import bz2
import gzip
import lzma
import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO, Any

from ingest.documents import Skipped
from ingest.origins import exclusions, limits, zips
from ingest.origins.archive_names import wrapping_folder
from ingest.origins.expansion import Expansion, OverLimit, guarded, view_of
from ingest.origins.origin import Entry, Kind, Listing, streamed_entry
from ingest.origins.tars import is_tar, list_tar
from kb.errors import InvalidInput

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_UNSUPPORTED = {b"7z\xbc\xaf": "7-Zip", b"Rar!\x1a\x07": "RAR", b"\x28\xb5\x2f\xfd": "Zstandard"}
_COMPRESSED_SUFFIX = re.compile(r"(?<=.)\.(?:gz|gzip|bz2|bzip2|xz)$", re.IGNORECASE)
_ARCHIVE_SUFFIX = re.compile(
    r"(?<=.)\.(?:zip|tgz|tbz2?|txz|tar(?:\.(?:gz|bz2|xz))?)$", re.IGNORECASE
)
# As Notion names them. A browser adds " (1)" to a second download.
_PART = re.compile(
    r"(?P<whole>.*?)[-_ .]?\bPart[-_ ]?(?P<number>\d{1,4})(?: \(\d+\))?", re.IGNORECASE
)
_EXPORT_FOLDER = re.compile(r"(?:.*_)?Export(?:Block)?-[0-9a-f-]{36}(?:-Part-\d+)?/")


@dataclass(frozen=True)
class Unpacked:
    kind: Kind
    name: str
    listing: Listing


def unpack(file: IO[bytes], name: str, expansion: Expansion, depth: int = 0) -> Unpacked | None:
    """None for a file that is not packed. Its content decides, whatever its name."""
    opening = file.read(512)
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    decompress = next(
        (how for sign, how in _DECOMPRESSORS.items() if re.match(sign, opening)), None
    )
    is_zip = opening.startswith(zips.SIGNATURES)
    if not (decompress or is_zip or is_tar(opening)):
        _refuse_unsupported(opening, name)
        return None
    if depth >= limits.MAX_NESTING:
        raise OverLimit(f"Archives are nested more than {limits.MAX_NESTING} deep at {name}.")
    if not depth:
        limits.refuse_above(size, limits.MAX_ARCHIVE_BYTES, f"The archive {name}")
    if decompress:
        return _decompressed(decompress(file), name, expansion, depth)
    listing = zips.list_zip(file, name, expansion) if is_zip else list_tar(file, name, expansion)
    if listing is None:
        return None
    if not listing:
        raise InvalidInput(f"The archive {name} is empty.")
    return Unpacked("zip" if is_zip else "tar", _ARCHIVE_SUFFIX.sub("", name), listing)


def contents_of(archive: Unpacked, expansion: Expansion, depth: int = 1) -> Listing:
    """Without the folder that wraps it all, and with the archives at its top opened."""
    if archive.kind == "file":
        return archive.listing
    listing = _unwrapped(archive.listing, archive.name)
    return with_archives_opened(listing, archive.name, expansion, depth)


def holds_only_archives(listing: Listing) -> bool:
    paths = [item.path for item in listing if _is_content(item)]
    return bool(paths) and all(map(_is_top_archive, paths))


def with_archives_opened(listing: Listing, name: str, expansion: Expansion, depth: int) -> Listing:
    """The parts of one export merge. Among other files, an archive becomes a folder and stays."""
    wholes: dict[str, list[Entry]] = defaultdict(list)
    for item in listing:
        if isinstance(item, Entry) and _is_content(item) and _is_top_archive(item.path):
            stem = _ARCHIVE_SUFFIX.sub("", item.path)
            wholes[part["whole"] if (part := _PART.fullmatch(stem)) else stem].append(item)
    is_all = holds_only_archives(listing)
    result = [item for item in listing if not (is_all and _is_top_archive(item.path))]
    for whole, parts in wholes.items():
        is_export = is_all or any(_part_number(part.path) for part in parts)
        try:
            inside = _merged(parts, whole or name, expansion, depth)
        except InvalidInput as error:
            # Half an export must not pass for the whole of it.
            if is_export or isinstance(error, OverLimit):
                raise
            result.append(Skipped(parts[0].path, str(error)))
            continue
        prefix = "" if is_export and len(wholes) == 1 else f"{whole or name}/"
        result = [
            replace(i, is_opened=True) if isinstance(i, Entry) and i in parts else i for i in result
        ]
        result += [_moved(item, "", prefix) for item in inside]
    return result


def _decompressed(stream: Any, name: str, expansion: Expansion, depth: int) -> Unpacked:
    with guarded(stream, f"The file {name} is corrupt or incomplete.") as content:
        file = expansion.copy(content)
    name = _COMPRESSED_SUFFIX.sub("", name)
    # A compressed tar is one archive, not two.
    is_one = is_tar(file.read(512))
    file.seek(0)
    if inner := unpack(file, name, expansion, depth if is_one else depth + 1):
        return inner
    size = file.seek(0, os.SEEK_END)
    if not size:
        raise InvalidInput(f"The file {name} is empty.")
    return Unpacked("file", name, [streamed_entry(name, size, lambda: view_of(file))])


def _merged(parts: list[Entry], name: str, expansion: Expansion, depth: int) -> Listing:
    parts = sorted(parts, key=lambda part: _part_number(part.path))
    _refuse_if_one_is_missing(parts)
    merged: Listing = []
    for part in parts:
        with part.open() as stream:
            file = expansion.copy(stream, is_paid_for=True)
        inner = unpack(file, part.path, expansion, depth)
        if inner is None:
            raise InvalidInput(f"The archive {part.path} is corrupt or incomplete.")
        # A part may happen to hold just one real folder, so only a known wrapper comes off it.
        wrapper = wrapping_folder([item.path for item in inner.listing], inner.name)
        is_known = wrapper == f"{inner.name}/" or _EXPORT_FOLDER.fullmatch(wrapper)
        merged += [_moved(item, wrapper if is_known else "", "") for item in inner.listing]
    return contents_of(Unpacked("zip", name, merged), expansion, depth + 1)


def _refuse_if_one_is_missing(parts: list[Entry]) -> None:
    numbers = {_part_number(part.path) for part in parts}
    if missing := sorted(set(range(1, max(numbers))) - numbers):
        listed = ", ".join(map(str, missing[:20]))
        raise InvalidInput(
            f"The export is incomplete: it lacks part {listed}, before {parts[-1].path}."
        )


def _part_number(path: str) -> int:
    part = _PART.fullmatch(_ARCHIVE_SUFFIX.sub("", path))
    return int(part["number"]) if part else 0


def _unwrapped(listing: Listing, name: str) -> Listing:
    wrapper = wrapping_folder([item.path for item in listing], name)
    return [_moved(item, wrapper, "") for item in listing] if wrapper else listing


def _moved(item: Entry | Skipped, old_folder: str, new_folder: str) -> Entry | Skipped:
    path = new_folder + item.path.removeprefix(old_folder)
    if isinstance(item, Entry) and item.link_to:
        return replace(item, path=path, link_to=new_folder + item.link_to.removeprefix(old_folder))
    return replace(item, path=path)


def _is_content(item: Entry | Skipped) -> bool:
    return isinstance(item, Entry) and not exclusions.is_litter(item.path)


def _is_top_archive(path: str) -> bool:
    return "/" not in path and bool(_ARCHIVE_SUFFIX.search(path))


def _refuse_unsupported(opening: bytes, name: str) -> None:
    for signature, label in _UNSUPPORTED.items():
        if opening.startswith(signature):
            raise InvalidInput(f"{name} is in {label} format; unpack it, or pack it as a zip.")
