"""The names in an archive, as the people who made it saw them."""

import posixpath
import re
import struct
import zlib
from collections.abc import Sequence
from zipfile import ZipInfo

from charset_normalizer import from_bytes

from ingest.origins import exclusions

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
_NON_LATIN_ENCODINGS = ["gb18030", "cp932", "cp949", "big5", "cp866"]
_SOURCE_FOLDERS = frozenset({"src", "lib", "app", "apps", "packages", "tests"})


def member_paths(members: Sequence[ZipInfo]) -> list[str]:
    """One path per member. A folder's ends in a slash; one that leaves the source begins so."""
    return [normal_path(name) for name in _decode_names(members)]


def _decode_names(members: Sequence[ZipInfo]) -> list[str]:
    names = [_unicode_name(member) for member in members]
    encoding = _guess_encoding(b"\n".join(name for name in names if isinstance(name, bytes)))
    return [name if isinstance(name, str) else name.decode(encoding, "replace") for name in names]


def _unicode_name(member: ZipInfo) -> str | bytes:
    """The name's bytes if they are in some legacy encoding."""
    if member.flag_bits & _UTF8_FLAG:
        return member.orig_filename
    raw = member.orig_filename.encode("cp437")
    try:
        return (_unicode_path_field(member.extra, raw) or raw).decode()
    except UnicodeDecodeError:
        return raw


def _unicode_path_field(extra: bytes, raw_name: bytes) -> bytes:
    header = struct.pack("<BI", 1, zlib.crc32(raw_name))
    offset = 0
    while offset + 4 <= len(extra):
        field, size = struct.unpack_from("<HH", extra, offset)
        data = extra[offset + 4 : offset + 4 + size]
        if field == _UNICODE_PATH_FIELD and data.startswith(header):
            return data.removeprefix(header)
        offset += 4 + size
    return b""


def _guess_encoding(names: bytes) -> str:
    # Accents come one or two at a time; other scripts fill whole words.
    if re.search(rb"[\x80-\xff]{4}|(?:[\x81-\x83][\x40-\xff]){3}", names):
        guess = from_bytes(names, cp_isolation=_NON_LATIN_ENCODINGS, threshold=0.5).best()
        if guess:
            return guess.encoding
    return max(("cp850", "cp1252"), key=lambda encoding: _letters(names, encoding))


def _letters(names: bytes, encoding: str) -> int:
    return len(re.findall("[à-ÿß]|(?<![a-z])[À-Þ]", names.decode(encoding, "ignore")))


def normal_path(name: str) -> str:
    name = name.replace("\\", "/")
    path = posixpath.normpath(name)
    if re.match(r"[A-Za-z]:/", path):
        path = f"/{path}"
    return f"{path}/" if name.endswith("/") else path


def wrapping_folder(paths: Sequence[str], archive_name: str) -> str:
    tops = {
        "".join(path.partition("/")[:2])
        for path in paths
        if not path.endswith("/") and not exclusions.is_litter(path)
    } - {"/", "../", "__MACOSX/"}
    if len(tops) != 1 or not (top := tops.pop()).endswith("/"):
        return ""
    name = top.removesuffix("/").lower()
    gives_scope = name in _SOURCE_FOLDERS and name != archive_name.lower()
    if gives_scope or name in exclusions.KEPT_HIDDEN_FOLDERS or exclusions.is_tool_folder(name):
        return ""
    return top
