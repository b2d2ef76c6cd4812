"""The pass: read what is new in the transcripts, then propose what has earned it."""

from dataclasses import dataclass
from functools import cached_property

from django.db import transaction
from django.db.models import QuerySet

from dreaming import records
from dreaming.dream import Dream
from dreaming.lessons.dead_ends import stuck_on, telling_word, way_past
from dreaming.lessons.draft import ENOUGH, Draft
from dreaming.lessons.keeping import SupportWaiting, keep_lesson
from dreaming.lessons.likeness import Gist, are_one
from dreaming.lessons.meaning import Meaning
from dreaming.lessons.page import content_of
from dreaming.lessons.shelf import Shelf
from dreaming.lessons.signals import drafts_in
from dreaming.lessons.story import Story
from dreaming.models import Sighting
from dreaming.outdating.answered import corrects_a_page
from kb.actions.artifacts import EditConflict
from kb.actions.dream_limits import QueueFull
from kb.actions.transcripts import hold_transcript, mark_read
from kb.content import Content
from kb.errors import LorewellError
from kb.models import Transcript, TranscriptStep
from kb.transcripts.reading import read_through, steps_of, unread_transcripts

PASS_NAME = "lessons"
# Older ones are no longer compared, which keeps a dream's cost flat.
MOST_WAITING = 500
_MOST_RIVALS = 3


@dataclass
class _Waiting:
    row: Sighting
    draft: Draft

    @cached_property
    def content(self) -> Content:
        return content_of(self.draft, {self.row.transcript_id: self.row.transcript.folder})

    @cached_property
    def gist(self) -> Gist:
        return Gist.of(self.content)


def learn_lessons(dream: Dream) -> None:
    meaning = Meaning.of(dream.space)
    unread = list(unread_transcripts(dream.space, PASS_NAME))
    for done, transcript in enumerate(unread):
        dream.progress.report("Reading transcripts for lessons", done, len(unread))
        _read(transcript, meaning)
        records.count("transcript read,transcripts read")
    rows = Sighting.objects.filter(transcript__space=dream.space, draft__isnull=False)
    if not (unread or rows.filter(is_due=True).exists()):
        return
    latest = rows.select_related("transcript").order_by("-is_due", "-pk")[:MOST_WAITING]
    waiting = [_Waiting(row, Draft.from_json(row.draft)) for row in latest]
    for one in waiting:
        one.draft = _with_way_past(dream, one, unread) or one.draft
    shelf = Shelf(dream.reader, dream.space, meaning)
    groups = _grouped(waiting, meaning)
    for done, group in enumerate(groups):
        dream.progress.report("Proposing lessons", done, len(groups))
        _settle(dream, group, shelf)
    records.leave("draft of a lesson,drafts of lessons", rows.filter(is_due=True).count())


def story_of(transcript: Transcript) -> Story:
    return Story(transcript.pk, steps_of(transcript), transcript.folder)


def _read(transcript: Transcript, meaning: Meaning) -> None:
    drafts = drafts_in(story_of(transcript), meaning, after=read_through(transcript, PASS_NAME))
    with transaction.atomic():
        if not hold_transcript(transcript):
            return
        rows = Sighting.objects.filter(transcript=transcript)
        settled = set(rows.filter(draft__isnull=True).values_list("step", flat=True))
        # The run may since have got past what had stopped it.
        rows.filter(draft__outcome="ABANDONED").delete()
        for draft in drafts:
            if draft.primary.step not in settled:
                Sighting.objects.update_or_create(
                    transcript=transcript,
                    step=draft.primary.step,
                    defaults={"draft": draft.as_json(), "is_due": True},
                )
        mark_read(transcript, PASS_NAME)


def _with_way_past(dream: Dream, one: _Waiting, unread: list[Transcript]) -> Draft | None:
    """A new dead end is held against earlier runs, and an old one against the new runs."""
    if (command := stuck_on(one.draft)) is None:
        return None
    calls = TranscriptStep.objects.filter(
        space=dream.space, command__contains=telling_word(command)
    )
    rivals = dream.space.transcripts.filter(pk__in=calls.values("transcript"))
    rivals = rivals if one.row.is_due else rivals.filter(pk__in=[new.pk for new in unread])
    rivals = rivals.exclude(key=one.row.transcript.key).order_by("-updated_at")
    drafts = (way_past(one.draft, story_of(rival)) for rival in rivals[:_MOST_RIVALS])
    return next(filter(None, drafts), None)


def _grouped(waiting: list[_Waiting], meaning: Meaning) -> list[list[_Waiting]]:
    """The best first, among the groups and within each."""
    groups: list[list[_Waiting]] = []
    for one in sorted(waiting, key=lambda one: (-one.draft.score, one.row.pk)):
        if group := next((g for g in groups if are_one(g[0].gist, one.gist, meaning)), None):
            group.append(one)
        else:
            groups.append([one])
    return groups


def _settle(dream: Dream, group: list[_Waiting], shelf: Shelf) -> None:
    best, *others = group
    # A task that is tried again brings its own steers again, which shows nothing.
    runs, tasks = {one.row.transcript.key for one in group}, {one.draft.task for one in group}
    recurs = len(runs) > 1 and (len(tasks) > 1 or bool(best.draft.error))
    if not (best.draft.score >= ENOUGH or recurs or shelf.twin_of(best.content)):
        _rows(group).update(is_due=False)
        return
    if corrects_a_page(dream, best.draft, best.row.transcript):
        _rows(group).update(draft=None)
        return
    try:
        keep_lesson(
            actor=dream.reader,
            space=dream.space,
            draft=best.draft,
            repeats=[one.draft for one in others],
            shelf=shelf,
            writer=dream.writer,
        )
    except (QueueFull, SupportWaiting, EditConflict):
        _rows(group).update(is_due=True)
        return
    except LorewellError:
        # It was turned down, or its evidence has gone. Any others get their own turn.
        _rows([best]).update(draft=None)
        if others:
            _settle(dream, others, shelf)
        return
    _rows(group).update(draft=None)


def _rows(group: list[_Waiting]) -> QuerySet[Sighting]:
    return Sighting.objects.filter(pk__in=[one.row.pk for one in group])
