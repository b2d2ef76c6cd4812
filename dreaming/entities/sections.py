"""An entity page's body as two parts: what dreaming wrote, and what people added."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from dreaming.entities.page import HEADINGS

_HEADING = re.compile(r" {0,3}#{1,6}[ \t]+(.*?)[ \t#]*")
_FENCE = re.compile(r" {0,3}(```|~~~)")
_CITATION = re.compile(r'\[\^(\d+)\]: \[\[.*"')
_MARKER = re.compile(r"(?<!\\)\[\^([^\]\s]+)\]")
_CODE = re.compile(r"`[^`\n]+`")


@dataclass(frozen=True)
class Parts:
    # Its lines, without the blank ones.
    generated: tuple[str, ...]
    own: str

    @property
    def own_labels(self) -> set[str]:
        return _labels_in(self.own)


def parts_of(body: str) -> Parts:
    """People own each section under a heading of theirs, and all that follows the citations."""
    lines = list(_by_owner(body))
    used = _labels_in("\n".join(line for line, is_own in lines if not is_own and not _label(line)))
    used_by_people = _labels_in(
        "\n".join(line for line, is_own in lines if is_own and not _label(line))
    )
    generated, own = [], []
    for line, is_own in lines:
        label = _label(line)
        if label in used if label else not is_own:
            generated.append(line.rstrip())
        if (label in used_by_people or label not in used) if label else is_own:
            own.append(line)
    return Parts(tuple(filter(None, generated)), "\n".join(own).strip("\n").rstrip())


def joined(generated: str, own: str) -> str:
    return f"{generated}\n{own}\n" if own else generated


def without_citations(body: str, labels: Collection[str]) -> str:
    """Takes out the generated sentences with these footnotes, and what that leaves empty."""
    parts = parts_of(body)
    kept: list[str] = []
    for line in parts.generated:
        if _labels_in(line).isdisjoint(labels):
            kept.append(line)
        elif line.startswith("  - "):
            kept.pop()
    blocks: list[str] = []
    for line, following in zip(kept, [*kept[1:], ""], strict=False):
        if line.startswith("## ") and not following.startswith("- "):
            continue
        continues = blocks and _kind(line) and _kind(line) == _kind(blocks[-1])
        blocks.append(f"{blocks.pop()}\n{line}" if continues else line)
    own = [line for line in parts.own.split("\n") if line not in kept or not _label(line)]
    return joined("\n\n".join(blocks) + "\n", "\n".join(own))


def _by_owner(body: str) -> Iterator[tuple[str, bool]]:
    is_own = has_cited = False
    fence = ""
    for line in body.replace("\r\n", "\n").split("\n"):
        if mark := _FENCE.match(line):
            fence = "" if fence == mark[1] else fence or mark[1]
        elif not fence and (heading := _HEADING.fullmatch(line)):
            is_deeper = line.lstrip().startswith("###")
            is_own = heading[1] not in HEADINGS or (is_deeper and is_own)
        elif not fence and not is_own and _label(line):
            has_cited = True
        yield line, is_own or has_cited


def _label(line: str) -> str:
    return citation[1] if (citation := _CITATION.fullmatch(line.rstrip())) else ""


def _labels_in(text: str) -> set[str]:
    if label := _label(text):
        return {label}
    return set(_MARKER.findall(_CODE.sub("", text)))


def _kind(line: str) -> str:
    return "item" if line.lstrip().startswith("- ") else "note" if line.startswith("[^") else ""
