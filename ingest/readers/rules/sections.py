"""A rule file's text, cut at its headings, or into blocks where it has none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ingest.readers import prose
from ingest.readers.file_types import is_rule_file
from ingest.readers.outline import Block, Outline, without_leading_blank_lines

_STATES_A_RULE = re.compile(
    r"(?:no|never|always|use|avoid|prefer|don.t) |\S+ \w+ \S", re.IGNORECASE
)
_ONLY_COMMENTS = re.compile(r"(?:\s*(?><!--.*?-->))+\s*", re.DOTALL)


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    # The file's only H1.
    is_title: bool


@dataclass(frozen=True)
class Section:
    # Its own heading, after those above it.
    headings: tuple[Heading, ...]
    blocks: Sequence[Block]
    body: str


def split_sections(outline: Outline) -> list[Section]:
    has_headings = any(block.level for block in outline.blocks)
    cuts = _by_heading(outline) if has_headings else _by_block(outline)
    definitions = outline.link_definitions
    return [
        Section(cut.headings, cut.blocks, _with_definitions(cut.body, definitions))
        for cut in cuts
        if any(_has_content(block) for block in cut.blocks)
    ]


def without_rule_imports(text: str) -> str:
    """Drops lines such as `@AGENTS.md`: the file they name is read in its own right."""
    # A checkout without symbolic links writes the target's name as the file's text.
    if _names_rule_file(text.strip()):
        return ""
    if "@" not in text:
        return text
    outline = Outline(text)
    imports = {
        line
        for block in outline.blocks
        if block.kind == "paragraph"
        for line in range(block.start, block.end)
        if (written := outline.lines[line].strip()).startswith("@")
        and _names_rule_file(written[1:])
    }
    return "\n".join(line for number, line in enumerate(outline.lines) if number not in imports)


def _names_rule_file(text: str) -> bool:
    return len(text.split()) == 1 and is_rule_file(text)


def _by_heading(outline: Outline) -> Iterator[Section]:
    blocks = outline.blocks
    starts = [index for index, block in enumerate(blocks) if block.level]
    yield Section((), blocks[: starts[0]], _text(outline, 0, blocks[starts[0]].start))
    has_one_h1 = sum(block.level == 1 for block in blocks) == 1
    trail: tuple[Heading, ...] = ()
    for start, end in pairwise([*starts, len(blocks)]):
        heading, own = blocks[start], blocks[start + 1 : end]
        following = blocks[end] if end < len(blocks) else None
        text = prose.plain_text(outline, heading.inlines[0], backticks=True)
        is_title = has_one_h1 and heading.level == 1
        above = [earlier for earlier in trail if earlier.level < heading.level]
        trail = (*above, Heading(heading.level, text, is_title))
        body = _text(outline, heading.end, following.start if following else len(outline.lines))
        has_children = following is not None and following.level > heading.level
        if not own and not has_children and not is_title and _STATES_A_RULE.match(text):
            # "## Never push to main" is a whole rule.
            yield Section(trail, [heading], heading.inlines[0])
        elif len(text) > prose.MAX_TITLE / 2 or "](" in heading.inlines[0]:
            # A title could not hold all of this heading.
            yield Section(trail, [heading, *own], f"{heading.inlines[0]}\n\n{body}".rstrip())
        else:
            yield Section(trail, own, body)


def _by_block(outline: Outline) -> Iterator[Section]:
    groups: list[list[Block]] = []
    for block in outline.blocks:
        if groups and _continues(groups[-1][-1], block):
            groups[-1].append(block)
        else:
            groups.append([block])
    for group in groups:
        blocks = [block for block in group if block.kind != "hr"]
        if blocks:
            yield Section((), blocks, _text(outline, blocks[0].start, blocks[-1].end))


def _continues(previous: Block, block: Block) -> bool:
    """An example stays with its rule, and a list or paragraph with the line that introduces it."""
    if "hr" in (previous.kind, block.kind):
        return False
    if not _has_content(previous):
        return True
    if block.kind != "paragraph":
        return not (block.is_list and previous.is_list)
    if previous.kind != "paragraph":
        return False
    return bool(re.search(r":[*_]*$|^\*\*[^*]+\*\*$", previous.inlines[0]))


def _has_content(block: Block) -> bool:
    if block.kind == "html_block":
        return not _ONLY_COMMENTS.fullmatch(block.tokens[0].content)
    return block.kind != "hr"


def _text(outline: Outline, start: int, end: int) -> str:
    return without_leading_blank_lines(outline.source(start, end)).rstrip()


def _with_definitions(body: str, definitions: dict[str, str]) -> str:
    """Reference links are defined once in a file, and each of its sections needs its own."""
    labels = dict.fromkeys(prose.flattened(x).upper() for x in re.findall(r"\[([^\[\]]+)\]", body))
    needed = [definitions[label] for label in labels if label in definitions]
    missing = [definition for definition in needed if definition.rstrip() not in body]
    return "\n\n".join([body, "\n".join(missing)]) if missing else body
