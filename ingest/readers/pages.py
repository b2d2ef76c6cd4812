"""An ordinary page: its title, body, description, tags and aliases."""

import html
import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from ingest.documents import Document
from ingest.readers import prose
from ingest.readers.frontmatter import Frontmatter, as_text
from ingest.readers.outline import Block, Outline, without_leading_blank_lines
from kb.markup.fences import fenced

MAX_TAG = 100
MAX_ALIAS = 500
MAX_LABELS = 100
_MAX_BLOCKS_BEFORE_TITLE = 20

_HTML_TITLE = re.compile(r"<h1\b[^<>]*>((?:(?!<h1\b).)*?)</h1>", re.IGNORECASE | re.DOTALL)
_HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Page:
    """A file read as a note, with what it takes to read it as something more."""

    note: Document
    frontmatter: Frontmatter
    outline: Outline
    has_own_description: bool


def read_page(path: str, frontmatter: Frontmatter, text: str, *, known_title: str = "") -> Page:
    """`known_title` outranks a heading, but not the frontmatter."""
    outline = Outline(text)
    others = {} if frontmatter.invalid_source else dict(frontmatter.values)
    stated_title = _take_text(frontmatter, others, ("title",), prose.MAX_TITLE)
    description = _take_text(frontmatter, others, ("description", "summary"), prose.MAX_DESCRIPTION)
    tags = _take_labels(frontmatter, others, ("tags", "tag"), MAX_TAG)
    aliases = _take_labels(frontmatter, others, ("aliases", "alias"), MAX_ALIAS)
    title, body = _title_and_body(outline, stated_title or known_title)
    if frontmatter.invalid_source:
        body = f"{fenced(frontmatter.invalid_source)}\n{body}"
    note = Document(
        key=path,
        path=path,
        kind="note",
        title=title or prose.shorten(_name_of(path), prose.MAX_TITLE),
        body=body,
        description=description or prose.first_sentence(outline, outline.blocks),
        tags=tags,
        aliases=aliases,
        fields={"frontmatter": others} if others else {},
    )
    return Page(note, frontmatter, outline, has_own_description=bool(description))


def _name_of(path: str) -> str:
    file = PurePosixPath(path)
    return prose.flattened(file.stem) or file.name.strip()


def _take_text(
    frontmatter: Frontmatter, others: dict[str, Any], names: tuple[str, ...], limit: int
) -> str:
    """Removes the key from `others`, unless the result leaves some of its value out."""
    key = frontmatter.key(*names)
    text = frontmatter.text(*names)
    if key and 0 < len(text) <= limit:
        others.pop(key, None)
    return prose.shorten(text, limit)


def _take_labels(
    frontmatter: Frontmatter, others: dict[str, Any], names: tuple[str, ...], limit: int
) -> tuple[str, ...]:
    key = frontmatter.key(*names)
    if key is None:
        return ()
    value = frontmatter.values[key]
    items = value if isinstance(value, list) else _split_labels(value)
    written = [as_text(item).lstrip("#") if "tags" in names else as_text(item) for item in items]
    labels = [label.strip() for label in written if label.strip()]
    kept = tuple(dict.fromkeys(prose.shorten(label, limit) for label in labels))[:MAX_LABELS]
    if set(kept) == set(labels) and not any(isinstance(item, list | dict) for item in items):
        others.pop(key, None)
    return kept


def _split_labels(value: Any) -> list[Any]:
    if not isinstance(value, str):
        return [value]
    if value.startswith("[") and not value.startswith("[["):
        return [item.strip(" \"'") for item in value.strip("[]").split(",")]
    return re.split(r",|\s(?=#)" if value.startswith("#") else ",", value)


def _title_and_body(outline: Outline, stated_title: str) -> tuple[str, str]:
    lines = outline.lines
    heading, written = _leading_heading(outline)
    title = stated_title or prose.shorten(written, prose.MAX_TITLE)
    is_same = written.replace("`", "").casefold() == title.replace("`", "").casefold()
    if heading and written and is_same and _is_only_text(outline, heading):
        lines = lines[: heading.start] + lines[heading.end :]
    return title, without_leading_blank_lines("\n".join(lines))


def _leading_heading(outline: Outline) -> tuple[Block | None, str]:
    """The H1 and its text, if only comments, badges, logos or MDX imports precede it."""
    for block in outline.blocks[:_MAX_BLOCKS_BEFORE_TITLE]:
        if block.level == 1:
            return block, prose.plain_text(outline, block.inlines[0], backticks=True)
        if block.kind == "html_block":
            markup = _HTML_COMMENT.sub("", block.tokens[0].content[:5000])
            if match := _HTML_TITLE.search(markup):
                return block, prose.flattened(html.unescape(re.sub("<[^<>]*>", "", match[1])))
        elif block.kind != "paragraph" or _says_something(outline, block.inlines[0]):
            break
    return None, ""


def _says_something(outline: Outline, source: str) -> bool:
    return bool(prose.plain_text(outline, source)) and not prose.is_directive(source)


def _is_only_text(outline: Outline, heading: Block) -> bool:
    """A heading with a link, an image or a footnote holds more than a title can."""
    if heading.kind != "heading":
        return False
    return not any(
        token.type in {"link_open", "image", "html_inline"}
        or (token.type == "text" and re.search(r"\[[\[^]", token.content))
        for token in outline.parse_inline(heading.inlines[0])
    )
