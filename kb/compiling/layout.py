"""The file that is always loaded: rules whole, and lines that link down to everything else."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from kb.compiling import phrases
from kb.compiling.approved import Page
from kb.compiling.budget import Entries, Entry
from kb.compiling.entries import page_line, scope_line, short_line, whole_rule
from kb.compiling.library import Scope
from kb.compiling.paths import relative
from kb.compiling.setting import Setting
from kb.compiling.sheets import Frame, Pieces, Sheet, fitted_sheet
from kb.compiling.wording import (
    ALWAYS,
    DECISIONS,
    PINNED,
    SCOPED,
    index_link,
    introduction,
    left_out,
    search_hint,
)
from kb.texts import counted

_MOST_NAMED_RULES = 5


def main_sheet(
    setting: Setting, frame: Frame, standing: Collection[Page], held_in: Mapping[Scope, str]
) -> Sheet:
    """`held_in` names the nested files that hold all of a scope's rules."""
    library, path = setting.library, frame.path
    entries = Entries(
        pins=[
            frame.entry(short_line(page, in_file=path), [page])
            for page in library.pinned
            if page not in standing
        ],
        rules=[
            frame.entry(whole_rule(library, rule, in_file=path, level=3) + "\n", [rule], level=3)
            for rule in library.rules
            if rule not in standing
        ],
        scopes=[
            frame.entry(scope_line(one, in_file=path, held_in=held_in.get(one, "")), one.rules)
            for one in library.scopes
        ],
        decisions=[
            frame.entry(page_line(decision, in_file=path), [decision])
            for decision in library.decisions
            if decision.pin is None
        ],
    )
    layout = _Layout(setting, path, entries)
    return fitted_sheet(frame, entries, layout.pieces) or pointer_sheet(setting, frame, entries)


def pointer_sheet(setting: Setting, frame: Frame, entries: Entries) -> Sheet:
    """Where the hand-written part leaves no room even for headings."""
    counts = {
        "pinned page": len(entries.pins),
        "rule": len(entries.rules),
        "path-scoped rule": sum(len(scope.pages) for scope in entries.scopes),
        "decision": len(entries.decisions),
    }
    missing = ", ".join(counted(n, noun) for noun, n in counts.items() if n)
    note = f" Left out of this file for lack of room: {missing}." if missing else ""
    line = f"Before you start, read the team's rules and decisions in {index_link(frame.path)}."
    own = frame.size_of(setting.own_text(frame.path))
    setting.warnings.append(
        f"The hand-written part of {frame.path} takes {own.lines:,} of {frame.limit.lines} lines "
        f"and {own.bytes:,} of {frame.limit.bytes:,} bytes, so the block is only a pointer. "
        "Shorten that part to make room."
    )
    return Sheet(frame, [line + note], entries.all)


def title_lines(setting: Setting, path: str, title: str) -> list[str]:
    """A hand-written part gives its file the title."""
    has_own = setting.own_text(path).strip("\ufeff \t\r\n")
    return [""] if has_own else [phrases.heading(1, f"{setting.library.space.name}: {title}"), ""]


def section(name: str, advice: str, entries: list[Entry], chosen: set[Entry]) -> Pieces:
    shown = [entry for entry in entries if entry in chosen]
    parts: list[Pieces] = [[f"## {name}"], [advice] * bool(advice), [*shown]]
    return [piece for part in parts if part for piece in (*part, "")] if advice or shown else []


@dataclass(frozen=True)
class _Layout:
    setting: Setting
    path: str
    entries: Entries

    def pieces(self, chosen: set[Entry]) -> Pieces:
        scopes = (
            "Before you work on a file that matches, read its rules, unless they are loaded "
            "already. They apply nowhere else."
        )
        decisions = "The team has settled these. Read the record before you change what it covers."
        return [
            *title_lines(self.setting, self.path, "instructions for agents"),
            *introduction(is_explicit=self.setting.recipe.is_explicit),
            *section(PINNED, "", self.entries.pins, chosen),
            *self._rules(chosen),
            *self._listing(SCOPED, scopes, "path scope", self.entries.scopes, chosen),
            *self._listing(DECISIONS, decisions, "decision", self.entries.decisions, chosen),
            "## More in the team's wiki",
            "",
            self._pointer(),
            "",
        ]

    def _rules(self, chosen: set[Entry]) -> Iterator[str | Entry]:
        if not self.entries.rules:
            return
        yield from (f"## {ALWAYS}", "")
        missing = [rule.pages[0] for rule in self.entries.rules if rule not in chosen]
        if missing:
            named = (
                phrases.link(rule.content.title, relative(rule.path, to_file=self.path))
                for rule in missing
            )
            is_few = len(missing) <= _MOST_NAMED_RULES
            where = "; ".join(named) if is_few else index_link(self.path, ALWAYS)
            yield from (f"{left_out(len(missing), 'rule')} Read before you start: {where}.", "")
        yield from (rule for rule in self.entries.rules if rule in chosen)

    def _listing(
        self, name: str, advice: str, noun: str, entries: list[Entry], chosen: set[Entry]
    ) -> Pieces:
        if missing := sum(entry not in chosen for entry in entries):
            advice += f" {left_out(missing, noun)} All are in {index_link(self.path, name)}."
        return section(name, advice, entries, chosen) if entries else []

    def _pointer(self) -> str:
        library = self.setting.library
        on_request = sum(page.placement == "request" for page in library.pages)
        extra = counted(on_request, "instruction")
        including = f", including {extra} for particular tasks" if on_request else ""
        everything = f"{index_link(self.path)} lists everything approved for agents{including}."
        return f"{everything} {search_hint(library.space)}"
