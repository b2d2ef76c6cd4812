"""What every target is compiled from: the pages, the choices, and the checkout's own files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kb.compiling.approved import Page
from kb.compiling.file_style import FileStyle, decode_exactly, usual_line_end
from kb.compiling.library import Library, Scope
from kb.compiling.sheets import Frame, Sheet
from kb.compiling.standing import HandWritten
from kb.markup.managed_block import text_around_block, without_block
from lorewell_client.agent_files.recipe import Recipe
from lorewell_client.agent_files.survey import Survey
from lorewell_client.agent_files.targets import is_loaded_by
from lorewell_client.agent_files.texts import encoding_of


@dataclass(frozen=True)
class Output:
    """What one target's agent loads. The file that is always loaded comes first."""

    sheets: list[Sheet]
    # Rules that a hand-written file states already, and that file.
    standing: dict[Page, str] = field(default_factory=dict)
    # Scopes that a file in their own folder holds, and that file.
    nested: dict[Scope, str] = field(default_factory=dict)
    # Pages that the target has no room for at all.
    dropped: Sequence[Page] = ()


@dataclass
class Setting:
    library: Library
    recipe: Recipe
    survey: Survey
    # That of the `agents` target, where it is written. Other targets then build on it.
    shared: Output | None = None
    warnings: list[str] = field(default_factory=list)
    # Text and encoding, by path.
    decoded: dict[str, tuple[str, str]] = field(default_factory=dict)
    _hand_written: dict[str, HandWritten] = field(default_factory=dict)

    def frame(self, path: str) -> Frame:
        """For a file that people write in too."""
        if path not in self.decoded:
            self.decoded[path] = decode_exactly(self.survey.files.get(path, b""), file_name=path)
        existing, encoding = self.decoded[path]
        newline = usual_line_end(without_block(existing)) or usual_line_end(existing) or "\n"
        before, after = text_around_block(existing, newline=newline, file_name=path)
        style = FileStyle(encoding, newline)
        return Frame(path, before=before, after=after, style=style, has_block=True)

    def own_text(self, path: str) -> str:
        """What people wrote in it."""
        if path in self.decoded:
            return without_block(self.decoded[path][0])
        content = self.survey.files.get(path, b"")
        return without_block(content.decode(encoding_of(content), "replace"))

    def is_same_file(self, path: str, other: str) -> bool:
        return self.survey.links.get(path, path) == self.survey.links.get(other, other)

    def standing(
        self, rules: Iterable[Page], *, target: str, beside: Sequence[str]
    ) -> dict[Page, str]:
        """Those that the target's agent reads in a file `beside` ours, or where they came from.

        Only a rule that is as it was imported is sure to have the same scope in its old file.
        """
        standing = {}
        for rule in rules:
            has_home = rule.is_as_imported and rule.source_path in self.survey.files
            homes = [rule.source_path] * (has_home and is_loaded_by(target, rule.source_path))
            if found := next((path for path in [*beside, *homes] if self._states(path, rule)), ""):
                standing[rule] = found
        return standing

    def _states(self, path: str, rule: Page) -> bool:
        if path not in self._hand_written:
            self._hand_written[path] = HandWritten(self.own_text(path))
        return self._hand_written[path].states(rule.content)
