"""The common parts of Creole, AsciiDoc and Org."""

import re
import textwrap
from collections.abc import Iterator
from itertools import takewhile

from ingest.readers.gollum.lines import Dialect, Reader
from ingest.readers.wikimarkup.emphasis import Emphasis

_ADMONITIONS = "NOTE|TIP|IMPORTANT|WARNING|CAUTION"
_ASCIIDOC_STYLE = re.compile(r"\[([\w#.%-]*+(?:[,=][^\[\]]*)?)\]")
_ASCIIDOC_TITLE = re.compile(r"\.[^\s.]")
_ASCIIDOC_FENCE = re.compile(r"([-.=_*+/])\1{3,}|\|={3,}")
_ASCIIDOC_DIRECTIVE = re.compile(r"(include|ifn?def|ifeval|endif|video|audio)::.*\]|:[\w-]+!?:.*")
_ORG_BLOCK = re.compile(r"#\+begin_(\w+) *(\S*)", re.IGNORECASE)


def _until(closer: str, lines: Iterator[str]) -> list[str]:
    return list(takewhile(lambda line: line.strip().lower() != closer.lower(), lines))


def _creole_block(line: str, lines: Iterator[str], reader: Reader) -> str | None:
    return reader.draft.code("\n".join(_until("}}}", lines))) if line.strip() == "{{{" else None


def _asciidoc_block(line: str, lines: Iterator[str], reader: Reader) -> str | None:
    line = line.rstrip()
    if style := _ASCIIDOC_STYLE.fullmatch(line):
        return _asciidoc_styled(style[1], lines, reader)
    if _ASCIIDOC_FENCE.fullmatch(line):
        return _asciidoc_fenced(line, "", _until(line, lines), reader)
    if note := re.match(rf"({_ADMONITIONS}): (.*)", line):
        text = reader.inline("\n".join([note[2], *_until("", lines)]))
        return f'<blockquote data-callout="{note[1]}"><p>{text}</p></blockquote>'
    if line == "+" or line.startswith(("//", ":toc", "toc::")):
        return ""
    if directive := _ASCIIDOC_DIRECTIVE.fullmatch(line):
        return f"<p>{reader.draft.placeholder(directive[1] or 'attribute', line)}</p>"
    if _ASCIIDOC_TITLE.match(line):
        return f"<p><b>{reader.inline(line[1:])}</b></p>"
    if re.match(r"\s+(?![*.-]+ |\d+\. )\S", line):
        return reader.draft.code(textwrap.dedent("\n".join([line, *_until("", lines)])))
    return None


def _asciidoc_styled(style: str, lines: Iterator[str], reader: Reader) -> str:
    line, title = next(lines, "").rstrip(), ""
    while (more := _ASCIIDOC_STYLE.fullmatch(line)) or _ASCIIDOC_TITLE.match(line):
        style = more[1] if more else style
        title += "" if more else f"<p><b>{reader.inline(line[1:])}</b></p>"
        line = next(lines, "").rstrip()
    if _ASCIIDOC_FENCE.fullmatch(line):
        return title + _asciidoc_fenced(line, style, _until(line, lines), reader)
    fence = "----" if re.match("source|listing|literal|,", style) else "===="
    return title + _asciidoc_fenced(fence, style, [line, *_until("", lines)], reader)


def _asciidoc_fenced(fence: str, style: str, content: list[str], reader: Reader) -> str:
    if fence[0] in "-.+":
        return reader.draft.code("\n".join(content), [*style.split(","), ""][1].strip())
    if fence[0] == "|":
        return _asciidoc_table(style, content, reader)
    inside = "" if fence[0] == "/" else reader.html(content)
    if re.fullmatch(_ADMONITIONS, style):
        return f'<blockquote data-callout="{style}">{inside}</blockquote>'
    return f"<blockquote>{inside}</blockquote>" if fence[0] in "_*" else inside


def _asciidoc_table(style: str, lines: list[str], reader: Reader) -> str:
    """Cells flow into rows, whose width the first line or `cols` gives."""
    text = "\n".join(lines).strip()
    before, *cells = re.split(r"(?<!\\)\|", text)
    width = len(re.findall(r"(?<!\\)\|", text.partition("\n")[0]))
    if columns := re.search(r'cols="([^"]+)"|cols=(\d{1,3})', style):
        counts = (re.match(r"\s*(\d{1,3})\*", spec) for spec in (columns[1] or "").split(","))
        width = int(columns[2] or sum(int(count[1]) if count else 1 for count in counts))
    has_header = "header" in style or text.split("\n")[1:2] == [""]
    tagged = [
        ("th" if has_header and index < width else "td", reader.inline(cell.replace("\\|", "|")))
        for index, cell in enumerate(cells)
    ]
    rows = [tagged[start : start + (width or 1)] for start in range(0, len(tagged), width or 1)]
    return f"<p>{reader.inline(before)}</p>{reader.table(rows)}"


def _org_block(line: str, lines: Iterator[str], reader: Reader) -> str | None:
    line = line.strip()
    if block := _ORG_BLOCK.match(line):
        content, kind = _until(f"#+end_{block[1]}", lines), block[1].lower()
        if kind in ("quote", "center", "verse"):
            return f"<blockquote>{reader.html(content)}</blockquote>"
        return reader.draft.code(textwrap.dedent("\n".join(content)), block[2])
    if keyword := re.match(r"#\+(\w+): *(.*)", line):
        if keyword[1].lower() == "title":
            return f"<h1>{reader.inline(keyword[2])}</h1>"
        return f"<p>{reader.draft.placeholder('keyword', line)}</p>"
    if line.startswith(": "):
        return reader.draft.code(line[2:])
    return "" if line.startswith("# ") else None


def _verbatim(sign: str) -> str:
    return rf"(?<![^\s(\"'|]){sign}(?P<code>[^\s{sign}][^{sign}\n]*+)(?<!\s){sign}(?!\w)"


CREOLE = Dialect(
    heading=re.compile(r"\s*(?P<level>=++)\s*+(?P<text>.*[^=\s])"),
    item=re.compile(r"\s*(?P<depth>[*#]*(?:\*|(?P<number>#)))(?P<text>.*)"),
    block=_creole_block,
    spans=(
        r"\{\{\{(?P<code>(?>[^{}]|\{(?!\{\{)|\}(?!\}\}(?!\})))++)\}\}\}",
        r"~(?P<literal>\w+://\S+|[^\s\w\x01])",
        r"\{\{(?P<image>[^{}|]++)(?:\|(?P<label>[^{}]*+))?\}\}",
        r"(?P<newline>\\\\)",
    ),
    emphasis=Emphasis({"**": "b", "//": "i"}),
    header_sign="=",
)
ASCIIDOC = Dialect(
    heading=re.compile(r"(?P<level>=++|#++) ++(?P<text>.*[^=\s])"),
    item=re.compile(r"\s*(?P<depth>\*+|-|(?P<number>\.+|\d+\.)) +(?P<text>.*)"),
    block=_asciidoc_block,
    spans=(
        r"`\+?(?P<code>[^`\n]+?)\+?`",
        r"\bimage::?(?P<image>[^\s\[\]]{1,500}+)\[(?P<label>[^\[\]]*+)\]",
        r"\b(?:link:|xref:|(?=https?://|mailto:))"
        r"(?P<address>[^\s\[\]]{1,1000}+)\[(?P<label>[^\[\]]*+)\]",
        r"(?P<newline> \+(?:\n|$))",
    ),
    emphasis=Emphasis({"**": "b", "*": "b", "__": "i", "_": "i"}),
)
ORG = Dialect(
    heading=re.compile(r"(?P<level>\*++) +(?P<text>.*)"),
    item=re.compile(r"(?P<depth>\s*)(?:[-+*]|(?P<number>\d+[.)])) +(?P<text>.*)"),
    block=_org_block,
    spans=(
        _verbatim("="),
        _verbatim("~"),
        r"\[\[(?:file:)?(?P<address>[^\[\]]++)\](?:\[(?P<label>[^\[\]]++)\])?\]",
        r"(?m)(?P<newline>\\\\$)",
    ),
    emphasis=Emphasis({"*": "b", "/": "i", "_": "u", "+": "del"}),
)
