"""The top of the ladder: a command that checks a rule, or a task to write one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db import transaction

from dreaming.dream import Dream
from dreaming.lessons.page import escaped
from dreaming.models import Checkpoint
from dreaming.promoting.memories import Memory
from dreaming.promoting.moves import WINDOW_DAYS, Move, window_start
from dreaming.promoting.recasting import text_in
from dreaming.promoting.retirements import is_worth_enforcing
from kb.actions.workshop import link_entry, open_item
from kb.compiling.background import split_background
from kb.content import Content
from kb.cues.effects import Effects
from kb.models import Transcript, TranscriptStep
from kb.review import scores
from kb.review.grounds import Ground
from kb.texts import clipped_line
from kb.transcripts.failures import answered_calls, error_in
from kb.transcripts.programs import working_commands
from kb.transcripts.reading import steps_of
from kb.transcripts.steps import Outcome, Step
from kb.transcripts.verdicts import is_check

FEWEST_RUNS = 2
FEWEST_RETURNS = 5
MOST_TASKS = 3
_MOST_TRANSCRIPTS, _MOST_READ = 200, 20
# A longer rule asks for more than any one command could check.
_LONGEST_RULE = 320
_CODE = re.compile(r"`([^`\n]{2,200})`")
_FORBIDS = re.compile(r"\b(?:not|never|no|avoid|instead|without|skip|rather)\b|n['’]t\b", re.I)
_DEMANDS = re.compile(r"\b(?:must|pass(?:es|ing)?|clean|green|before|after|succeeds?)\b", re.I)


def seen_check(dream: Dream, memory: Memory) -> Move | None:
    """The rule's own command, where runs show it failing, and passing once the work was mended."""
    page = memory.page
    if page.kind != "instruction" or not page.approved_id or text_in(page, "check"):
        return None
    if not (command := _command_demanded(memory)):
        return None
    proofs = dict(_proofs(dream, command))
    if len(proofs) < FEWEST_RUNS:
        return None
    return Move(
        page=page,
        ground=Ground.CHECK,
        reason=f"The rule asks for `{command}`. In {len(proofs)} runs that command failed, the "
        "agent changed the code, and it passed. So it can tell whether the rule is kept.",
        figures={"Runs in which it caught a fault": len(proofs)},
        score=scores.PROMOTION.low,
        content=replace(page.content, fields=page.fields | {"check": command}),
        evidence=[item for proof in list(proofs.values())[:FEWEST_RUNS] for item in proof],
    )


def _command_demanded(memory: Memory) -> str:
    text = f"{memory.page.title}\n{split_background(memory.opening)[0]}"
    if len(text) > _LONGEST_RULE:
        return ""
    prose = _CODE.sub("", text)
    if len(named := set(_CODE.findall(text))) != 1 or _FORBIDS.search(prose):
        return ""
    commands = working_commands(written := named.pop().strip())
    is_one_check = len(commands) == 1 and is_check(commands[0])
    return written if is_one_check and _DEMANDS.search(prose) else ""


def _proofs(dream: Dream, command: str) -> Iterator[tuple[str, list[dict[str, str]]]]:
    """By run, quotations of its failure and of its passing."""
    recent = dream.space.transcripts.filter(updated_at__gte=window_start(), failure_count__gt=0)
    latest = recent.order_by("-updated_at").values("pk")[:_MOST_TRANSCRIPTS]
    calls = TranscriptStep.objects.filter(transcript__in=latest, command__contains=command)
    having = Transcript.objects.filter(pk__in=calls.values("transcript")).order_by("-updated_at")
    for transcript in having[:_MOST_READ]:
        if shown := _failed_then_passed(steps_of(transcript), command):
            yield (
                transcript.key,
                [{"target": f"run:{transcript.pk}#{at}", "quote": quote} for at, quote in shown],
            )


def _failed_then_passed(steps: Sequence[Step], command: str) -> list[tuple[int, str]]:
    wanted = [one.words for one in working_commands(command)]
    failure, is_mended = None, False
    for call_at, result_at in answered_calls(steps):
        if call_at is None:
            continue
        call, result = steps[call_at], steps[result_at]
        if call.form == "edit" and result.outcome == Outcome.OK:
            is_mended = failure is not None
        elif command in call.text and [c.words for c in working_commands(call.command)] == wanted:
            if error := error_in(call, result):
                failure, is_mended = (result.number, error) if error in result.text else None, False
            elif failure and is_mended and result.outcome == Outcome.OK:
                return [failure, (call.number, command)]
    return []


def ask_for_checks(dream: Dream, ignored: Sequence[tuple[Memory, Effects]]) -> int:
    """Opens a workshop task for each lesson that telling does not teach. Returns how many."""
    rows = Checkpoint.objects.filter(space=dream.space, pass_name="asking for checks")
    wanted = [
        (memory, effects)
        for memory, effects in ignored
        if min(effects.mistake_returned, effects.runs) >= FEWEST_RETURNS
        and 2 * effects.mistake_returned >= effects.given
        and is_worth_enforcing(memory)
    ]
    asked = (rows.values_list("memory", flat=True).first() or {}) if wanted else {}
    due = [one for one in wanted if one[0].page.pk not in asked][:MOST_TASKS]
    for memory, effects in due:
        actor = dream.writer()
        with transaction.atomic():
            task = open_item(actor=actor, space=dream.space, content=_task(memory, effects))
            asked[memory.page.pk] = task.pk
            rows.update_or_create(
                space=dream.space, pass_name="asking for checks", defaults={"memory": asked}
            )
    return len(due)


def _task(memory: Memory, effects: Effects) -> Content:
    page = memory.page
    why = (
        f"Agents were told this {effects.given} times in the last {WINDOW_DAYS} days, and made "
        f"the mistake anyway {effects.mistake_returned} times."
    )
    return Content(
        title=f"Write a check for “{clipped_line(page.title, 200)}”",
        description=why,
        body=f"Telling agents “{escaped(page.title)}” does not work. A test, a lint rule or a "
        "hook would catch the mistake every time. No run shows such a command, so someone has "
        "to write one.\n",
        fields={
            "type": "task",
            "goal": "A command that fails when this mistake has been made.",
            "closes_when": "The check runs in CI, or an instruction names it as its check.",
            "links": [link_entry("see-also", page)],
        },
    )
