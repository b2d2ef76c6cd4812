"""The simple commands that a shell line runs. Nothing is expanded, and nothing is run.

Shell grammars in libraries misread here-documents or take minutes over a long pipeline. Finding
commands needs only quoting and separators, which one pass can read.
"""

import posixpath
import re
from dataclasses import dataclass, field

from kb.errors import InvalidInput

MOST_PIECES = 20_000
DEEPEST = 30

_GAP = re.compile(r"(?>[^\S\n]|\\\r?\n)*+(?:#[^\n]*+)?")
_SEPARATOR = re.compile(r"(?>[;|]|&(?!>))++")
_REDIRECTION = re.compile(r"\d{0,3}(<<<|<<-?|&>>?|>[>|&]?|<[>&]?)(?!\()")
_ARITHMETIC = re.compile(r"\$?\(\((?>[^()]|\([^()]{0,200}+\)){0,200}+\)\)")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*+\+?=")
_SUBSTITUTION = re.compile(r"[$<>]\(|`")
_UNQUOTED = re.compile(
    r"""'(?P<single>[^']*+)'?|\$'(?P<ansi>(?>[^'\\]++|\\.)*+)'?|\\\r?\n|\\(?P<escaped>.?)"""
    r"""|(?P<plain>(?<==)\([^()]*+\)|\$\{[^{}`(]*+\}|[^\s;&|<>()'"`$\\]++|\$)""",
    re.DOTALL,
)
_QUOTED = re.compile(r'\\\r?\n|\\(?P<escaped>["`$\\])|(?P<plain>[^"`$\\]++|.)')
_KEYWORDS = frozenset({"!", "{", "}", "if", "then", "elif", "else", "while", "until", "do"})


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    # NAME=value, from before the program.
    settings: list[str] = field(default_factory=list)
    # The files that its output is redirected to.
    outputs: list[str] = field(default_factory=list)
    # Where the line's own `cd`s have led.
    folder: str = ""


class Allowance:
    """Shared by a line and the scripts inside it, so that nesting cannot multiply the work."""

    def __init__(self) -> None:
        self._left = MOST_PIECES

    def spend(self, pieces: int = 1, *, depth: int = 0) -> None:
        self._left -= pieces
        if self._left < 0:
            raise InvalidInput(f"A command may have at most {MOST_PIECES:,} words and quotations.")
        if depth > DEEPEST:
            raise InvalidInput(f"A command may nest at most {DEEPEST} deep.")


def is_setting(word: str) -> bool:
    return bool(_ASSIGNMENT.match(word))


def commands_in(line: str, allowance: Allowance, folder: str = "") -> list[Command]:
    scanner = _Scanner(line, allowance)
    scanner.read_list(folder, closer=None, depth=0)
    return scanner.commands


class _Scanner:
    def __init__(self, text: str, allowance: Allowance) -> None:
        self.commands: list[Command] = []
        self._text, self._at, self._allowance = text, 0, allowance
        # For each here-document that begins at the next line end: its last line, and what may
        # indent that.
        self._document_ends: list[tuple[str, str]] = []

    def read_list(self, folder: str, *, closer: str | None, depth: int) -> None:
        command = Command(folder=folder)
        while self._take(_GAP) and (character := self._peek()) not in ("", closer):
            self._allowance.spend(depth=depth)
            if self._take(_ARITHMETIC):
                continue
            if redirection := self._take(_REDIRECTION):
                self._redirect(command, redirection[1], closer, depth)
            elif self._take(_SEPARATOR):
                command = self._finish(command)
            elif character in "\n()":
                command = self._finish(command)
                self._at += 1
                if character == "(":
                    self.read_list(command.folder, closer=")", depth=depth + 1)
                elif character == "\n":
                    self._skip_documents()
            else:
                _add(command, self._word(command.folder, closer, depth))
        self._finish(command)
        self._at += 1

    def _finish(self, command: Command) -> Command:
        """Gives the next one, still empty."""
        if command.words or command.outputs:
            self.commands.append(command)
        if command.words[1:] and command.words[0] in ("cd", "pushd"):
            return Command(folder=posixpath.join(command.folder, command.words[-1]))
        return Command(folder=command.folder)

    def _redirect(self, command: Command, operator: str, closer: str | None, depth: int) -> None:
        self._take(_GAP)
        target = self._word(command.folder, closer, depth)
        if operator in ("<<", "<<-"):
            self._document_ends.append((target, "\t" if operator == "<<-" else ""))
        elif ">" in operator and not operator.endswith("&"):
            command.outputs.append(target)

    def _skip_documents(self) -> None:
        while self._document_ends:
            last_line, indent = self._document_ends.pop(0)
            while self._at < len(self._text):
                end = self._text.find("\n", self._at)
                end = len(self._text) if end < 0 else end
                line, self._at = self._text[self._at : end].lstrip(indent).rstrip("\r"), end + 1
                if line == last_line:
                    break
                # Bash lets a substitution close on the document's last line.
                if line in (f"{last_line})", f'{last_line})"'):
                    self._at = self._text.rindex(")", 0, end)
                    break

    def _word(self, folder: str, closer: str | None, depth: int) -> str:
        pieces: list[str] = []
        is_quoted = False
        while (character := self._peek()) and (is_quoted or character != closer):
            self._allowance.spend(bool(pieces))
            if character == '"':
                is_quoted, self._at = not is_quoted, self._at + 1
                pieces.append("")
            elif character == "$" and self._take(_ARITHMETIC):
                pieces.append("$()")
            elif not (is_quoted and character in "<>") and self._take(_SUBSTITUTION):
                self.read_list(folder, closer="`" if character == "`" else ")", depth=depth + 1)
                pieces.append("$()")
            elif piece := self._take(_QUOTED if is_quoted else _UNQUOTED):
                pieces.append(piece[piece.lastgroup] if piece.lastgroup else "")
            else:
                break
        return "".join(pieces)

    def _peek(self) -> str:
        return self._text[self._at : self._at + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match


def _add(command: Command, word: str) -> None:
    if command.words:
        command.words.append(word)
    elif is_setting(word):
        command.settings.append(word)
    elif word not in _KEYWORDS:
        command.words.append(word)
