"""One reader for the markups that are a few patterns of line each: Creole, AsciiDoc and Org.

What a dialect has no pattern for stays on the page as text.
"""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from ingest.readers.wikimarkup.addresses import is_image, split_trailing_punctuation
from ingest.readers.wikimarkup.draft import Draft
from ingest.readers.wikimarkup.emphasis import Emphasis
from ingest.readers.wikimarkup.lists import indented_lists

_RULE = re.compile(r"\s*(?:-{4,}|'''+)\s*$")
_BARE = r"(?P<bare>\b(?:https?|ftp)://[^\s<>\[\]|\"]++)"


@dataclass(frozen=True, kw_only=True)
class Dialect:
    # Groups: `level`, `text`.
    heading: re.Pattern[str]
    # Groups: `depth` (the longer, the deeper), `text`, and `number` if the item has one.
    item: re.Pattern[str]
    # The line that opens a block, and the HTML for what follows, up to the line that closes it.
    block: Callable[[str, Iterator[str], "Reader"], str | None]
    # Any of the groups `code`, `literal`, `newline`, `image`, or `address` with a `label`.
    spans: tuple[str, ...]
    emphasis: Emphasis
    # Opens a cell in the first row of a table; "" where a rule under that row makes it a header.
    header_sign: str = ""


def convert_lines(text: str, dialect: Dialect, draft: Draft) -> str:
    return draft.markdown(Reader(dialect, draft).html(text.split("\n")))


class Reader:
    def __init__(self, dialect: Dialect, draft: Draft) -> None:
        self.dialect = dialect
        self.draft = draft
        self._spans = [re.compile(span) for span in (*dialect.spans, _BARE)]

    def html(self, lines: list[str]) -> str:
        parts = []
        for kind, grouped in groupby(self._classified(iter(lines)), lambda line: line[0]):
            texts = [text for _, text in grouped]
            if kind == "item":
                parts.append(indented_lists(map(self._item, texts)))
            elif kind == "row":
                parts.append(self._bar_table(texts))
            elif kind == "text":
                parts.append("<p>" + self.inline("\n".join(texts)) + "</p>")
            else:
                parts += texts
        return "".join(parts)

    def inline(self, text: str) -> str:
        return self.dialect.emphasis.html(self._held(text))

    def table(self, rows: list[list[tuple[str, str]]]) -> str:
        """From each cell's tag and HTML."""
        cells = ("".join(f"<{tag}>{content}</{tag}>" for tag, content in row) for row in rows)
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"

    def _classified(self, lines: Iterator[str]) -> list[tuple[str, str]]:
        found: list[tuple[str, str]] = []
        for line in lines:
            if (block := self.dialect.block(line, lines, self)) is not None:
                found.append(("html", block))
            elif heading := self.dialect.heading.match(line):
                level = min(len(heading["level"]), 6)
                found.append(("html", f"<h{level}>{self.inline(heading['text'])}</h{level}>"))
            elif not line.strip() or _RULE.match(line):
                found.append(("html", "<hr>" if line.strip() else ""))
            elif self._is_item(line, after=found[-1][0] if found else ""):
                found.append(("item", line))
            elif line.lstrip().startswith("|"):
                found.append(("row", line.strip()))
            elif found and found[-1][0] == "item":
                found[-1] = ("item", f"{found[-1][1]} {line}")
            else:
                found.append(("text", line))
        return found

    def _is_item(self, line: str, *, after: str) -> bool:
        # Outside a list, two stars open bold text.
        is_bold = after != "item" and re.match(r"\s*\*\*[^\s*]", line)
        return not is_bold and bool(self.dialect.item.match(line))

    def _item(self, line: str) -> tuple[int, str, str]:
        item = self.dialect.item.match(line)
        assert item
        task = re.match(r"\[([ xX*])\] ", item["text"])
        box = f'<input type="checkbox"{" checked" * (task[1] != " ")}>' if task else ""
        content = box + self.inline(item["text"][4 * bool(task) :])
        return len(item["depth"]), "#" if item["number"] else "*", content

    def _bar_table(self, lines: list[str]) -> str:
        sign, rows = self.dialect.header_sign, []
        for number, line in enumerate(lines):
            if re.fullmatch(r"\|-[-+|]*", line):
                continue
            is_ruled = number == 0 and "".join(lines[1:2]).startswith("|-")
            cells = self._held(line[1:].removesuffix("|")).split("|")
            rows.append(
                [
                    (
                        "th" if is_ruled or (sign and cell.startswith(sign)) else "td",
                        self.dialect.emphasis.html(cell.removeprefix(sign)),
                    )
                    for cell in cells
                ]
            )
        return self.table(rows)

    def _held(self, text: str) -> str:
        for span in self._spans:
            text = span.sub(self._span, text)
        return html.escape(text, quote=False)

    def _span(self, found: re.Match[str]) -> str:
        draft, groups = self.draft, {k: v for k, v in found.groupdict().items() if v is not None}
        if "code" in groups:
            return draft.inline(f"<code>{html.escape(groups['code'])}</code>")
        if "literal" in groups:
            return draft.text(groups["literal"])
        if "newline" in groups:
            return draft.inline("<br>")
        if "bare" in groups:
            url, rest = split_trailing_punctuation(found[0])
            return draft.external(url) + rest
        address, label = groups.get("image") or groups["address"], groups.get("label", "")
        if "image" in groups or (is_image(address) and not label):
            return draft.image(address, label.partition(",")[0] or address.rpartition("/")[2])
        label = self.dialect.emphasis.html(html.escape(label or address, quote=False))
        return draft.external(address, label)
