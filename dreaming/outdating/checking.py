"""The pass: read what is new in the runs, then examine the pages that anything new may bear on."""

import logging
from collections.abc import Collection, Sequence

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Count, F, Max, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Coalesce, Concat

from dreaming.attention import most_urgent_first
from dreaming.digests import digest
from dreaming.dream import Dream
from dreaming.models import Checkpoint, Examination
from dreaming.outdating.clues import clues_in
from dreaming.outdating.commands import Commands
from dreaming.outdating.findings import Examined
from dreaming.outdating.later_sources import LaterSources
from dreaming.outdating.observing import PASS_NAME, observe
from dreaming.outdating.paths import Paths
from dreaming.outdating.recording import UNOFFERED, Recorder, lacks_fix
from dreaming.outdating.runs import Runs
from dreaming.outdating.versions import Versions
from dreaming.records import leave
from kb.actions.dream_limits import has_room
from kb.errors import InvalidInput, NotFound
from kb.models import Artifact, Contradiction, Snapshot, Space
from kb.models.artifacts import LIVE
from kb.review import scores
from kb.transcripts.reading import unread_transcripts

KINDS = ("note", "instruction", "decision", "cue", "lesson")
MOST_RUNS = 500
MOST_PAGES = 20_000
_BATCH = 200
# Past this many clues, it is quicker to examine every page than to search for them.
_MOST_SOUGHT = 300
# What one odd page can cause, or evidence that goes while it is checked.
_ODDITIES = (InvalidInput, NotFound, ObjectDoesNotExist, LookupError, ValueError, RecursionError)

logger = logging.getLogger(__name__)


def check_newer_evidence(dream: Dream) -> None:
    examinations = Examination.objects.filter(artifact__space=dream.space, is_due=False)
    checkpoint, _ = Checkpoint.objects.get_or_create(space=dream.space, pass_name=PASS_NAME)
    _follow_imports(checkpoint, examinations)
    _read_runs(dream, checkpoint, examinations)
    _retry_fixes(dream.space, examinations)
    done = examinations.filter(revision_id=Coalesce("artifact__approved", "artifact__head"))
    due = checked_pages(dream).exclude(pk__in=done.values("artifact"))
    ids = list(most_urgent_first(due).values_list("pk", flat=True))
    now = ids if dream.is_thorough else ids[:MOST_PAGES]
    leave(
        "page to check against newer evidence,pages to check against newer evidence",
        len(ids) - len(now),
    )
    examiner = _Examiner(dream)
    for batch in dream.progress.in_batches("Checking pages against newer evidence", now, _BATCH):
        examiner.examine(batch)


def checked_pages(dream: Dream) -> QuerySet[Artifact]:
    return dream.pages.filter(kind__in=KINDS, status__in=LIVE)


def pages_with(pages: QuerySet[Artifact], words: Collection[str]) -> QuerySet[Artifact]:
    """Those whose head or approved version may have one of these clue words."""
    gap = Value(" ")
    texts = (
        text
        for prefix in ("", "approved__")
        for name in ("title", "description", "body", "fields")
        for text in (Cast(F(prefix + name), TextField()), gap)
    )
    pages = pages.alias(text=Concat(*texts, output_field=TextField()))
    return pages.filter(text__iregex="|".join(sorted(words)))


class _Examiner:
    def __init__(self, dream: Dream) -> None:
        self._dream, space, runs = dream, dream.space, Runs(dream.space)
        self._checks = (
            Commands(runs),
            Paths(space, runs),
            Versions(space, runs),
            LaterSources(space),
        )

    def examine(self, page_ids: Sequence[str]) -> None:
        pages = checked_pages(self._dream).select_related("head", "approved").defer("body", "names")
        by_id = pages.in_bulk(page_ids)
        earlier = Examination.objects.filter(artifact__in=page_ids)
        open_ids = dict(earlier.values_list("artifact", "contradiction_ids"))
        made = [self._examine(by_id[pk], open_ids.get(pk, [])) for pk in page_ids if pk in by_id]
        still_there = set(Artifact.objects.filter(pk__in=page_ids).values_list("pk", flat=True))
        Examination.objects.bulk_create(
            [one for one in made if one.artifact_id in still_there],
            update_conflicts=True,
            unique_fields=["artifact"],
            update_fields=["revision_id", "is_due", "contradiction_ids", "waits_for_room"],
        )

    def _examine(self, page: Artifact, earlier_ids: list[str]) -> Examination:
        examined = Examined(page)
        done = Examination(
            artifact=page, revision_id=examined.revision.pk, contradiction_ids=earlier_ids
        )
        try:
            clues = clues_in(examined.content)
            found = [one for check in self._checks for one in check.check(examined, clues)]
            if found or earlier_ids:
                rows = Recorder(self._dream, examined).settle(found, earlier_ids)
                done.contradiction_ids = [row.pk for row in rows]
                is_full = not has_room(page.space_id, scores.FIX.low)
                done.waits_for_room = is_full and any(map(lacks_fix, rows))
        except _ODDITIES:
            logger.exception("Page %s could not be checked against newer evidence", page.pk)
        return done


def _read_runs(dream: Dream, checkpoint: Checkpoint, examinations: QuerySet[Examination]) -> None:
    unread = list(unread_transcripts(dream.space, PASS_NAME))
    now = unread if dream.is_thorough else unread[:MOST_RUNS]
    leave(
        "run to read for outdated advice,runs to read for outdated advice", len(unread) - len(now)
    )
    if not now:
        return
    # If the dream is killed among the runs, the next finds no fingerprint and examines every page.
    Checkpoint.objects.filter(pk=checkpoint.pk).update(fingerprint="")
    words: set[str] = set()
    for done, transcript in enumerate(now):
        dream.progress.report("Reading transcripts for outdated advice", done, len(now))
        words |= observe(transcript)
    # Any run may show that what failed works again.
    bearing = ~Q(contradiction_ids=[])
    if len(words) > _MOST_SOUGHT:
        bearing = Q()
    elif words:
        bearing |= Q(artifact__in=pages_with(checked_pages(dream), words).values("pk"))
    examinations.filter(bearing).update(is_due=True)
    checkpoint.save(update_fields=["fingerprint"])


def _follow_imports(checkpoint: Checkpoint, examinations: QuerySet[Examination]) -> None:
    evidence = Snapshot.objects.filter(space=checkpoint.space_id, is_evidence=True)
    state = evidence.aggregate(
        all=Count("pk"), current=Count("pk", filter=Q(is_current=True)), latest=Max("created_at")
    )
    if checkpoint.fingerprint != (fingerprint := digest(str(state))):
        examinations.update(is_due=True)
        checkpoint.fingerprint = fingerprint
        checkpoint.save(update_fields=["fingerprint"])


def _retry_fixes(space: Space, examinations: QuerySet[Examination]) -> None:
    displaced = Contradiction.objects.filter(space=space, proposal__state__in=UNOFFERED).standing()
    lacking = Q(waits_for_room=True) | Q(artifact__in=displaced.values("artifact"))
    waiting = examinations.filter(lacking).exclude(contradiction_ids=[])
    if waiting.exists() and has_room(space.pk, scores.FIX.low):
        waiting.update(is_due=True)
