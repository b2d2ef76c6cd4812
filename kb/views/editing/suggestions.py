"""Pages that a text names without linking to them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from kb.access import Actor
from kb.caching import until_reshaped
from kb.content import Content
from kb.markup.parser import parse_to_read
from kb.markup.wikilinks import normal_name
from kb.models import Artifact, Link, Space, Via
from kb.search.languages import STOP_WORDS
from kb.views.editing.line_ends import unix
from kb.views.editing.link_texts import link_texts, linkable_pages

MOST_SUGGESTED = 6
_SHORTEST_NAME = 3
_WORD = re.compile(r"\w+")
_NOT_PROSE = re.compile(
    r"`++[^`]*+`+|\[\[[^\[\]]*\]\]|\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])?"
    r"|<a\b[^<>]*>[^<]*|<[^<>]*>|://\S+"
)
# "ledger" in "ledger-api" or "ledger.py" is part of another name.
_JOINED = re.compile(r"[-/.]\w")


@dataclass(frozen=True)
class Suggestion:
    page_id: str
    title: str
    phrase: str
    # Counted from zero, the column in UTF-16 units as in a browser.
    line: int
    column: int
    is_in_table: bool
    link: str = ""


@dataclass(frozen=True, slots=True)
class _Page:
    pk: str
    title: str
    kind: str


class _Names:
    """Titles and aliases, found by their first word."""

    def __init__(self) -> None:
        self.pages: dict[str, list[_Page]] = {}
        self.lengths: dict[str, set[int]] = defaultdict(set)

    def add(self, name: str, page: _Page) -> None:
        key = normal_name(name)
        if (first := _WORD.match(key)) and len(key) >= _SHORTEST_NAME and key not in STOP_WORDS:
            self.pages.setdefault(key, []).append(page)
            self.lengths[first[0]].add(len(name))

    def found_in(
        self, line: str, is_wanted: Callable[[str, _Page], bool]
    ) -> Iterator[tuple[int, int, _Page]]:
        """Where two names overlap, the longer one."""
        end = 0
        for word in _WORD.finditer(line):
            start = word.start()
            if start < end or _JOINED.match(line[max(0, start - 2) : start][::-1]):
                continue
            for length in sorted(self.lengths.get(word[0].casefold(), ()), reverse=True):
                stop = start + length
                is_whole = not (_WORD.match(line, stop) or _JOINED.match(line, stop))
                phrase = line[start:stop]
                key = phrase.casefold()
                named = (one for one in self.pages.get(key, ()) if is_wanted(key, one))
                if is_whole and (page := next(named, None)):
                    end = start + len(phrase)
                    yield start, end, page
                    break


def suggested_links(
    actor: Actor, artifact: Artifact, content: Content, links: Sequence[Link]
) -> list[Suggestion]:
    """The first mention of each page that the text does not link to anywhere."""
    space = artifact.space
    key = ("names", actor.audience_in(space))
    names = until_reshaped(space, key, lambda: _names_in(actor, space))
    own = {normal_name(name) for name in (content.title, *content.aliases)}

    def is_wanted(name: str, page: _Page) -> bool:
        is_lasting = page.kind != "workshop" or content.kind == "workshop"
        return is_lasting and page.pk != artifact.pk and name not in own

    settled = {link.target_id for link in links}
    found: list[Suggestion] = []
    for number, line, is_in_table in _prose_lines(content.body):
        masked = _NOT_PROSE.sub(lambda match: "\0" * len(match[0]), line)
        for start, end, page in names.found_in(masked, is_wanted):
            if page.pk not in settled and len(found) < MOST_SUGGESTED:
                settled.add(page.pk)
                column = len(line[:start].encode("utf-16-le")) // 2
                phrase = line[start:end]
                found.append(Suggestion(page.pk, page.title, phrase, number, column, is_in_table))
    texts = link_texts(actor, artifact, [(each.page_id, each.phrase) for each in found])
    return [
        replace(each, link=text.replace("|", "\\|") if each.is_in_table else text)
        for each, text in zip(found, texts, strict=True)
    ]


def _names_in(actor: Actor, space: Space) -> _Names:
    pages = linkable_pages(actor, Artifact(space=space)).order_by("created_at")
    rows = pages.values_list("pk", "title", "kind", "aliases", "origin")
    names = _Names()
    for pk, title, kind, aliases, _ in sorted(rows, key=lambda row: row[-1] == Via.DREAM):
        for name in (title, *aliases):
            names.add(name, _Page(pk, title, kind))
    return names


def _prose_lines(body: str) -> Iterator[tuple[int, str, bool]]:
    """The lines of paragraphs and table rows, but not of headings, code or footnotes."""
    lines = unix(body).split("\n")
    for token in parse_to_read(body).tokens:
        if token.type == "footnote_block_open":
            return
        if token.type in ("paragraph_open", "tr_open") and token.map:
            for number in range(token.map[0], min(token.map[1], len(lines))):
                yield number, lines[number], token.type == "tr_open"
