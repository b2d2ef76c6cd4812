"""Symbolic links in an archive or a commit, where no file system can resolve them."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ingest.decoding import decode_mixed
from ingest.documents import Skipped
from ingest.origins.origin import Entry
from kb.errors import InvalidInput

LEAVES_SOURCE = "A symbolic link that leads out of the source."
NOT_A_FILE = "A symbolic link to a folder or to a missing file."
_MAX_HOPS = 8
_MAX_TARGET_BYTES = 4096


def resolve_links(links: Sequence[Entry], files: Sequence[Entry]) -> Iterator[Entry | Skipped]:
    """Each of `links` holds its target's relative path as its content."""
    links_by_path = {link.path: link for link in links}
    files_by_path = {file.path: file for file in files}
    for link in links:
        try:
            target = _follow(link, links_by_path, files_by_path)
        except InvalidInput as error:
            yield Skipped(link.path, str(error))
        else:
            yield replace(target, path=link.path, link_to=target.path)


def _follow(link: Entry, links: dict[str, Entry], files: dict[str, Entry]) -> Entry:
    for _ in range(_MAX_HOPS):
        if link.size > _MAX_TARGET_BYTES:
            break
        written = decode_mixed(link.load())
        path = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), written))
        if path.partition("/")[0] in {"", ".."}:
            raise InvalidInput(LEAVES_SOURCE)
        if path in files:
            return files[path]
        if path not in links:
            break
        link = links[path]
    raise InvalidInput(NOT_A_FILE)
