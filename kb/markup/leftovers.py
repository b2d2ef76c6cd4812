"""Text that GitHub's dialect discards and ours shows: spare footnotes and spare table cells."""

from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine, table
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from kb.markup.wikilinks import WIKILINK


def leftovers_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.at("table", _whole_table, {"alt": ["paragraph", "reference"]})
    parser.core.ruler.after("block", "repeated_footnotes", _show_repeated_footnotes)
    parser.core.ruler.before("footnote_tail", "unused_footnotes", _show_unused_footnotes)


def _whole_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    first = len(state.tokens)
    if not table(state, start, end, silent):
        return False
    cells: list[Token] = []
    for token in state.tokens[first:]:
        if token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            if cells[0].map and cells[0].map[0] != start:
                _refill_row(cells, getLine(state, cells[0].map[0]))
            cells = []
    return True


def _refill_row(cells: list[Token], line: str) -> None:
    """The bar in `[[Title|label]]` ends no cell, and spare cells join the last one."""
    line = WIKILINK.sub(lambda link: link[0].replace("\\|", "|").replace("|", "\\|"), line.strip())
    texts = escapedSplit(line.removeprefix("|"))
    if not texts[-1]:
        texts.pop()
    last = len(cells) - 1
    texts[last:] = ["|".join(texts[last:])]
    for index, cell in enumerate(cells):
        cell.content = texts[index].strip() if index < len(texts) else ""


def _show_repeated_footnotes(state: StateCore) -> None:
    seen: set[str] = set()

    def is_spare(label: str, is_nested: bool) -> bool:
        is_repeat = label in seen
        seen.add(label)
        return is_repeat or is_nested

    _leave_in_place(state, is_spare)


def _show_unused_footnotes(state: StateCore) -> None:
    _leave_in_place(state, lambda label, _: state.env["footnotes"]["refs"][f":{label}"] < 0)


def _leave_in_place(state: StateCore, is_spare: Callable[[str, bool], bool]) -> None:
    """Turn some footnotes into ordinary blocks, each under its marker."""
    tokens: list[Token] = []
    open_ones: list[bool] = []
    for token in state.tokens:
        if token.type == "footnote_reference_open":
            open_ones.append(is_spare(token.meta["label"], bool(open_ones)))
            tokens += _marker_of(token) if open_ones[-1] else [token]
        elif token.type != "footnote_reference_close" or not open_ones.pop():
            tokens.append(token)
    state.tokens = tokens


def _marker_of(footnote: Token) -> list[Token]:
    text = f"[^{footnote.meta['label']}]: {footnote.meta.get('citing_text', '')}".strip()
    # With no content of its own, inline parsing leaves these children as they are.
    inline = Token("inline", "", 0, map=footnote.map, children=[Token("text", "", 0, content=text)])
    return [
        Token("paragraph_open", "p", 1, map=footnote.map, block=True),
        inline,
        Token("paragraph_close", "p", -1, block=True),
    ]
