"""A command that failed, and passed unchanged once another had cleared the way."""

from dreaming.lessons.draft import ENOUGH, RECOVERY, WEAK, WORKED, Draft
from dreaming.lessons.generalising import clipped
from dreaming.lessons.obstacles import Obstacle
from dreaming.lessons.story import Attempt, Story, own_words
from dreaming.lessons.switches import is_named, name_of, written
from kb.cues.cue import holds_words
from kb.cues.shell import Command
from kb.transcripts.programs import commands_of
from kb.transcripts.steps import Kind


def repair_of(
    story: Story,
    failed: Attempt,
    obstacle: Obstacle | None,
    between: list[Attempt],
    passed: Attempt,
) -> Draft | None:
    error = obstacle.line if obstacle else failed.error or ""
    tried = failed.commands or list(commands_of(failed.call.command))
    remedies = _remedies(failed, between, passed)
    if not (remedies and tried) or (failed.is_about_code and not obstacle):
        return None
    fix, remedy = remedies[-1]
    if story.was_shown(name_of(remedy), before=fix.call_at):
        return None
    advice = _advice(story, failed, fix, remedy)
    command = next((one for one in tried if is_named(one, error)), tried[-1])
    if not (obstacle or advice or remedy.words[0] == command.words[0]):
        return None
    # One machine lacked the program, which says nothing about the project.
    if not advice and "install" in remedy.words and command.words[0] in remedy.words[1:]:
        return None
    name, whole = (clipped(story.general(one), 80) for one in (name_of(command), written(remedy)))
    shown = clipped(story.general(error), 120)
    # Installing or making what an error calls missing needs no lesson, until it keeps happening.
    is_evident = "install" in remedy.words or any(holds_words(error, w) for w in remedy.words[1:])
    return Draft(
        title=f"Run {whole} when {name} says “{clipped(shown, 50)}”",
        outcome=WORKED,
        category=RECOVERY,
        why=f"`{name}` failed, and then passed unchanged once `{whole}` had been run.",
        trigger=f"`{name}` fails with this error",
        prefer=f"`{whole}`, then the same command again",
        signal=f"`{name}` ends without “{shown}”.",
        error=error,
        task=story.task_before(failed.call_at),
        cited=(
            story.cite(failed.result_at, "The error was", error),
            story.cite(failed.call_at, "The agent had run"),
            *([story.cite(advice, "A person said")] if advice else []),
            story.cite(fix.call_at, "This cleared the way"),
        ),
        score=ENOUGH + 0.15 if advice or (obstacle and not is_evident) else WEAK,
    )


def _remedies(
    failed: Attempt, between: list[Attempt], passed: Attempt
) -> list[tuple[Attempt, Command]]:
    """What was run since the failure, up to the command itself in the line that passed."""
    tried = {written(one) for one in failed.commands}
    last = max((at for at, one in enumerate(passed.commands) if written(one) in tried), default=0)
    ran = [(one, part) for one in between if one.succeeded for part in one.commands]
    ran += [(passed, part) for part in passed.commands[:last]]
    return [(one, part) for one, part in ran if written(part) not in tried]


def _advice(story: Story, failed: Attempt, fix: Attempt, remedy: Command) -> int | None:
    """The place of the words in which a person named the remedy."""
    for at in range(failed.result_at, fix.call_at):
        step = story.steps[at]
        if step.kind == Kind.PERSON and holds_words(own_words(step.text), name_of(remedy)):
            return at
    return None
