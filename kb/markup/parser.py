"""Lorewell's Markdown dialect: GitHub's, plus wiki links, callouts and citations."""

import re
from dataclasses import dataclass
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from kb.markup.leftovers import leftovers_plugin
from kb.markup.limits import Budget, TooIntricate, limits_plugin
from kb.markup.wikilinks import WIKILINK, Target, parse_href, parse_wikilink

_CITATION = re.compile(
    r"(?:\[\[(?P<wikilink>[^\[\]\n]+)\]\]|\[[^\]\n]*\]\((?P<href>[^\s()]+)\))"
    r"(?:[\s:,—–-]*[\"“](?P<quote>.*)[\"”])?\.?",
    re.DOTALL,
)
_CALLOUT = re.compile(r"\[!(?P<kind>[A-Za-z-]{1,30})\][+-]?[ \t]*(?P<title>[^\n]*)\n?")


@dataclass(frozen=True)
class CitationSource:
    """What a citing footnote says."""

    target: Target
    quote: str


@dataclass(frozen=True)
class Parsed:
    tokens: list[Token]
    # By footnote label.
    citations: dict[str, CitationSource]
    # Its markup was too intricate to read, so the tokens hold the body as plain text.
    is_plain: bool = False


def parse(body: str) -> Parsed:
    citations: dict[str, CitationSource] = {}
    text = body.removeprefix("\ufeff")
    try:
        tokens = MARKDOWN.parse(text, {"citations": citations, "budget": Budget(text)})
    except TooIntricate:
        lines = [0, text.count("\n") + 1]
        return Parsed([Token("code_block", "code", 0, map=lines, content=text)], {}, is_plain=True)
    return Parsed(tokens, citations)


@lru_cache(maxsize=2)
def parse_to_read(body: str) -> Parsed:
    """One save reads a body for its links, its findings and its passages. Do not change it."""
    return parse(body)


def _wikilink(state: StateInline, silent: bool) -> bool:
    is_embed = state.src[state.pos] == "!"
    match = WIKILINK.match(state.src, state.pos + is_embed, state.posMax)
    # `[[1]](url)` is an ordinary link whose label has brackets.
    if not match or not match[1].strip() or state.src.startswith("(", match.end()):
        return False
    if not silent:
        target, label = parse_wikilink(match[1])
        token = state.push("wikilink", "", 0)
        token.content = label or " › ".join(filter(None, [target.written, target.anchor]))
        token.markup = state.src[state.pos : match.end()]
        token.meta = {"target": target, "is_embed": is_embed, "has_label": bool(label)}
    state.pos = match.end()
    return True


def _lift_citations(state: StateCore) -> None:
    """Empty each citing footnote before inline parsing, so that its quotation stays opaque."""
    tokens = state.tokens
    for index, token in enumerate(tokens[:-4]):
        if (
            token.type != "footnote_reference_open"
            or tokens[index + 1].type != "paragraph_open"
            or tokens[index + 4].type != "footnote_reference_close"
        ):
            continue
        inline = tokens[index + 2]
        if source := _citation_source(inline.content):
            state.env.setdefault("citations", {})[token.meta["label"]] = source
            token.meta["citing_text"], inline.content = inline.content, ""


def _citation_source(footnote: str) -> CitationSource | None:
    match = _CITATION.fullmatch(footnote.strip())
    if not match:
        return None
    quote = " ".join((match["quote"] or "").split())
    if match["wikilink"]:
        target: Target | None = parse_wikilink(match["wikilink"])[0]
    else:
        # A bare Markdown link in a footnote is further reading, not evidence.
        target = parse_href(match["href"]) if quote else None
    return CitationSource(target, quote) if target and target.key else None


def _mark_callouts(state: StateCore) -> None:
    """`> [!warning] Title`, as GitHub and Obsidian write it."""
    tokens = state.tokens
    for index, token in enumerate(tokens[:-2]):
        if token.type != "blockquote_open" or tokens[index + 1].type != "paragraph_open":
            continue
        inline = tokens[index + 2]
        if match := _CALLOUT.match(inline.content):
            kind = match["kind"].lower()
            token.meta = {"callout": kind}
            # The title stays in the paragraph, so that its links are found like any others.
            title = match["title"].strip() or kind.capitalize()
            inline.content = f"{title}\n{inline.content[match.end() :]}".strip()
            inline.meta = {"opens_callout": True}


def new_parser() -> MarkdownIt:
    # The library's own alerts take no title, so callouts are marked here instead.
    parser = MarkdownIt("gfm-like", {"tasklists": True, "maxNesting": 40, "xhtmlOut": False})
    # Addresses with a scheme are still linked. Guessing at others doubles the time to parse, and
    # would turn "setup.py" and "README.md" into links to Paraguay and Moldova.
    parser.core.ruler.disable("linkify")
    parser.use(footnote_plugin, inline=False)
    parser.use(leftovers_plugin).use(limits_plugin)
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    parser.core.ruler.before("inline", "lift_citations", _lift_citations)
    parser.core.ruler.before("inline", "mark_callouts", _mark_callouts)
    return parser


MARKDOWN = new_parser()
