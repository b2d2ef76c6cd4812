"""A repository's files, less those that it asks git to ignore."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from pathspec import GitIgnoreSpec

from ingest.documents import Files, Skipped, TextFile
from ingest.readers.texts import text_file, text_or_nothing

IGNORED = "It is listed in .gitignore."


@dataclass
class Tree:
    files: Files
    paths: frozenset[str]
    # Each ignored file, and the outermost ignored folder that holds it, or else itself.
    ignored: dict[str, str] = field(default_factory=dict)

    @property
    def skipped(self) -> list[Skipped]:
        return [Skipped(path, IGNORED) for path in sorted(set(self.ignored.values()))]

    def first_text(self, candidates: Iterable[str]) -> TextFile | None:
        """The only way that an include reaches a file, so it cannot leave the source."""
        found = (text_file(self.files, path) for path in candidates if path in self.paths)
        return next((file for file in found if isinstance(file, TextFile)), None)


def tree_of(files: Files) -> Tree:
    specs = {
        posixpath.dirname(path): _spec(text_or_nothing(files, path))
        for path in files.paths
        if posixpath.basename(path) == ".gitignore"
    }

    @cache
    def ignored_part(path: str, slash: str = "") -> str:
        folder = posixpath.dirname(path)
        if outer := folder and ignored_part(folder, "/"):
            return outer
        while True:
            relative = path[len(folder) :].lstrip("/") + slash
            verdict = specs[folder].check_file(relative).include if folder in specs else None
            if verdict is not None or not folder:
                return path if verdict else ""
            folder = posixpath.dirname(folder)

    matched = {
        path: part for path in (files.paths if specs else ()) if (part := ignored_part(path))
    }
    # Git goes on tracking a file that was committed in spite of a pattern.
    ignored = {path: part for path, part in matched.items() if not any(files.history(path))}
    return Tree(files, frozenset(files.paths) - ignored.keys(), ignored)


def spec_of(patterns: Iterable[str]) -> GitIgnoreSpec:
    """As git does, it passes over a pattern that makes no sense."""
    return GitIgnoreSpec.from_lines(filter(_is_pattern, patterns))


def _spec(text: str) -> GitIgnoreSpec:
    return spec_of(text.split("\n"))


def _is_pattern(line: str) -> bool:
    # Each further star multiplies the time that a pattern can take to fail.
    if line.count("*") > 8:
        return False
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
