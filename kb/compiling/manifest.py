"""The list of what a compile wrote, by which the next one knows its own files."""

import re
from collections import defaultdict
from collections.abc import Mapping
from hashlib import sha256

from kb.compiling.paths import FOLDER

MANIFEST = f"{FOLDER}/manifest.txt"

_HEADER = b"# `lorewell compile` wrote these files, and replaces or removes no others.\n"
# The file arrives with a checkout, so a path in it counts only if a compile could have written it.
_ENTRY = re.compile(
    rf"^([0-9a-f]{{64}})  ({re.escape(FOLDER)}/(?:[a-z]+/)?[a-z0-9-]+(?:\.[a-z0-9]+)?)\r?$",
    re.MULTILINE,
)


def manifest_of(files: Mapping[str, bytes]) -> bytes:
    lines = (f"{fingerprint(files[path])}  {path}\n" for path in sorted(files))
    return _HEADER + "".join(lines).encode()


def is_manifest(content: bytes) -> bool:
    return _HEADER.rstrip() in content


def read_manifest(content: bytes) -> dict[str, set[str]]:
    """Fingerprints by path. After a merge conflict or an interrupted compile, a path has two."""
    entries = defaultdict(set)
    for digest, path in _ENTRY.findall(content.decode(errors="replace")):
        entries[path].add(digest)
    return dict(entries)


def fingerprint(content: bytes) -> str:
    """The same after git has given the file Windows line ends."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()
