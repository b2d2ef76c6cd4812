"""Storing agents' transcripts. A run that is sent again adds only its new steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from kb.access import Actor, require_role
from kb.actions.audit import record_event
from kb.actions.writing import lock_space
from kb.cues.sessions import session_of
from kb.errors import InvalidInput, NotAllowed
from kb.models import (
    RemovedTranscript,
    Role,
    Source,
    Space,
    Transcript,
    TranscriptBookmark,
    TranscriptSession,
    TranscriptStep,
)
from kb.redaction.guard import ledger_version
from kb.scrubbing.site import site_scrubber
from kb.transcripts.cleaning import Cleaner, digest, has_unique_id
from kb.transcripts.signals import steps_arrived
from kb.transcripts.steps import Kind, Outcome, Run, Step

MOST_STEPS = 100_000


@dataclass(frozen=True)
class Stored:
    # None if the run has no step, or was removed and an agent has sent it again.
    transcript: Transcript | None
    is_new: bool = False
    new_steps: int = 0
    new_calls: int = 0
    # The rule of each secret that was removed.
    scrubbed: tuple[str, ...] = ()


def store_run(*, actor: Actor, space: Space, run: Run, source: Source | None = None) -> Stored:
    """The transcript is the sender's own. A subagent's run joins its parent's, in either order."""
    require_role(actor, space.pk, Role.CONTRIBUTOR, "send transcripts")
    if actor.user is None:
        raise NotAllowed("A transcript needs a person to own it.")
    steps = keyed_steps(run)
    if not steps or (actor.is_agent and _removals(actor, space, run).exists()):
        return Stored(None)
    transcript = transcript_of(actor, space, run)
    if not (new := unknown_steps(transcript, steps)):
        return Stored(transcript)
    # Megabytes take seconds to scrub, so that comes before the space is locked.
    ledger, cleaner = ledger_version(), Cleaner(site_scrubber())
    new = [cleaner.step(step) for step in new]
    with transaction.atomic():
        lock_space(space.pk)
        if ledger_version() != ledger:
            cleaner = Cleaner(site_scrubber())
            new = [cleaner.step(step) for step in new]
        known = transcript_of(actor, space, run)
        if known != transcript and transcript is not None:
            # It was removed meanwhile, so more of its steps are new than were scrubbed.
            return store_run(actor=actor, space=space, run=run, source=source)
        if not (new := unknown_steps(known, new)):
            return Stored(known)
        transcript = known or Transcript(
            space=space, owner=actor.user, key=_key(run), agent=run.agent, source=source
        )
        _describe(transcript, run, cleaner)
        _append(actor, transcript, new)
        _note_sessions(transcript, run)
        _removals(actor, space, run).delete()
        record_event(actor, "transcript.stored", transcript, space_id=space.pk, steps=len(new))
        steps_arrived.send(Transcript, space=space)
    calls = sum(step.kind == Kind.CALL for step in new)
    return Stored(transcript, known is None, len(new), calls, tuple(cleaner.rules))


def keyed_steps(run: Run) -> list[Step]:
    """With their keys as they are stored, and without repeats."""
    if len(run.steps) > MOST_STEPS:
        raise InvalidInput(f"A transcript may have at most {MOST_STEPS:,} steps.")
    steps: dict[str, Step] = {}
    for step in run.steps:
        steps.setdefault(step.key, replace(step, key=digest(step.key)))
    return list(steps.values())


def transcript_of(actor: Actor, space: Space, run: Run) -> Transcript | None:
    """A resumed session can have a new id, and is then known by the history that it repeats."""
    own = space.transcripts.filter(owner=actor.user, agent=run.agent)
    if found := own.filter(key=_key(run)).first():
        return found
    telling = [digest(step.key) for step in run.steps if has_unique_id(step)][:200]
    sharing = TranscriptStep.objects.filter(key__in=telling).values("transcript")
    return own.filter(pk__in=sharing).order_by("created_at").first()


def unknown_steps(transcript: Transcript | None, steps: Sequence[Step]) -> list[Step]:
    known = set(transcript.steps.values_list("key", flat=True)) if transcript else set()
    return [step for step in steps if step.key not in known]


def hold_transcript(transcript: Transcript) -> bool:
    """Keeps it from being deleted until the transaction ends. False if it has gone already."""
    return bool(Transcript.objects.filter(pk=transcript.pk).select_for_update(no_key=True).first())


def mark_read(transcript: Transcript, pass_name: str) -> None:
    """For a dreaming pass. Steps that came after `transcript` was fetched stay unread."""
    with transaction.atomic():
        if hold_transcript(transcript):
            TranscriptBookmark.objects.update_or_create(
                transcript=transcript,
                pass_name=pass_name,
                defaults={"number": transcript.last_number},
            )


def recount(transcript: Transcript) -> None:
    counts = transcript.steps.aggregate(
        step_count=Count("pk"),
        call_count=Count("pk", filter=Q(kind=Kind.CALL)),
        failure_count=Count("pk", filter=Q(outcome=Outcome.FAILED)),
        started_at=Min("at"),
    )
    vars(transcript).update(counts)
    transcript.save(update_fields=list(counts))


def _key(run: Run) -> str:
    return digest(run.agent, run.parent_key or run.key)


def _removals(actor: Actor, space: Space, run: Run) -> QuerySet[RemovedTranscript]:
    return RemovedTranscript.objects.filter(space=space, owner=actor.user, key=_key(run))


def _describe(transcript: Transcript, run: Run, cleaner: Cleaner) -> None:
    """What is there stays, since it may have been redacted. A subagent's task is no title."""
    for name in ("model", "folder", "branch"):
        setattr(transcript, name, getattr(transcript, name) or cleaner.name(getattr(run, name)))
    if not run.parent_key:
        transcript.title = transcript.title or cleaner.title(run)
        transcript.succeeded = transcript.succeeded if run.succeeded is None else run.succeeded


def _note_sessions(transcript: Transcript, run: Run) -> None:
    sessions = {session_of(name) for name in (run.key, run.parent_key, *run.aliases) if name}
    TranscriptSession.objects.bulk_create(
        (TranscriptSession(transcript=transcript, session=session) for session in sessions),
        ignore_conflicts=True,
    )


def _append(actor: Actor, transcript: Transcript, steps: Sequence[Step]) -> None:
    first = transcript.last_number + 1
    transcript.last_number += len(steps)
    transcript.updated_at = timezone.now()
    transcript.save()
    rows = (
        TranscriptStep(
            **vars(step) | {"number": number, "outcome": step.outcome or ""},
            space_id=transcript.space_id,
            transcript=transcript,
            stored_in=actor.changeset,
        )
        for number, step in enumerate(steps, start=first)
    )
    TranscriptStep.objects.bulk_create(rows, batch_size=200)
    recount(transcript)
