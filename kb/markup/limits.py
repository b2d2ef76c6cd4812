"""Bounds on the parser's work, so that no body can hold a process for minutes."""

import re
from collections import Counter

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote.index import footnote_ref

from kb.markup.sanitise import KNOWN_TAGS

# A quotation takes one level and a list two.
DEEPEST_BLOCK = 32
DEEPEST_HTML = 500
_HTML_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*)(?=[\s/>])")
# These hold nothing, or end where the next of their kind begins.
_NESTING_TAGS = KNOWN_TAGS - {"br", "col", "hr", "img", "source", "li", "p", "td", "th", "tr"}
_FOOTNOTE_MARKER = re.compile(r"\[\^[^\] \n]{1,200}\]")


class TooIntricate(Exception):
    pass


class Budget:
    """Counts steps, not seconds, so that a body reads the same on every machine."""

    def __init__(self, body: str) -> None:
        self._left = 100_000 + len(body) // 2
        self._tokens = 0

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise TooIntricate

    def spend_on_tokens(self, total: int) -> None:
        self.spend(total - self._tokens)
        self._tokens = total


def limits_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("table", "limit_blocks", _limit_blocks)
    parser.inline.ruler.before("text", "limit_inline", _limit_inline)
    parser.inline.ruler.at("footnote_ref", _short_footnote_ref)
    parser.core.ruler.after("inline", "limit_html", _limit_html)


def _limit_blocks(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if budget := state.env.get("budget"):
        budget.spend_on_tokens(len(state.tokens))
    # At its own nesting limit, the library would drop the rest of the page.
    return state.level >= DEEPEST_BLOCK and paragraph(state, start, end, silent)


def _limit_inline(state: StateInline, silent: bool) -> bool:
    if budget := state.env.get("budget"):
        # At a bracket the library may look ahead through as many others as it allows to nest.
        budget.spend(4 if state.src[state.pos] == "[" else 1)
    return False


def _limit_html(state: StateCore) -> None:
    """The sanitiser's time grows with the square of the number of tags left open."""
    if "budget" not in state.env:
        return
    tokens = (token for block in state.tokens for token in block.children or [block])
    markup = " ".join(token.content for token in tokens if token.type.startswith("html_"))
    unclosed: Counter[str] = Counter()
    for closes, written in _HTML_TAG.findall(markup):
        if (name := written.lower()) in _NESTING_TAGS:
            unclosed[name] = max(0, unclosed[name] + (-1 if closes else 1))
            if unclosed[name] > DEEPEST_HTML:
                raise TooIntricate


def _short_footnote_ref(state: StateInline, silent: bool) -> bool:
    # The library would search the whole paragraph for the end of each `[^`.
    return bool(_FOOTNOTE_MARKER.match(state.src, state.pos)) and footnote_ref(state, silent)
