"""A comment's HTML: a page's Markdown, with mentions marked.

Mentions are looked for in the sanitised HTML, so what notifies is exactly what is shown.
"""

import html
import re
from collections.abc import Iterator, Mapping

from kb.discussion.mentions import Handles
from kb.markup.parser import parse
from kb.markup.references import find_references
from kb.markup.render import Surroundings, render

# The sanitiser quotes every attribute, and escapes every other angle bracket.
_TAG = re.compile(r'(<(?:[^>"]|"[^"]*")*>)')
_LITERAL_TAG = re.compile(r"<(/?)(?:a|code|kbd|pre|samp)[ >]")
_ANCHOR = re.compile(r'(?<= )(id="|name="|href="#)([^"]+)"')
_FOOTNOTE = re.compile(r"^( {0,3}\[\^([^\]\s]+)\]:)", re.MULTILINE)
_AMBIGUOUS = "Several members have this name, so nobody was notified"


def link_keys(body: str) -> list[str]:
    mentions = find_references(_with_plain_footnotes(body)).mentions
    return list(dict.fromkeys(mention.target.key for mention in mentions))


def mentions_in(body: str, ids: Mapping[str, int | None]) -> dict[str, int | None]:
    """The part of `ids`, which are by handle, that the body mentions."""
    handles = Handles(ids)
    pieces = _pieces(render(_with_plain_footnotes(body), Surroundings()).html)
    texts = (html.unescape(piece) for piece, is_prose in pieces if is_prose)
    return {found.handle: ids[found.handle] for text in texts for found in handles.find(text)}


def comment_html(
    body: str,
    *,
    surroundings: Surroundings,
    mentions: Mapping[str, int | None],
    reader_id: int | None,
    anchor_suffix: str,
) -> str:
    markup = render(_with_plain_footnotes(body), surroundings).html
    handles = Handles(mentions)
    marked = [
        _with_mentions(piece, handles, mentions, reader_id) if is_prose and "@" in piece else piece
        for piece, is_prose in _pieces(markup)
    ]
    # The style sheet keeps a comment's line ends, so the one after a break would double it.
    return "".join(_with_own_anchors(marked, anchor_suffix)).replace("<br>\n", "<br>")


def _with_plain_footnotes(body: str) -> str:
    """A page shows citing footnotes beside it. A comment has no such place, so they stay notes."""
    citing = parse(body).citations if "[^" in body else {}
    return _FOOTNOTE.sub(lambda note: note[1] + " See" * (note[2] in citing), body)


def _pieces(markup: str) -> Iterator[tuple[str, bool]]:
    """Each tag and run of text, and whether it is text outside code and links."""
    depth = 0
    for piece in _TAG.split(markup):
        if literal := _LITERAL_TAG.match(piece):
            depth += -1 if literal[1] else 1
        yield piece, depth == 0 and not piece.startswith("<")


def _with_mentions(
    piece: str, handles: Handles, ids: Mapping[str, int | None], reader_id: int | None
) -> str:
    text, parts, position = html.unescape(piece), [], 0
    for found in handles.find(text):
        if ids[found.handle] is None:
            attributes = f'class="redlink" title="{_AMBIGUOUS}"'
        else:
            attributes = f'class="mention{" own" * (ids[found.handle] == reader_id)}"'
        parts.append(html.escape(text[position : found.start]))
        parts.append(f"<span {attributes}>{html.escape(text[found.start : found.end])}</span>")
        position = found.end
    return "".join(parts) + html.escape(text[position:])


def _with_own_anchors(pieces: list[str], suffix: str) -> list[str]:
    """Headings and footnotes must not share ids with the page's, or with another comment's."""
    tags = " ".join(piece for piece in pieces if piece.startswith("<"))
    own = {name for opening, name in _ANCHOR.findall(tags) if not opening.startswith("href")}

    def renamed(found: re.Match[str]) -> str:
        return f'{found[1]}{found[2]}-{suffix}"' if found[2] in own else found[0]

    return [_ANCHOR.sub(renamed, piece) if piece.startswith("<") else piece for piece in pieces]
