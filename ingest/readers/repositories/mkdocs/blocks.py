"""Python-Markdown's extensions, rewritten in Lorewell's dialect. All else stays as written."""

import html
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from ingest.readers import writing
from ingest.readers.placeholders import block_placeholder
from kb.markup.code_regions import code_blocks, replace_outside_code

_MAX_DEPTH = 20
# Between the two ends of a `///` block.
_MOST_LINES = 2_000
_ADMONITION = re.compile(r"( *)(?:!!!|\?\?\?\+?) ?([A-Za-z-]++)([^\"]*+)(?:\"(.*)\")? *")
_TAB = re.compile(r"( *)===[!+]{0,2} +\"(.*)\" *")
_SLASHED = re.compile(r"( *)(/{3,}) *([A-Za-z-]+) *(?:\| *(.*))?")
_GENERATED = re.compile(r"( *)::: ?[\w.-]+ *")
_DEFINITION = re.compile(r"( *): {1,3}(\S.*)")
_CALLOUT = re.compile(r"( *)(>[?!]? ?)?([A-Z]{3,12}):(?: \*\*(.+?)\*\*)?(?: +(.*))?")
# Python-Markdown joins quotations across a blank line, so authors part them with a comment.
_SEPARATORS = ("", "<!-- -->")
_FENCE = re.compile(r"( *(?:`{3,}|~{3,})) *\{? *\.?([\w+#-]*(?![\w=]))(.*)")
_ATTRIBUTE = r"(?:[#.][\w.:-]+|[\w-]+=(?:\"[^\"\n]*\"|'[^'\n]*'|[^\s{}]+))"
_ATTRIBUTES = re.compile(
    rf"(?:(?<=[)\]*_:\0])|(?P<heading>^#.*[^ ]) |^)"
    rf"\{{:? *(?P<list>{_ATTRIBUTE}(?: +{_ATTRIBUTE})*) *\}}",
    re.MULTILINE,
)

Lines = list[str]


@dataclass
class Blocks:
    unconverted: list[str]
    # The `callouts` extension, which makes one of a paragraph that starts "NOTE:".
    has_callouts: bool

    def convert(self, text: str) -> str:
        return replace_outside_code(_ATTRIBUTES, _without_attributes, self._level(text, 0))

    def _level(self, text: str, depth: int) -> str:
        if depth > _MAX_DEPTH:
            return text
        lines, written, index = text.split("\n"), [], 0
        code = {token.map[0]: token for token in code_blocks(text) if token.map}
        while index < len(lines):
            if (token := code.get(index)) and token.map:
                block, index = lines[index : token.map[1]], token.map[1]
                written += _titled_fence(block) if token.type == "fence" else block
            elif found := self._block(lines, index, lambda t: self._level(t, depth + 1)):
                margin, shown, index = found
                written += [""] * bool(written and written[-1].strip())
                written += [textwrap.indent(shown, margin)]
                written += [""] * bool(index < len(lines) and lines[index].strip())
            else:
                written += [] if lines[index].strip() == "[TOC]" else [lines[index]]
                index += 1
        return "\n".join(written)

    def _block(
        self, lines: Lines, index: int, inner: Callable[[str], str]
    ) -> tuple[str, str, int] | None:
        """Its margin, its Markdown, and the line after it."""
        line = lines[index]
        if match := _ADMONITION.fullmatch(line):
            body, end = _indented_after(lines, index, len(match[1]) + 2)
            title = match[4] or re.sub(r"\binline(?: end)?\b", "", match[3]).strip()
            return match[1], writing.callout(match[2].lower(), title, inner(body)), end
        if match := _TAB.fullmatch(line):
            body, end = _indented_after(lines, index, len(match[1]) + 2)
            return match[1], f"**{match[2].strip()}**\n\n{inner(body)}", end
        if (match := _SLASHED.fullmatch(line)) and match[1] + match[2] in lines[
            index : index + _MOST_LINES
        ]:
            end = lines.index(match[1] + match[2], index)
            body = inner(textwrap.dedent("\n".join(lines[index + 1 : end])).strip("\n"))
            return match[1], _slashed(match[3].lower(), match[4] or "", body), end + 1
        if match := _GENERATED.fullmatch(line):
            _, end = _indented_after(lines, index, len(match[1]) + 1)
            self.unconverted.append("generated reference")
            source = textwrap.dedent("\n".join(lines[index:end]))
            return match[1], block_placeholder("generated reference", source), end
        if (match := _DEFINITION.fullmatch(line)) and "".join(lines[max(index - 2, 0) : index]):
            body, end = _indented_after(lines, index, len(match[1]) + 2)
            gap = "\n" if "".join(lines[index + 1 : index + 2]).strip() else "\n\n"
            text = inner(f"{match[2]}{gap}{body}".rstrip())
            return match[1], writing.indented(text, "- ", "  "), end
        starts_paragraph = not index or lines[index - 1].strip() in _SEPARATORS
        match = _CALLOUT.fullmatch(line) if self.has_callouts and starts_paragraph else None
        return _paragraph_callout(match, lines, index, inner) if match else None


def _paragraph_callout(
    match: re.Match[str], lines: Lines, index: int, inner: Callable[[str], str]
) -> tuple[str, str, int]:
    ends = (i for i in range(index, len(lines)) if lines[i].strip() in _SEPARATORS)
    end = next(ends, len(lines))
    rest = [line.removeprefix(match[1]) for line in lines[index + 1 : end]]
    rest = [re.sub("^> ?", "", line) for line in rest] if match[2] else rest
    body = inner("\n".join([match[5] or "", *rest]).strip("\n"))
    return match[1], writing.callout(match[3].lower(), match[4] or "", body), end


def _slashed(kind: str, title: str, body: str) -> str:
    if kind == "tab":
        return f"**{title}**\n\n{body}"
    return (
        body if kind.endswith(("caption", "html", "define")) else writing.callout(kind, title, body)
    )


def _indented_after(lines: Lines, index: int, depth: int) -> tuple[str, int]:
    end = index + 1
    for later in range(index + 1, len(lines)):
        if lines[later].strip():
            if not lines[later].expandtabs(4).startswith(" " * depth):
                break
            end = later + 1
    block = [re.sub(r"^[ \t]+", lambda m: m[0].expandtabs(4), x) for x in lines[index + 1 : end]]
    return textwrap.dedent("\n".join(block)).strip("\n"), end


def _titled_fence(block: Lines) -> Lines:
    """`{ .py title="x" }` after a fence gives the language, and a caption."""
    match = _FENCE.fullmatch(block[0])
    if not match or not match[3].strip():
        return block
    title = re.search(r"title=[\"'](.+?)[\"']", match[3])
    margin = block[0][: len(block[0]) - len(block[0].lstrip())]
    caption = [f"{margin}**{writing.escaped(title[1].strip())}**"] if title else []
    return [*caption, match[1] + match[2], *block[1:]]


def _without_attributes(match: re.Match[str], source: str) -> str:
    """Of a list such as `{ #id .class }` only the id matters here, as links may name it."""
    heading = source[: len(match["heading"] or "")]
    found = re.search(r"(?:^| )#([\w.:-]+)", match["list"])
    is_title = heading.startswith("# ")
    return heading + (f'<a id="{html.escape(found[1])}"></a>' if found and not is_title else "")
