"""What a compile wrote, and where each line came from. By it the next one knows its own files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from lorewell_client.agent_files.places import is_writable
from lorewell_client.agent_files.recipe import MODEL_NAME, Recipe
from lorewell_client.agent_files.targets import TARGET_NAMES
from lorewell_client.agent_files.texts import lines_in

_HEADER = "# `lorewell compile` wrote these files, and replaces or removes no others."
_LEGEND = (
    "# Under each: lines (a block's count from its first marker), then their space, page, version,",
    "# that version's checksum and its title's level, and a mark for each line. `-` is Lorewell's.",
)
_MARK_LENGTH = 5
_SETTING = re.compile(r"(spaces|targets|options):((?: [\w-]+)*)")
_MODEL = re.compile(rf"model: ({MODEL_NAME})")
_FILE = re.compile(r"([0-9a-f]{64})  (.+)")
_SPAN = re.compile(
    r"  (\d{1,9})-\d+ (?:-|([\w-]+) ([a-z0-9/-]+) v(\d{1,9}) ([0-9a-f]+) h([0-6])) "
    rf"((?:[0-9a-f]{{{_MARK_LENGTH}}})+)"
)


class Source(NamedTuple):
    """A revision, named without ids so that the same pages give the same bytes on any site."""

    space: str
    # Its file under .lorewell/, without ".md".
    page: str
    version: int
    checksum: str
    # Of the heading that shows its title. 0 where a line only links to it.
    level: int


class Span(NamedTuple):
    source: Source | None
    marks: list[str]


class Record(NamedTuple):
    """A file as it was written. For one with a block, only the block."""

    fingerprint: str
    spans: list[Span]


@dataclass
class Manifest:
    # None before the first compile, and in a manifest that lists only `.lorewell/`.
    recipe: Recipe | None = None
    # After a merge conflict or an interrupted compile, a path has two.
    records: dict[str, list[Record]] = field(default_factory=dict)

    def fingerprints(self, path: str) -> set[str]:
        return {record.fingerprint for record in self.records.get(path, ())}


def fingerprint(content: bytes) -> str:
    """The same after git has given the file Windows line ends."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def lines_fingerprint(lines: Iterable[str]) -> str:
    """The same after an editor has trimmed the spaces that end a line."""
    return fingerprint("".join(f"{line.rstrip()}\n" for line in lines).encode())


def marks_of(lines: Iterable[str]) -> list[str]:
    """Enough to tell, with no server, which lines an edit has changed."""
    return [sha256(line.rstrip().encode()).hexdigest()[:_MARK_LENGTH] for line in lines]


def is_manifest(content: bytes) -> bool:
    return _HEADER in map(str.rstrip, lines_in(content))


def write_manifest(recipe: Recipe, records: Mapping[str, Record]) -> bytes:
    options = ["explicit"] * recipe.is_explicit + ["flat"] * (not recipe.is_nested)
    settings = {"spaces": recipe.spaces, "targets": recipe.targets, "options": tuple(options)}
    lines = [_HEADER, *_LEGEND]
    lines += [" ".join([f"{name}:", *values]) for name, values in settings.items()]
    lines += [f"model: {recipe.model}"] if recipe.model else []
    for path, record in sorted(records.items()):
        lines += [file_line(path, record.fingerprint), *_span_lines(record.spans)]
    return "".join(f"{line}\n" for line in lines).encode()


def file_line(path: str, digest: str) -> str:
    return f"{digest}  {path}"


def parse_manifest(content: bytes) -> Manifest:
    """It arrives with a checkout, so a path counts only if a compile could have written it."""
    manifest = Manifest()
    settings: dict[str, list[str]] = {}
    spans: list[Span] = []
    next_line = 1
    for line in map(str.rstrip, lines_in(content)):
        if span := _SPAN.fullmatch(line):
            if int(span[1]) == next_line:
                spans.append(_span(span))
                next_line += len(spans[-1].marks)
        elif file := _FILE.fullmatch(line):
            spans, next_line = [], 1
            if is_writable(file[2]):
                manifest.records.setdefault(file[2], []).append(Record(file[1], spans))
        elif setting := _SETTING.fullmatch(line):
            settings.setdefault(setting[1], setting[2].split())
        elif model := _MODEL.fullmatch(line):
            settings.setdefault("model", [model[1]])
    if targets := tuple(name for name in TARGET_NAMES if name in settings.get("targets", ())):
        options = settings.get("options", [])
        spaces = tuple(settings.get("spaces", ()))
        manifest.recipe = Recipe(
            spaces,
            targets,
            "explicit" in options,
            "flat" not in options,
            settings.get("model", [""])[0],
        )
    return manifest


def _span_lines(spans: Sequence[Span]) -> Iterable[str]:
    last = 0
    for source, marks in spans:
        named = "{} {} v{} {} h{}".format(*source) if source else "-"
        yield f"  {last + 1}-{last + len(marks)} {named} {''.join(marks)}"
        last += len(marks)


def _span(match: re.Match[str]) -> Span:
    _, space, page, version, checksum, level, marks = match.groups()
    source = Source(space, page, int(version), checksum, int(level)) if space else None
    return Span(source, re.findall(f".{{{_MARK_LENGTH}}}", marks))
