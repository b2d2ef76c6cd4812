"""Wikitext's lines as HTML: headings, lists, paragraphs, and the quotes that make bold and italic.

Links and tags are already held by the draft, so that their bars and colons mean nothing here.
"""

import re
from itertools import groupby

from ingest.readers.mediawiki.tables import TABLE_START, table_html
from ingest.readers.wikimarkup.draft import BLOCK, Draft
from ingest.readers.wikimarkup.lists import nested_lists

MAX_TABLE_DEPTH = 10
_QUOTES = re.compile("(''+)")
# As in f''(x). They could close emphasis, but nobody opens it so.
_PRIMES = re.compile(r"(?<=\w)''++(?!\w)")


def blocks_html(text: str, draft: Draft, depth: int = 0) -> str:
    lines = text.split("\n")
    html: list[str] = []
    start = number = 0
    while number < len(lines):
        if depth < MAX_TABLE_DEPTH and TABLE_START.match(lines[number]):
            html.append(_lines_html(lines[start:number], draft))
            table, start = table_html(lines, number, lambda c: blocks_html(c, draft, depth + 1))
            html.append(table)
            number = start
        else:
            number += 1
    return "".join([*html, _lines_html(lines[start:], draft)])


def emphasised(line: str) -> str:
    if "''" not in line or "''" not in _PRIMES.sub("", line):
        return line
    pieces = _QUOTES.split(line)
    _settle_apostrophes(pieces)
    html, opened = [pieces[0]], ""
    for quotes, text in zip(pieces[1::2], pieces[2::2], strict=True):
        toggled = {2: "i", 3: "b", 5: "ib"}[len(quotes)]
        staying = "".join(tag for tag in opened if tag not in toggled)
        wanted = staying + "".join(tag for tag in toggled if tag not in opened)
        shared = len(staying) if opened.startswith(staying) else 0
        html += [f"</{tag}>" for tag in reversed(opened[shared:])]
        html += [*(f"<{tag}>" for tag in wanted[shared:]), text]
        opened = wanted
    return "".join([*html, *(f"</{tag}>" for tag in reversed(opened))])


def _settle_apostrophes(pieces: list[str]) -> None:
    """Moves the quotes that MediaWiki reads as apostrophes into the text before them."""
    runs = range(1, len(pieces), 2)
    for index in runs:
        spare = 1 if len(pieces[index]) == 4 else max(0, len(pieces[index]) - 5)
        pieces[index - 1] += "'" * spare
        pieces[index] = pieces[index][spare:]
    lengths = [len(pieces[index]) for index in runs]
    bold = [index for index in runs if len(pieces[index]) == 3]
    if bold and (len(lengths) - lengths.count(3)) % 2 and (len(lengths) - lengths.count(2)) % 2:
        # As in l'''amour'': best after a word of one letter, and worst after a space.
        index = min(bold, key=lambda i: (pieces[i - 1][-1:] == " ", pieces[i - 1][-2:-1] != " "))
        pieces[index - 1] += "'"
        pieces[index] = "''"


def _kind(line: str) -> str:
    if line.startswith(tuple("*#:;")):
        return "list"
    if line.startswith("----") or _heading_level(line):
        return "single"
    if BLOCK in line:
        return "html"
    if line.startswith(" "):
        return "pre"
    return "paragraph" if line.strip() else "blank"


def _lines_html(lines: list[str], draft: Draft) -> str:
    html: list[str] = []
    for kind, grouped in groupby(lines, _kind):
        if kind == "list":
            html.append(nested_lists(item for line in grouped for item in _items(line)))
        elif kind == "single":
            html += map(_heading_or_rule, grouped)
        elif kind == "pre":
            code = "\n".join(_code_line(line[1:]) for line in grouped)
            html.append(draft.preformatted(code) if code.strip() else "")
        elif kind != "blank":
            text = "\n".join(map(emphasised, grouped))
            html.append(f"{text}\n" if kind == "html" else f"<p>{text}</p>")
    return "".join(html)


def _code_line(line: str) -> str:
    """Quotes that nothing closes are a prime or an empty string, not emphasis."""
    return line if len(_QUOTES.findall(line)) % 2 else emphasised(line)


def _heading_level(line: str) -> int:
    if not line.startswith("="):
        return 0
    line = line.rstrip()
    opening, closing = len(line) - len(line.lstrip("=")), len(line) - len(line.rstrip("="))
    return min(opening, closing, 6, (len(line) - 1) // 2)


def _heading_or_rule(line: str) -> str:
    if level := _heading_level(line):
        return f"<h{level}>{emphasised(line.rstrip()[level:-level])}</h{level}>"
    return f"<hr><p>{emphasised(line.lstrip('-'))}</p>"


def _items(line: str) -> list[tuple[str, str]]:
    text = line.lstrip("*#:;")
    marks = line[: len(line) - len(text)]
    indents = marks.replace(";", ":")
    if not marks.endswith(";"):
        return [(indents, emphasised(text))]
    term, *definition = _term_and_definition(emphasised(text))
    return [(indents[:-1], f"<p><b>{term}</b></p>"), *((indents, part) for part in definition)]


def _term_and_definition(line: str) -> list[str]:
    """The first colon outside bold and italic parts them."""
    depth = 0
    for mark in re.finditer("</?[bi]>|:", line):
        if mark[0] != ":":
            depth += -1 if "/" in mark[0] else 1
        elif not depth:
            return [line[: mark.start()], line[mark.end() :]]
    return [line]
