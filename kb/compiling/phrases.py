"""Titles, descriptions and globs as Markdown that stays on its line and loads nothing."""

import re

from kb.markup.fences import inline_code
from kb.markup.plain import escape_markdown

# Claude Code and Gemini CLI replace "@path" with that file.
FILE_IMPORT = re.compile(r"(?<![^\W_])(?<!/)@(?=\S)")

_CODE_SPAN = re.compile(r"(?<!`)(`[^`]+`)(?!`)")
_LONGEST_SUMMARY = 240


def phrase(text: str) -> str:
    """Code spans stay, and everything else is shown as it was typed."""
    pieces = _CODE_SPAN.split(" ".join(text.split()))
    pieces[::2] = [_escaped(piece, opens=not at) for at, piece in enumerate(pieces[::2])]
    return "".join(pieces)


def summary(text: str) -> str:
    return phrase(shortened(text, _LONGEST_SUMMARY))


def shortened(text: str, longest: int) -> str:
    return text[:longest].rsplit(" ", 1)[0].rstrip(",;:") + "…" if len(text) > longest else text


def code(text: str) -> str:
    return inline_code(" ".join(text.splitlines()))


def heading(level: int, title: str) -> str:
    # A heading drops the hashes that it ends with.
    return "#" * level + " " + re.sub(r"(?<= )#+$", r"\\\g<0>", label(title))


def label(text: str) -> str:
    """A phrase that does not open its line, and so needs fewer escapes."""
    return phrase(f"x {text}")[2:]


def link(text: str, address: str) -> str:
    return f"[{label(text)}]({address})"


def words(text: str) -> str:
    """The form in which a title and a heading are compared."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _escaped(text: str, *, opens: bool) -> str:
    # The padding keeps the spaces around a code span, which escaping would trim.
    padding = "" if opens else ","
    escaped = escape_markdown(f"{padding}{text},")[len(padding) : -1]
    return FILE_IMPORT.sub(r"\\@", escaped).replace("\\<!--", "&lt;!--")
