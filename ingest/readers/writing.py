"""Small pieces of Markdown, written so that they read back as what they were given."""

import re
from urllib.parse import quote

from kb.markup.fences import longest_ticks

_INLINE_MARKUP = re.compile(r"[\\`*\[\]]|<(?=\S)|&(?=#?\w+;)|~(?=~)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_MARKUP = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#+-]+(?:\s|$)|>|=+$))")


def escaped(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def as_paragraph(line: str) -> str:
    """Keeps a line that starts like a heading, list or quotation from becoming one."""
    return _BLOCK_MARKUP.sub(r"\g<0>\\", line.strip())


def code_span(text: str) -> str:
    text = text.replace("\n", " ")
    ticks = "`" * (longest_ticks(text) + 1)
    space = " " * (text.startswith("`") or text.endswith("`"))
    return f"{ticks}{space}{text}{space}{ticks}" if text else ""


def code_block(code: str, language: str = "") -> str:
    fence = "`" * max(3, longest_ticks(code) + 1)
    return "\n".join([fence + language.replace("`", ""), code.strip("\n"), fence])


def link(label: str, address: str) -> str:
    """`label` is Markdown already, and `address` is a URL."""
    safe = quote(address, safe="%/:?#@!$&'*+,;=~")
    return f"[{label}]({safe})"


def indented(text: str, first: str, rest: str) -> str:
    lines = text.split("\n")
    return "\n".join(
        (rest if index else first) + line if line else (rest if index else first).rstrip()
        for index, line in enumerate(lines)
    )


def quoted(text: str) -> str:
    return indented(text, "> ", "> ")


def callout(tone: str, title: str, body: str) -> str:
    return quoted(f"[!{tone}] {title}".rstrip() + (f"\n\n{body}" if body.strip() else ""))


def comment(text: str) -> str:
    """Still in the page's source, and still not shown."""
    return f"<!-- {re.sub('-(?=-)', '- ', text.strip())} -->"


def pipe_table(header: list[str], rows: list[list[str]]) -> str:
    cells = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in cells
    )
