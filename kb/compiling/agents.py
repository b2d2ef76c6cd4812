"""The `agents` target: one block in AGENTS.md, and the folder that it links into."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.access import Actor, require_role
from kb.compiling.approved import Page
from kb.compiling.budget import Entries, Entry, Size, choose
from kb.compiling.entries import page_line, scope_line, whole_rule
from kb.compiling.file_style import FileStyle, count_lines, usual_line_end
from kb.compiling.folder import folder_files
from kb.compiling.layout import Layout, Pieces
from kb.compiling.library import Library
from kb.compiling.result import Compiled, Included, LeftOut
from kb.compiling.standing import HandWritten
from kb.markup.managed_block import marked, text_around_block, without_block
from kb.models import Role, Space

FILE_NAME = "AGENTS.md"
MOST_LINES = 200
MOST_BYTES = 25_000

ALREADY_THERE = f"It already stands in the hand-written part of {FILE_NAME}."
NO_ROOM = f"{FILE_NAME} has no room for it, so it is reached by a link."

_LIMIT = Size(MOST_LINES, MOST_BYTES)


@dataclass(frozen=True)
class _File:
    """All of AGENTS.md but the block."""

    before: str
    after: str
    style: FileStyle

    def text_with(self, pieces: Pieces) -> str:
        content = "\n".join(piece if isinstance(piece, str) else piece.text for piece in pieces)
        return self.before + self.style.adapted(marked(content)) + self.after

    def size_of(self, text: str) -> Size:
        return Size(count_lines(text), len(self.style.encode(text)))

    def entry(self, text: str, pages: Sequence[Page]) -> Entry:
        return Entry(text, self.size_of(self.style.adapted(f"{text}\n")), pages)


def compile_agent_files(
    *, actor: Actor, space: Space, existing: str = "", encoding: str = "utf-8"
) -> Compiled:
    """`existing` is the present AGENTS.md, with its BOM and line ends, decoded from `encoding`."""
    require_role(actor, space.pk, Role.READER, "compile agent files")
    rest = without_block(existing)
    style = FileStyle(encoding, usual_line_end(rest) or usual_line_end(existing) or "\n")
    file = _File(*text_around_block(existing, newline=style.newline, file_name=FILE_NAME), style)
    library = Library(actor, space)
    linked_files = folder_files(library)
    hand_written = HandWritten(rest)
    standing = {rule for rule in library.rules if hand_written.states(rule.content)}
    entries = _entries(library, file, standing)
    layout = Layout(library, entries, has_title=not rest.strip("\ufeff \t\r\n"))
    fitting = _fitting_pieces(layout, file)
    pieces = fitting or layout.minimal_pieces()
    text = file.text_with(pieces)
    size = file.size_of(text)
    lines = _lines_by_page(pieces, first_line=count_lines(file.before) + 2)
    reasons = {page: NO_ROOM for entry in entries.all for page in entry.pages if page not in lines}
    reasons |= dict.fromkeys(standing, ALREADY_THERE)
    return Compiled(
        files={FILE_NAME: style.encode(text), **linked_files},
        text=text,
        line_count=size.lines,
        byte_count=size.bytes,
        included=[
            Included(page.artifact_id, page.content.title, page.content.kind, lines.get(page))
            for page in library.pages
            if page not in reasons
        ],
        left_out=[
            LeftOut(page.artifact_id, page.content.title, reasons[page])
            for page in library.pages
            if page in reasons
        ],
        warnings=library.warnings + ([] if fitting else [_crowded(file.size_of(rest))]),
    )


def _entries(library: Library, file: _File, standing: set[Page]) -> Entries:
    return Entries(
        rules=[
            file.entry(whole_rule(library, rule, in_file=FILE_NAME, level=3) + "\n", [rule])
            for rule in library.rules
            if rule not in standing
        ],
        scopes=[
            file.entry(scope_line(scope, in_file=FILE_NAME), scope.rules)
            for scope in library.scopes
        ],
        decisions=[
            file.entry(page_line(decision, in_file=FILE_NAME), [decision])
            for decision in library.decisions
        ],
    )


def _fitting_pieces(layout: Layout, file: _File) -> Pieces | None:
    """None if not even the headings fit."""
    everything = layout.pieces(set(layout.entries.all))
    if file.size_of(file.text_with(everything)).fits(_LIMIT):
        return everything
    headings: Pieces = [piece for piece in everything if isinstance(piece, str)]
    room = _LIMIT - file.size_of(file.text_with(headings))
    # The notes on what is left out take room too, and how much depends on what that is.
    while True:
        chosen = choose(layout.entries, room)
        pieces = layout.pieces(chosen)
        size = file.size_of(file.text_with(pieces))
        if size.fits(_LIMIT):
            return pieces
        if not chosen:
            return None
        room -= size.excess_over(_LIMIT)


def _lines_by_page(pieces: Pieces, *, first_line: int) -> dict[Page, int]:
    lines: dict[Page, int] = {}
    line = first_line
    for piece in pieces:
        if isinstance(piece, Entry):
            lines |= dict.fromkeys(piece.pages, line)
        line += piece.size.lines if isinstance(piece, Entry) else 1
    return lines


def _crowded(hand_written: Size) -> str:
    return (
        f"The hand-written part of {FILE_NAME} takes {hand_written.lines:,} of {MOST_LINES} lines "
        f"and {hand_written.bytes:,} of {MOST_BYTES:,} bytes, so the block is only a pointer. "
        "Shorten that part to make room."
    )
