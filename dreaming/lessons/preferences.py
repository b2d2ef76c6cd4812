"""A person's corrections and standing preferences, told from the steers that hold only once.

No one sign is enough. What a remark means, its grammar and the moment at which it was made each
add to a score, and one that falls a little short waits to be said again in another run.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from dreaming.lessons.draft import FAILED, STRATEGY, WEAK, WORKED, Draft
from dreaming.lessons.generalising import clipped
from dreaming.lessons.meaning import Meaning
from dreaming.lessons.remarks import (
    as_rule,
    as_title,
    generality,
    is_for_all_times,
    is_foreign_rule,
    names_code,
    sentences_of,
    without_objection,
)
from dreaming.lessons.story import LONGEST_QUOTE, Attempt, Story
from dreaming.lessons.switches import Switch, named_instead, switch_between, triggers_for
from kb.cues.cue import holds_words
from kb.transcripts.corrections import corrections_in
from kb.transcripts.steps import Kind

_BASE, _MEANING, _GRAMMAR = 0.25, 0.45, 0.25
_BASE_ALONE, _GRAMMAR_ALONE = 0.2, 0.4
_PLAINLY_GENERAL, _UNMARKED = 0.3, 0.08
_CORRECTING, _SWITCHING = 0.1, 0.2
_NEARBY = 3


@dataclass(frozen=True)
class _Redirection:
    """The command that they objected to, and the one that they named in its place."""

    worse: Attempt
    better: Attempt
    switch: Switch
    commands: tuple[str, ...]
    unless: tuple[str, ...]


def preferences_in(story: Story, meaning: Meaning, *, after: int = 0) -> Iterator[Draft]:
    """In the steps whose numbers are above `after`."""
    # Someone talking to an agent with no hand in the code is a customer, and not the team.
    if story.attempts and all(one.call.form == "other" for one in story.attempts):
        return
    corrections = corrections_in(story.steps)
    first_call = story.attempts[0].call_at if story.attempts else len(story.steps)
    for place, step in enumerate(story.steps):
        if step.kind != Kind.PERSON or step.subagent or step.number <= after:
            continue
        # What comes before the work is the task. Its "should" is what the code will then show.
        remarks = [
            one
            for one in sentences_of(step.text)
            if (place > first_call or is_for_all_times(one))
            and not story.was_told(one, before=place)
        ]
        if not remarks:
            continue
        is_correction = place in corrections
        redirection = _redirection(story, place) if is_correction else None
        score, remark = max((_score(one, meaning), one) for one in remarks)
        score += _CORRECTING * is_correction + _SWITCHING * bool(redirection)
        if score >= WEAK:
            yield _draft(
                story, place, remark, round(min(score, 0.95), 3), is_correction, redirection
            )


def _score(remark: str, meaning: Meaning) -> float:
    general = generality(remark)
    # The examples that the model compares with are English.
    standing = None if is_foreign_rule(remark) else meaning.standing(as_rule(remark))
    if standing is None:
        return _BASE_ALONE + _GRAMMAR_ALONE * general
    score = _BASE + _MEANING * standing + _GRAMMAR * general
    if general >= _PLAINLY_GENERAL:
        return score
    # A bare order is nearly always about the task, and more so if it names the task's code.
    return score - _UNMARKED * (1 + names_code(remark))


def _redirection(story: Story, place: int) -> _Redirection | None:
    words = story.steps[place].text
    before = [one for one in story.attempts if one.call_at < place and one.commands][-_NEARBY:]
    after = [one for one in story.attempts if one.call_at > place and one.commands][:_NEARBY]
    pairs = ((old, new) for old in reversed(before) for new in after if new.succeeded)
    for old, new in pairs:
        for worse, better in ((a, b) for a in old.commands[:8] for b in new.commands[:8]):
            switch = switch_between(worse, better, words)
            switch = switch or named_instead(worse, better, words)
            if switch and (not switch.mark or holds_words(words, switch.mark.split()[0])):
                triggers = triggers_for(switch, worse, old.call.command, new.call.command)
                return _Redirection(old, new, switch, *triggers)
    return None


def _draft(
    story: Story,
    place: int,
    remark: str,
    score: float,
    is_correction: bool,
    redirection: _Redirection | None,
) -> Draft:
    rule = story.general(as_rule(remark))
    passage = _passage(story.steps[place].text, remark)
    cited = [story.cite(place, "The person said", passage)]
    changed = _last_changed(story, place) if is_correction and not redirection else ""
    # With no task before it, the message itself says what the work is about.
    task = story.task_before(place) or without_objection(story.task_before(place + 1))
    trigger = f"A task like “{clipped(task, 100)}”" if task else "Any task in this repository"
    signal = "The change can be checked against the person's words, and is not corrected again."
    why = "A person stated this as the way things are done."
    if redirection:
        old, new = (
            story.general(one) for one in (redirection.switch.worse, redirection.switch.better)
        )
        cited.append(story.cite(redirection.worse.call_at, "The agent had tried"))
        cited.append(story.cite(redirection.better.call_at, "It then ran"))
        trigger, signal = f"About to run `{old}`", f"The run uses `{new}`, and not `{old}`."
        why = f"A person corrected an agent that ran `{old}`, and `{new}` then worked."
    elif is_correction:
        why = "An agent did otherwise, and a person corrected it."
        if changed:
            why = f"A person corrected an agent that was changing `{changed}`."
            trigger = f"Work like that on `{changed}`"
    return Draft(
        title=as_title(rule),
        outcome=FAILED if is_correction else WORKED,
        category=STRATEGY,
        why=why,
        trigger=trigger,
        prefer=story.general(f"{rule.rstrip('.')}. {passage.partition(remark)[2]}"),
        signal=signal,
        commands=redirection.commands if redirection else (),
        unless=redirection.unless if redirection else (),
        # A file outside the repository has no glob.
        paths=(changed,) if changed[:1].isalnum() else (),
        task=task,
        cited=tuple(cited),
        score=score,
    )


def _passage(message: str, remark: str) -> str:
    """The remark's whole line if that is short, since its reason often stands beside it."""
    line = next((one for one in message.splitlines() if remark in one), remark)
    return line.strip() if len(line) <= LONGEST_QUOTE and "lorewell" not in line else remark


def _last_changed(story: Story, place: int) -> str:
    """The file of the last edit made or tried since the person's turn before."""
    for step in reversed(story.steps[:place]):
        if step.kind == Kind.PERSON:
            break
        if step.form == "edit" and step.paths:
            return story.general(step.paths[0])
    return ""
