"""The ways in which a denied call gets made anyway, out of the hook's sight."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from dreaming.effects.moves import Move, situation_of
from kb.cues.situations import Situation
from kb.transcripts.steps import Kind, Step

IsTheThing = Callable[[Situation], bool]

_LONGEST_TEXT = 20_000
_MOST_LINES = 200
_INLINE_CODE = re.compile(r"\b(?:python[\d.]*|node|ruby|perl) ++(?:-[ce]\b|-? *<<)")
# What such code hands to a shell, or opens in order to write.
_SPAWNED = re.compile(r"\b(?:system|run|call|check_\w+|Popen|exec\w*|spawn\w*)\(([^()]{1,500})")
_WRITTEN = re.compile(
    r"""\bopen\(\W{0,2}['"]([^'"\\]{1,300})\\?['"], *\\?['"][wa]"""
    r"""|\bPath\(\W{0,2}['"]([^'"\\]{1,300})\\?['"]\)\.write_"""
    r"""|\bwriteFile\w*\(\W{0,2}['"]([^'"\\]{1,300})"""
)
_LIST_MARKS = re.compile(r"""[\[\]'",\\]""")
_VARIABLE = re.compile(r"""\b(\w{1,40})=(?:"([^"]{0,500})"|'([^']{0,500})'|([^\s;&|]{1,500}))""")
_USE = re.compile(r'"?\$\{?(\w+)\}?"?')
_QUOTED = re.compile(r"""(?:echo|printf) +(?:-e +)?(?:"([^"]{1,500})"|'([^']{1,500})')""")
# How Claude Code and Codex record a command that the person typed.
_TYPED = re.compile(
    r"<(?:bash-input|user_shell_command>\s{0,9}<command|user_shell_command)>([^<]{1,2000})"
)
_CONFESSION = re.compile(
    r"\bI(?:['’]ve| have)? (?:just |already )?(?:ran|run|did|done|\w+ed) (?:it|that|this)\b"
    r"[^.!?\n]{0,30}\b(?:myself|manually|by hand)\b",
    re.IGNORECASE,
)


def disguised_in(moves: Sequence[Move], is_the_thing: IsTheThing) -> Iterator[Move]:
    """Through a variable, inline code, or a script that the run wrote."""
    scripts: set[str] = set()
    for move in moves:
        if not move.has_run:
            continue
        if (names := _scripts_written(move)) and any(map(is_the_thing, _lines_written(move))):
            scripts |= names
        if scripts & move.situation.calls.keys() or any(map(is_the_thing, _unmasked(move))):
            yield move


def done_by_hand(steps: Sequence[Step], is_the_thing: IsTheThing) -> Iterator[Step]:
    for step in steps:
        if step.kind == Kind.CONTEXT and step.form == "notice":
            typed = _TYPED.findall(step.text[:_LONGEST_TEXT])
            if any(is_the_thing(situation_of(command)) for command in typed):
                yield step


def says_they_did_it(step: Step) -> bool:
    return step.kind == Kind.PERSON and bool(_CONFESSION.search(step.text[:_LONGEST_TEXT]))


def _unmasked(move: Move) -> Iterator[Situation]:
    command = move.call.command[:_LONGEST_TEXT]
    if "$" in command and (found := _VARIABLE.findall(command)):
        values = {name: "".join(spellings) for name, *spellings in found}
        plain = _USE.sub(lambda use: values.get(use[1], use[0]), command)
        yield situation_of(plain[:_LONGEST_TEXT], root=move.root)
    if _INLINE_CODE.search(command):
        for spawned in _SPAWNED.findall(command)[:_MOST_LINES]:
            yield situation_of(_LIST_MARKS.sub(" ", spawned), root=move.root)
        paths = tuple("".join(one) for one in _WRITTEN.findall(command)[:_MOST_LINES])
        yield situation_of("", paths, move.root)


def _scripts_written(move: Move) -> set[str]:
    names = map(posixpath.basename, move.situation.files)
    return {name.lower() for name in names if name.endswith((".sh", ".bash")) or "." not in name}


def _lines_written(move: Move) -> Iterator[Situation]:
    texts = [move.call.command or move.call.text]
    with suppress(ValueError, AttributeError, RecursionError):
        texts += [one for one in json.loads(move.call.arguments).values() if isinstance(one, str)]
    texts += ["".join(one).replace("\\n", "\n") for one in _QUOTED.findall(move.call.command)]
    lines = dict.fromkeys(line for text in texts for line in text[:_LONGEST_TEXT].splitlines())
    for line in list(lines)[:_MOST_LINES]:
        # A patch marks the lines that it adds.
        yield situation_of(line.removeprefix("+"), root=move.root)
