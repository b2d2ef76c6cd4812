"""From words selected on a screen to a footnote whose quotation is in the source."""

import html
import re

from kb.markup.quotes import find_quote
from kb.markup.references import find_references

# Markup with letters or digits in it, which a reader does not see.
_UNSEEN = re.compile(
    r"\[\^[^\]\s]{1,50}\]"
    r"|\[\[[^\[\]|\n]{1,600}\|"
    r"|!\[[^\[\]\n]{0,500}\]\([^()\n]{0,2000}\)"
    r"|\]\((?>[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)|(?<=\])\[[^\[\]\n]{1,100}\]"
    r"|</?[A-Za-z][A-Za-z0-9]*(?: [^<>\n]{0,500})?>|<!--[^<>]{0,2000}-->"
    r"|^[> \t]{0,40}(?:\d{1,9}[.)] |[-*+] \[[xX]\] |\[![A-Za-z-]{1,30}\]|(?:```|~~~)[^\n]*)",
    re.MULTILINE,
)
_CHARACTER = re.compile(r"&#?\w{1,30};|[^\W_]")
_QUOTATION_MARKER = re.compile(r"(?<=\n)[ \t]{0,8}>[> \t]*")


def footnote_for(link: str, source: str, selected: str) -> str | None:
    """The definition that follows `[^1]: `, checked as saving will check it."""
    for quote in (selected, _as_written(source, selected)):
        definition = f'{link} "{" ".join(quote.split())}"'
        claims = find_references(f"Claim.[^1]\n\n[^1]: {definition}").claims
        if claims and find_quote(source, claims[0].quote):
            return definition
    return None


def _as_written(source: str, selected: str) -> str:
    """The source's own characters, where the selection crosses list items, cells or tags."""
    wanted = "".join(filter(str.isalnum, selected))
    masked = _UNSEEN.sub(lambda match: " " * len(match[0]), source)
    letters, spans = [], []
    for match in _CHARACTER.finditer(masked):
        for letter in filter(str.isalnum, html.unescape(match[0])):
            letters.append(letter)
            spans.append(match.span())
    start = "".join(letters).find(wanted)
    if not wanted or start < 0:
        return ""
    return _QUOTATION_MARKER.sub("", source[spans[start][0] : spans[start + len(wanted) - 1][1]])
