"""Finding a wiki's pages, media, attic and change logs among a source's files."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from ingest.decoding import decode_text
from ingest.documents import Files
from ingest.readers.dokuwiki.ids import id_of_file
from ingest.readers.file_types import is_readable
from kb.errors import InvalidInput

_DATA = re.compile(r"((?:[^/]+/){0,2}?)(pages|media|attic|meta|media_attic)/(.+)")
_IN_ATTIC = re.compile(r"(.+)\.(\d{1,11})\.txt(?:\.gz|\.bz2)?")
_TOP_HEADING = re.compile(r"^ ?={5,7}[^=\n].*==[ \t]*$", re.MULTILINE)
_OTHER_SIGNS = re.compile(r"^ ?==+[^=\n].*==[ \t]*$|\[\[[^\[\n]+\]\]|</code>", re.MULTILINE)
_PROGRAM_FOLDERS = re.compile(r"(?:^|/)(?:lib|vendor|inc)/")
_SAMPLE = 20


@dataclass
class Layout:
    """Paths, by id."""

    root: str
    pages: dict[str, str] = field(default_factory=dict)
    media: dict[str, str] = field(default_factory=dict)
    logs: dict[str, str] = field(default_factory=dict)
    attic: dict[str, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    old_media: int = 0

    def add(self, folder: str, name: str, path: str) -> None:
        if folder == "pages" and name.lower().endswith(".txt"):
            page_id = id_of_file(name[:-4])
            # DokuWiki cannot show `_template.txt`, or a second file whose name differs by case.
            is_hidden = name.rpartition("/")[2].startswith("_") or page_id in self.pages
            self.pages[name[:-4].replace("/", ":") + "~" if is_hidden else page_id] = path
        elif folder in ("media", "pages") and not name.endswith("_dummy"):
            self.media[id_of_file(name)] = path
        elif folder == "meta" and name.endswith(".changes") and not name.startswith("_"):
            self.logs[id_of_file(name.removesuffix(".changes"))] = path
        elif folder == "attic" and (old := _IN_ATTIC.fullmatch(name)):
            self.attic[id_of_file(old[1])][int(old[2])] = path
        elif folder == "media_attic" and not name.endswith("_dummy"):
            self.old_media += 1


def detect(files: Files) -> bool:
    layouts = find_layouts(files)
    pages = [path for layout in layouts for path in layout.pages.values()]
    markdown = sum(is_readable(p) and not _PROGRAM_FOLDERS.search(p) for p in files.paths)
    if not pages or len(pages) < markdown:
        return False
    if any(layout.attic or layout.logs for layout in layouts):
        return True
    sample = pages[:: len(pages) // _SAMPLE + 1]
    if _DATA.fullmatch(pages[0]):
        return 2 * sum(_matches(_OTHER_SIGNS, files, path) for path in sample) >= len(sample)
    # With no folder named `pages`, only the markup tells these from any other text files.
    is_mostly_text = 2 * len(pages) >= len(files.paths)
    return is_mostly_text and 3 * sum(_matches(_TOP_HEADING, files, p) for p in sample) >= len(
        sample
    )


def find_layouts(files: Files) -> list[Layout]:
    layouts: dict[str, Layout] = {}
    loose = Layout("")
    for path in files.paths:
        if found := _DATA.fullmatch(path):
            layouts.setdefault(found[1], Layout(found[1])).add(found[2], found[3], path)
    wikis = [layout for layout in layouts.values() if layout.pages]
    # The source may be the `pages` folder itself, which can hold a namespace called "pages".
    outside = sum(p.endswith(".txt") and not _DATA.fullmatch(p) for p in files.paths)
    is_data = any(other.media or other.logs or other.attic for other in layouts.values())
    if not wikis or (not is_data and outside > sum(len(wiki.pages) for wiki in wikis)):
        for path in files.paths:
            loose.add("pages", path, path)
        return [loose]
    for apart in layouts.values():
        if not apart.pages:
            _join(apart, max(wikis, key=lambda wiki: len(wiki.pages.keys() & apart.attic.keys())))
    return wikis


def _join(apart: Layout, wiki: Layout) -> None:
    """History is often packed apart from the pages."""
    if apart.attic or apart.logs:
        wiki.attic = apart.attic | wiki.attic
        wiki.logs = apart.logs | wiki.logs
        wiki.media = apart.media | wiki.media


def _matches(pattern: re.Pattern[str], files: Files, path: str) -> bool:
    with suppress(InvalidInput):
        return bool(pattern.search(decode_text(files.read(path))[:20_000]))
    return False
