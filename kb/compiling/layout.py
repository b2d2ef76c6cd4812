"""The wording and order of the block in AGENTS.md."""

from collections.abc import Iterator
from dataclasses import dataclass

from kb.compiling import phrases
from kb.compiling.budget import Entries, Entry
from kb.compiling.folder import ALWAYS, DECISIONS, SCOPED, search_hint
from kb.compiling.library import Library
from kb.compiling.paths import INDEX
from kb.markup.wikilinks import heading_slug

_MOST_NAMED_RULES = 5

# Each is one or more whole lines.
Pieces = list[str | Entry]


@dataclass(frozen=True)
class Layout:
    library: Library
    entries: Entries
    # False where a hand-written part gives the file its title.
    has_title: bool

    def pieces(self, chosen: set[Entry]) -> Pieces:
        title = phrases.heading(1, f"{self.library.space.name}: instructions for agents")
        return [
            *([title, ""] if self.has_title else [""]),
            *self._rules(chosen),
            *self._scopes(chosen),
            *self._decisions(chosen),
            "## More in the team's wiki",
            "",
            self._pointer(),
            "",
        ]

    def minimal_pieces(self) -> Pieces:
        counts = {
            "rule": len(self.entries.rules),
            "path-scoped rule": sum(len(scope.pages) for scope in self.entries.scopes),
            "decision": len(self.entries.decisions),
        }
        left_out = ", ".join(phrases.counted(n, noun) for noun, n in counts.items() if n)
        note = f" Left out of this file for lack of room: {left_out}." if left_out else ""
        return [f"Before you start, read the team's rules and decisions in {_index()}.{note}"]

    def _rules(self, chosen: set[Entry]) -> Iterator[str | Entry]:
        if not self.entries.rules:
            return
        yield from (f"## {ALWAYS}", "")
        missing = [rule.pages[0] for rule in self.entries.rules if rule not in chosen]
        if missing:
            named = (phrases.link(rule.content.title, rule.path) for rule in missing)
            where = "; ".join(named) if len(missing) <= _MOST_NAMED_RULES else _index(ALWAYS)
            yield f"{_left_out(len(missing), 'rule')} Read before you start: {where}."
            yield ""
        yield from (rule for rule in self.entries.rules if rule in chosen)

    def _scopes(self, chosen: set[Entry]) -> Iterator[str | Entry]:
        advice = "Before you work on a file that matches, read its rules. They apply nowhere else."
        return _listing(SCOPED, advice, "path scope", self.entries.scopes, chosen)

    def _decisions(self, chosen: set[Entry]) -> Iterator[str | Entry]:
        advice = "The team has settled these. Read the record before you change what it covers."
        return _listing(DECISIONS, advice, "decision", self.entries.decisions, chosen)

    def _pointer(self) -> str:
        on_request = sum(page.placement == "request" for page in self.library.pages)
        extra = phrases.counted(on_request, "instruction")
        including = f", including {extra} for particular tasks" if on_request else ""
        hint = search_hint(self.library.space)
        return f"{_index()} lists everything approved for agents{including}. {hint}"


def _listing(
    name: str, advice: str, noun: str, entries: list[Entry], chosen: set[Entry]
) -> Iterator[str | Entry]:
    if not entries:
        return
    shown = [entry for entry in entries if entry in chosen]
    if missing := len(entries) - len(shown):
        advice += f" {_left_out(missing, noun)} All are in {_index(name)}."
    yield from (f"## {name}", "", advice, "")
    if shown:
        yield from shown
        yield ""


def _left_out(count: int, noun: str) -> str:
    return f"Left out of this file for lack of room: {phrases.counted(count, noun)}."


def _index(section: str = "") -> str:
    return f"[{INDEX}]({INDEX}#{heading_slug(section)})" if section else f"[{INDEX}]({INDEX})"
