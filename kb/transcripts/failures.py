"""Which results really failed, whether or not the transcript says so.

A pipe, a `;` or an `|| true` hides a command's exit status, and some formats record none. Then only
the output tells, and only if the command did something: `cat build.log` fails at nothing.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kb.cues.marking import strip_injected
from kb.texts import without_colours
from kb.transcripts.programs import only_shows, programs_in
from kb.transcripts.steps import Kind, Outcome, Step

LONGEST_ERROR = 240
_READ_AT_EACH_END = 20_000
_LONGEST_LINE = 600

# A runner's own word that its tests, build or checks did not pass.
VERDICT = re.compile(
    r"^\W{0,8}(?:FAIL(?:ED|URES?)?|BUILD FAIL\w+|not ok \d+|Failed!)(?![\w=])"
    r"|\s(?:FAILED|\.\.\. (?:FAIL|ERROR))(?:\s+\[ *\d+%\])?$"
    r"|^(?:\W*|[\w ]{1,20}: +|.*[,|] )[1-9]\d* (?:\w+ )?(?:failed|failing|failures?|errors?)"
    r"(?:$|[,.:;]| in | \(| \|| generated)"
    r"|^\W*(?:Found )?[1-9]\d* (?:errors?|issues?|problems?|offen[cs]es?)\b(?! \(0 errors)"
    r"|\b(?:Failures|Failed|Errors): +[1-9]|^test result: FAILED"
    r"|^\W*(?:npm (?:ERR!|error)|ELIFECYCLE|g?make(?:\[\d+\])?: \*\*\*)"
    r"|(?i:\b(?:build|compilation|task|command|tests?) failed\W*$)"
)
_BAD_STATUS = re.compile(r"(?i)^\W*(?:process )?exit(?:ed with)? (?:status|code):? [1-9]\d*\W*$")
# Where a compiler or a linter found fault with the code.
DIAGNOSTIC = re.compile(
    r"^\S+\.\w{1,6}(?::\d+:\d+:|\(\d+,\d+\):|:\d+: (?=error))(?! *(?i:warning|note|info|help))"
    r"|^error(?:\[\w+\]| [A-Z]+\d+):"
)
# A program says why it stopped. Tests that pass may log the same.
_COMPLAINT = re.compile(
    r"^(?:\[[\w: -]{1,30}\] |[\w./-]{1,40}:? )?(?:ERROR|FATAL)\b[: \]]"
    r"|^(?:[\w./-]{1,40}: )?(?i:error|fatal(?: error)?|panic)(?: ?\[\w+\])?: "
    r"|^(?:E +|Uncaught )?(?:\w+\.)*\w*(?:Error|Exception)(?: \[\w+\])?: "
    r"|^Traceback \(most recent call last\)|^Exception in thread |^thread '.*' .*panicked"
    r"|^Segmentation fault|^(?i:unknown|unrecognized|invalid) (?:command|flag|option|argument)"
)
# A shell names itself only to complain. In what it is handed to evaluate, zsh is `(eval)`.
SHELL_SAYS = re.compile(
    r"^(?:[\w/]*/|-)?(?P<shell>bash|zsh|dash|ash|fish|sh|\(eval\)):(?:\w+:)?(?: line)? ?(?:\d+:)? "
    r"(?!warning|no job control|cannot set terminal)(?P<message>.+)"
)
# How the shell and the system's own tools refuse: `name: reason`.
_REFUSAL = re.compile(
    r"^[\w./()-]{1,60}:(?:\d+:)? .*?(?i:command not found|: not found$|no such file or directory"
    r"|permission denied|operation not permitted|(?:illegal|invalid|unrecognized|unknown) option"
    r"|no matches found|syntax error|parse error|connection refused|could not resolve)"
    r"|is not recognized as (?:an internal|the name of)"
)
PASSED = re.compile(
    r"^\W{0,8}(?:ok|OK|PASS(?:ED)?|BUILD SUCCESS\w*|All (?:checks|tests) passed|Success)\b"
    r"|\b[1-9]\d* (?:tests? )?(?:passed|passing)\b|\b0 (?:failures|failed|errors|issues)\b"
    r"|^test result: ok"
)
# Gemini CLI reports every command as a form, with `Error: (none)` for one that went well.
_LABELS = re.compile(r"^(?:\w[\w ]{0,20}: \((?:none|empty)\)$|Output: )", re.MULTILINE)
# These say that it failed, and not why.
_FRAME = re.compile(r"(?i)^\W*(?:exit code|traceback \(|<?/?(?:returncode|output)>|usage:)|^\W*$")
_TAGS = re.compile(r"</?tool_use_error>")


@dataclass(frozen=True)
class Failure:
    # The place of its call among the steps.
    call: int | None
    # The line that says most, as it was printed. Empty if nothing was.
    error: str
    is_flagged: bool


def failures_in(steps: Sequence[Step]) -> dict[int, Failure]:
    """By the result's place among the steps."""
    found = {}
    for call, result in answered_calls(steps):
        error = error_in(None if call is None else steps[call], steps[result])
        if error is not None:
            found[result] = Failure(call, error, steps[result].outcome == Outcome.FAILED)
    return found


def answered_calls(steps: Sequence[Step]) -> Iterator[tuple[int | None, int]]:
    """The places of each result's call and of the result."""
    calls: dict[tuple[str, str], int] = {}
    for place, step in enumerate(steps):
        if step.kind == Kind.CALL:
            calls[step.subagent, step.call_id] = place
        elif step.kind == Kind.RESULT:
            yield calls.get((step.subagent, step.call_id)), place


def error_in(call: Step | None, result: Step) -> str | None:
    """None if it did not fail. A call that was rejected or cancelled did not."""
    if result.outcome == Outcome.FAILED:
        return _telling(lines_of(result.text))
    if result.outcome not in (Outcome.OK, None) or call is None or not call.command:
        return None
    lines = lines_of(result.text)
    return _telling(lines) if _shows_failure(call.command, lines) else None


def lines_of(output: str) -> list[str]:
    output = strip_injected(output)
    if len(output) > 2 * _READ_AT_EACH_END:
        output = f"{output[:_READ_AT_EACH_END]}\n{output[-_READ_AT_EACH_END:]}"
    output = _LABELS.sub("", without_colours(output))
    return [line[:_LONGEST_LINE].rstrip() for line in output.splitlines()]


def _shows_failure(command: str, lines: list[str]) -> bool:
    ends = lines[:3] + lines[-3:]
    if any(map(SHELL_SAYS.match, ends)) and not any(map(PASSED.search, lines)):
        return True
    if only_shows(command):
        own = [line for line in ends if line.startswith((*programs_in(command), "fatal"))]
        return any(_REFUSAL.search(line) or line.startswith("fatal: ") for line in own)
    if any(sign.search(line) for line in lines for sign in (VERDICT, DIAGNOSTIC, _BAD_STATUS)):
        return True
    for line in reversed(lines):
        if PASSED.search(line):
            return False
        if _COMPLAINT.search(line) or _REFUSAL.search(line):
            return True
    return False


def _telling(lines: list[str]) -> str:
    said = [text for line in lines if not _FRAME.match(text := _TAGS.sub("", line).strip())]
    # A traceback ends in its cause, where other output opens with it.
    if any(line.startswith("Traceback (") for line in lines):
        said.reverse()
    ranked = (
        line
        for pattern in (SHELL_SAYS, _REFUSAL, _COMPLAINT, DIAGNOSTIC, VERDICT)
        for line in said
        if pattern.search(line)
    )
    line = next(ranked, said[0] if said else "")
    return line if len(line) <= LONGEST_ERROR else line[:LONGEST_ERROR].rsplit(" ", 1)[0]
