"""What Obsidian adds to Markdown, rewritten in Lorewell's dialect. Code is left alone."""

import re
import textwrap
from itertools import count

from ingest.readers import writing
from ingest.readers.placeholders import block_placeholder, inline_placeholder
from kb.markup.code_regions import code_blocks, paragraph_lines, replace_outside_code, without_code

BLOCK_ID = re.compile(r"(?:(?<=\s)|(?<=\]\])|^)\^([A-Za-z0-9-]+)[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"(?<!\\)%%.*?(?:%%|\Z)", re.DOTALL)
_MATH = re.compile(r"^\$\$[^$]+\$\$[ \t]*$", re.MULTILINE)
_HIGHLIGHT = re.compile(
    # An address may hold equals signs, so it is matched first and left as it is.
    r"\]\([^()\s]*\)|https?://\S+|(?<![=\\])==(?=[^\s=])([^\n]{1,2000}?)(?<![\s=])=="
)
_INLINE_NOTE = re.compile(r"(?<![\\\[])\^\[(?:[^\[\]\n]|\[\[[^\[\]\n]*\]\]|\[[^\[\]\n]*\])+\]")
_BASE_VIEW = re.compile(r"!\[\[[^\[\]\n|#]+\.base(?:[#|][^\[\]\n]*)?\]\]")
_NOT_TAGS = re.compile(r"<!--.*?(?:-->|\Z)|<[^<>]*>|\[\[[^\[\]]*\]\]", re.DOTALL)
_TAG = re.compile(r"(?<!\S)#([\w/-]*[^\W\d][\w/-]*)")
_QUERIES = ("base", "query", "dataview", "dataviewjs", "tasks")


def without_comments(text: str) -> str:
    return replace_outside_code(_COMMENT, _hidden, text)


def convert(text: str, unconverted: list[str], *, keeps_line_breaks: bool) -> str:
    notes: list[str] = []
    labels = (label for n in count(1) if (label := f"[^inline-{n}]") not in text)

    def footnote(_: re.Match[str], source: str) -> str:
        label = next(labels)
        notes.append(f"{label}: {source[2:-1]}\n")
        return label

    def base_view(_: re.Match[str], source: str) -> str:
        unconverted.append("base view")
        return f"{source[1:]} {inline_placeholder('base view', '')}"

    text = replace_outside_code(
        _MATH, lambda _, s: writing.code_block(s.strip()[2:-2], "math"), text
    )
    text = replace_outside_code(BLOCK_ID, lambda match, _: f'<a id="{match[1].lower()}"></a>', text)
    text = replace_outside_code(_HIGHLIGHT, _marked, text) if "==" in text else text
    text = replace_outside_code(_BASE_VIEW, base_view, text)
    text = _with_query_placeholders(replace_outside_code(_INLINE_NOTE, footnote, text), unconverted)
    text = _with_hard_breaks(text) if keeps_line_breaks else text
    return "\n\n".join([text.rstrip("\n"), "".join(notes)]) if notes else text


def inline_tags(text: str) -> list[str]:
    return _TAG.findall(_NOT_TAGS.sub("x", without_code(text))) if _TAG.search(text) else []


def _hidden(match: re.Match[str], source: str) -> str:
    comment = writing.comment(" ".join(source.strip("%").split()).replace("|", "\\|"))
    rest_of_line = match.string[match.end() : match.end() + 200].partition("\n")[0]
    # A line that opens with a comment is read as raw HTML to its end.
    return f"<span>{comment}</span>" if rest_of_line.strip() else comment


def _marked(match: re.Match[str], source: str) -> str:
    return f"<mark>{source[2:-2]}</mark>" if match[1] else source


def _with_query_placeholders(text: str, unconverted: list[str]) -> str:
    if not any(name in text for name in _QUERIES):
        return text
    lines = text.split("\n")
    for token in reversed(code_blocks(text)):
        if token.map and token.info.strip() in _QUERIES:
            start, end = token.map
            label = f"{token.info.strip()} block"
            unconverted.append(label)
            margin = lines[start].partition(token.markup)[0]
            shown = f"{block_placeholder(label, textwrap.dedent(token.content))}\n"
            lines[start:end] = [writing.indented(shown, margin, re.sub("[^>\t]", " ", margin))]
    return "\n".join(lines)


def _with_hard_breaks(text: str) -> str:
    """Obsidian shows each line of a paragraph as a line, unless a setting says otherwise."""
    lines = text.split("\n")
    for index in (index for paragraph in paragraph_lines(text) for index in paragraph[:-1]):
        if not lines[index].endswith(("  ", "\\", "<br>")) and "> [!" not in lines[index]:
            lines[index] = f"{lines[index].rstrip()}  "
    return "\n".join(lines)
