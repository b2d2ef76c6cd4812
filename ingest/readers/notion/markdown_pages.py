"""Notion's Markdown, changed only where Lorewell would read it otherwise."""

import re
from collections.abc import Callable, Iterator

from ingest.readers.html.inline import destination
from ingest.readers.writing import callout, code_block, indented
from kb.errors import InvalidInput

MAX_NESTED_CALLOUTS = 30
_INDENT = 4
_FENCE = re.compile(r"(`{3,})[^`]*$")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?: |$)")
_OTHER_BLOCK = re.compile(r"[#>|<]|---$")
_ICON = re.compile(r"\A<img [^<>]*/>\s*")
# Code is passed over. An address may hold brackets, unbalanced where a title was cut short.
_INLINE = re.compile(
    r"(?<!`)(`+)(?!`).{1,2000}?(?<!`)\1(?!`)"
    r"|\]\((?P<address>(?:(?!\]\()\S){0,2000}?[0-9a-f]{32}(?:_all)?\.(?:md|csv)"
    r"|(?>[^\s()]|\([^\s()]{0,200}\)){1,2000}+)\)"
    r"|(?P<brackets>\[(?=\[[^\[\]]{1,1200}\]\](?!\()))"
)


def split_title(text: str) -> tuple[str, str]:
    first, _, rest = text.lstrip("\n").partition("\n")
    if first.rstrip() != "#" and not first.startswith("# "):
        return "", text
    return " ".join(first[1:].split()), rest.lstrip("\n")


def convert_markdown(text: str, address_of: Callable[[str], str], depth: int = 0) -> str:
    if depth > MAX_NESTED_CALLOUTS:
        raise InvalidInput(f"The page nests callouts more than {MAX_NESTED_CALLOUTS} deep.")
    lines = iter(text.split("\n"))
    written: list[str] = []
    # For each level of indentation, whether it hangs from a list item.
    under_item: list[bool] = []
    is_in_text = False
    for line in lines:
        content = line.lstrip(" ")
        if not content.strip():
            written.append("")
            is_in_text = False
            continue
        margin, is_item = len(line) - len(content), bool(_ITEM.match(content))
        # Notion indents what is under a paragraph too, which Markdown would read as code.
        indent = " " * _INDENT * sum(under_item[: margin // _INDENT])
        if is_item or not is_in_text:
            under_item[margin // _INDENT :] = [is_item]
        block = _block(content, _dedented(lines, margin), address_of, depth)
        is_text = block is None and not _OTHER_BLOCK.match(content)
        if is_in_text and is_text and not is_item:
            # A line break within a block is written as a plain line end.
            written[-1] = f"{written[-1].rstrip()}  "
        written.append(
            indented(_inline(content, address_of) if block is None else block, indent, indent)
        )
        is_in_text = is_text
    return f"{body}\n" if (body := "\n".join(written).strip("\n")) else ""


def _dedented(lines: Iterator[str], margin: int) -> Iterator[str]:
    return (line[min(margin, len(line) - len(line.lstrip(" "))) :] for line in lines)


def _block(
    first: str, following: Iterator[str], address_of: Callable[[str], str], depth: int
) -> str | None:
    """Takes the rest of its lines from `following`."""
    if fence := _FENCE.match(first):
        language = first[len(fence[1]) :].strip().replace("plain text", "").replace(" ", "-")
        return code_block(_until(fence[1], following), language)
    if first.strip() == "$$":
        return code_block(_until("$$", following), "latex")
    if first.strip() == "<aside>":
        inside = _ICON.sub("", _until("</aside>", following, opener="<aside>").strip("\n"))
        icon, _, rest = inside.partition("\n")
        is_icon = len(icon) < 10 and not any(c.isalnum() or c.isascii() for c in icon.strip())
        body = convert_markdown(rest if is_icon else inside, address_of, depth + 1)
        return callout("note", icon.strip() if is_icon else "", body.rstrip("\n"))
    if first.startswith("| ") and not first.rstrip().endswith("|"):
        return _inline(_whole_row(first, following), address_of)
    return None


def _until(closer: str, lines: Iterator[str], opener: str | None = None) -> str:
    inside, depth = [], 1
    for line in lines:
        depth += (line.rstrip() == opener) - (line.rstrip() == closer)
        if not depth:
            break
        inside.append(line)
    return "\n".join(inside)


def _whole_row(first: str, following: Iterator[str]) -> str:
    """A cell's line breaks are written as they are, and would end the table."""
    parts = [first]
    for line in following:
        parts.append(line)
        if line.rstrip().endswith("|"):
            return "<br>".join(filter(None, map(str.strip, parts)))
    return "\n".join(parts)


def _inline(line: str, address_of: Callable[[str], str]) -> str:
    def rewritten(found: re.Match[str]) -> str:
        if found["address"]:
            return f"]({destination(address_of(found['address']))})"
        return "\\[" if found["brackets"] else found[0]

    return _INLINE.sub(rewritten, line)
