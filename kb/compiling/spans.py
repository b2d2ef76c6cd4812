"""Where links and other inline syntax stand in a text. The parser's tokens do not say."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from kb.compiling.source import Source, lines_of
from kb.markup.parser import new_parser

_TOKEN_TYPES = {
    "link": "link_open",
    "image": "image",
    "wikilink": "wikilink",
    "footnote_ref": "footnote_ref",
    "html_inline": "html_inline",
}


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    # None for an "@", "<" or "]" that is only text.
    token: Token | None = None
    # The bracket that closes a link's label.
    label_end: int = 0
    opens_line: bool = False


def inline_spans(source: Source) -> Iterator[list[Span]]:
    """Those of each paragraph, heading or cell. Code has none."""
    cell_end = 0
    for index, token in enumerate(source.tokens):
        if token.type != "inline" or not token.content:
            continue
        if source.tokens[index - 1].type in ("th_open", "td_open"):
            places = _places_in_row(source, token, after=cell_end)
            cell_end = places[-1]
        else:
            places = _places_in_lines(source, token)
        yield [
            Span(
                places[span.start],
                places[span.end - 1] + 1,
                span.token,
                places[span.label_end],
                opens_line=_opens_line(token.content, span.start),
            )
            for span in _spans_in(token.content, source.environment)
        ]


def _spans_in(content: str, environment: dict[str, Any]) -> list[Span]:
    spans: list[Span] = []
    tokens: list[Token] = []
    _INLINES.inline.parse(content, _INLINES, environment | {"spans": spans, "top": tokens}, tokens)
    return spans


def _opens_line(content: str, place: int) -> bool:
    while place and content[place - 1] in " \t":
        place -= 1
    return not place or content[place - 1] == "\n"


def _places_in_lines(source: Source, inline: Token) -> list[int]:
    """Each character's place. The parser has taken quote and list markers off each line."""
    places: list[int] = []
    for number, line in enumerate(inline.content.split("\n"), start=lines_of(inline)[0]):
        written = line.lstrip(" \t")
        start = source.starts[number] + max(0, source.lines[number].rfind(written))
        places += [start] * (len(line) - len(written))
        places += range(start, start + len(written) + 1)
    return places


def _places_in_row(source: Source, inline: Token, *, after: int) -> list[int]:
    """The parser has also taken the backslash off each pipe in a cell."""
    row_start = source.starts[lines_of(inline)[0]]
    place = source.text.find(inline.content.replace("|", "\\|"), max(after, row_start))
    places = []
    for character in inline.content:
        places.append(place)
        place += 2 if character == "|" else 1
    return [*places, place]


def _recording(rule: RuleFuncInlineType, token_type: str) -> RuleFuncInlineType:
    def record(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        # An image's description is parsed apart, with places of its own.
        if not silent and state.tokens is state.env["top"]:
            token = next(token for token in state.tokens[known:] if token.type == token_type)
            is_link = token_type == "link_open"
            label_end = state.md.helpers.parseLinkLabel(state, start, True) if is_link else 0
            state.env["spans"].append(Span(start, state.pos, token, label_end))
        return True

    return record


def _record_text(state: StateInline, silent: bool) -> bool:
    if not silent and state.tokens is state.env["top"] and state.src[state.pos] in "@<]":
        state.env["spans"].append(Span(state.pos, state.pos + 1))
    return False


def _inline_parser() -> MarkdownIt:
    parser = new_parser()
    parser.options["store_labels"] = True
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name in _TOKEN_TYPES:
            ruler.at(name, _recording(rule, _TOKEN_TYPES[name]))
    ruler.push("record_text", _record_text)
    return parser


_INLINES = _inline_parser()
