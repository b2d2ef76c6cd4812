"""Blocks that were never closed, and so would take in whatever is written after them."""

import re

from markdown_it.token import Token

_RAW_ELEMENT = re.compile(r"<(script|pre|style|textarea)(?![^\s>])", re.IGNORECASE)
_RAW_ELEMENT_END = re.compile(r"</(?:script|pre|style|textarea)>", re.IGNORECASE)
_DECLARATIONS = {r"<\?": "?>", r"<!\[CDATA\[": "]]>", r"<![A-Za-z]": ">"}


def missing_closer(token: Token) -> str:
    """What would close a fence or an HTML block. The parsed text must end with a line end."""
    if token.type == "fence" and token.map:
        lines_after_opener = token.map[1] - token.map[0] - 1
        return token.markup if token.content.count("\n") == lines_after_opener else ""
    return _missing_html_closer(token.content.lstrip()) if token.type == "html_block" else ""


def _missing_html_closer(markup: str) -> str:
    comment = markup.rfind("<!--")
    closer = "-->" if comment >= 0 and "-->" not in markup[comment + 2 :] else ""
    if (element := _RAW_ELEMENT.match(markup)) and not _RAW_ELEMENT_END.search(markup):
        return f"{closer}</{element[1]}>"
    for opening, closing in _DECLARATIONS.items():
        if re.match(opening, markup) and closing not in markup:
            return closer + closing
    return closer
