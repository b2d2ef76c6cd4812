"""Reading a run once for what may outdate a page, and keeping which of its steps show that."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction

from dreaming.lessons.story import Attempt, Story
from dreaming.models import Observation
from dreaming.outdating.breakages import breakages_in, commands_in
from dreaming.outdating.clues import clue_word, number_of
from dreaming.outdating.installed import versions_shown
from dreaming.outdating.moves import moves_in
from kb.actions.transcripts import hold_transcript, mark_read
from kb.models import Transcript
from kb.transcripts.reading import steps_of

PASS_NAME = "newer evidence"
MOST_FROM_ONE_RUN = 300
Kind = Observation.Kind


@dataclass(frozen=True)
class _Seen:
    kind: Observation.Kind
    # What it is about: a word of a command, a path or a package.
    subject: str
    attempt: Attempt
    worked: Attempt | None = None
    place: int = 0
    is_guess: bool = False


def observe(transcript: Transcript) -> set[str]:
    """Gives the clue words of what is new."""
    latest = {
        (seen.kind, seen.subject, seen.attempt.call.command * (seen.kind == Kind.COMMAND)): seen
        for seen in sorted(
            _seen_in(Story(transcript.pk, steps_of(transcript), transcript.folder)), key=_rank
        )
    }
    kept = list(latest.values())[-MOST_FROM_ONE_RUN:]
    with transaction.atomic():
        if not hold_transcript(transcript):
            return set()
        ids = dict(transcript.steps.values_list("number", "pk"))
        Observation.objects.filter(transcript=transcript).delete()
        Observation.objects.bulk_create(
            Observation(
                space_id=transcript.space_id,
                transcript=transcript,
                kind=seen.kind,
                clue=number_of(clue_word(seen.subject)),
                call_id=ids[seen.attempt.call.number],
                result_id=ids[seen.attempt.result.number],
                remedy_id=ids.get(seen.worked.call.number) if seen.worked else None,
                place=seen.place,
                is_guess=seen.is_guess,
            )
            for seen in kept
            if {seen.attempt.call.number, seen.attempt.result.number} <= ids.keys()
        )
        mark_read(transcript, PASS_NAME)
    return {clue_word(seen.subject) for seen in kept} - {""}


def _rank(seen: _Seen) -> tuple[bool, bool]:
    """Of a run's repeats the last is kept, so those that show a remedy go last."""
    return seen.kind != Kind.VERSION, seen.worked is not None


def _seen_in(story: Story) -> Iterator[_Seen]:
    for one in breakages_in(story):
        subject = one.refusal.blamed or one.refusal.command.words[0]
        place = commands_in(one.worked).index(one.better) if one.worked and one.better else 0
        yield _Seen(Kind.COMMAND, subject, one.failed, one.worked, place, one.is_guess)
    for failed, worked, path in moves_in(story):
        yield _Seen(Kind.PATH, path, failed, worked)
    for attempt in story.attempts:
        if attempt.succeeded:
            for name in versions_shown(attempt.call.command, attempt.result.text):
                yield _Seen(Kind.VERSION, name, attempt)
