"""Preformatted text to a fenced block, with the language that its highlighter was told."""

import re
from collections.abc import Iterator

from bs4 import Tag

from ingest.readers.html.tree import attribute, shown_children
from ingest.readers.writing import code_block

_LANGUAGE_ATTRIBUTES = ("data-language", "data-lang", "data-code-language")
_IN_CLASS = re.compile(
    r"(?:^|[\s;])(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+|code-)"
    r"(?!content|block|container|wrap|line|toolbar|sourceCode)([\w+#.-]+)"
)
_NO_LANGUAGE = frozenset({"none", "default", "plain", "plaintext", "text", "plain-text", "rouge"})
_LINES = frozenset({"div", "p", "li", "tr"})
_LINE_NUMBERS = re.compile(r"\b(?:linenos?|lnt?|line-number|react-syntax-highlighter-line-number)$")


def preformatted(pre: Tag) -> str:
    code = "".join(_pieces(pre)).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    code = re.sub(r"\A(?:[ \t]*\n)+", "", code).rstrip()
    return code_block(code, _language(pre)) if code else ""


def _pieces(tag: Tag) -> Iterator[str]:
    for child in shown_children(tag):
        if not isinstance(child, Tag):
            yield str(child)
        elif child.name == "br":
            yield "\n"
        elif child.name not in ("script", "style", "button") and not _is_line_number(child):
            text = "".join(_pieces(child))
            # Two <code> elements in a row are two listings.
            is_line = (
                child.name in _LINES
                or child.name == getattr(child.next_sibling, "name", "") == "code"
            )
            is_ended = text.endswith("\n") or str(child.next_sibling or "")[:1] == "\n"
            yield f"{text}\n" if is_line and not is_ended else text


def _is_line_number(tag: Tag) -> bool:
    return bool(_LINE_NUMBERS.search(attribute(tag, "class"))) and tag.get_text().strip().isdigit()


def _language(pre: Tag) -> str:
    wrappers = [pre.parent, pre.parent.parent] if pre.parent else []
    for tag in [pre, pre.find("code"), *wrappers]:
        hints = f"{attribute(tag, 'class')} {attribute(tag, 'data-syntaxhighlighter-params')}"
        found = _IN_CLASS.search(hints)
        names = [*(attribute(tag, name) for name in _LANGUAGE_ATTRIBUTES), found and found[1]]
        if name := next(filter(None, names), ""):
            language = re.sub(r"[^\w+#.-]+", "-", name.strip().lower())
            return "" if language in _NO_LANGUAGE else language
    return ""
