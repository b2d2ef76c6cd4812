"""Recording that evidence contradicts a claim, and overruling that."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from kb.access import Actor, get_visible, require_role
from kb.actions.audit import record_event
from kb.actions.feedback import answerable_for
from kb.actions.following_contradictions import close, drop_fix, is_block, revision_in_use
from kb.actions.notifications import notify
from kb.actions.permissions import role_to_decide
from kb.actions.proposals import propose
from kb.actions.writing import lock_artifact
from kb.content import LONGEST_DESCRIPTION
from kb.contradictions.places import Place, checksum_of, place_of
from kb.errors import InvalidInput, NotAllowed
from kb.linking.citations import Evidence, text_of
from kb.markup.quotes import find_quote
from kb.models import (
    Artifact,
    Contradiction,
    Disproof,
    Notification,
    Proposal,
    Revision,
    Role,
    Snapshot,
    TranscriptStep,
    Via,
)
from kb.models.artifacts import LIVE
from kb.review import scores
from kb.review.outcomes import Outcome
from kb.transcripts.steps import Kind

Grounds, State = Contradiction.Grounds, Contradiction.State
RUNS_THAT_PROVE = 2


@dataclass(frozen=True)
class Against:
    """A passage that contradicts a claim."""

    source: Evidence
    quote: str


@dataclass(frozen=True)
class Fix:
    """`changes` are as `propose` takes them. With none, the fix is to retire the page."""

    reason: str
    changes: Mapping[str, Any] | None = None


@transaction.atomic
def record_contradiction(
    *,
    actor: Actor,
    artifact_id: str,
    version: int,
    claim: str,
    grounds: Contradiction.Grounds,
    against: Sequence[Against],
    fix: Fix | None = None,
) -> Contradiction | None:
    """Flag `claim`, which is words of that version, suspend the page if it is proved wrong, and
    propose the fix if the queue has room. A repeat adds what is new, and tries the fix again.

    On the grounds of runs, each transcript counts as independent: pass one of a family.
    Gives None, and writes nothing, if that version is no longer the one in use (the approved one,
    or else the head), or if a person has overruled all of this evidence.
    """
    page = lock_artifact(actor, artifact_id)
    _require_dreaming(actor)
    revision = revision_in_use(page)
    if revision.version != version or page.status not in LIVE:
        return None
    if (place := place_of(revision.content, claim)) is None:
        raise InvalidInput("The claim is not in that version of the page.")
    offered = [_disproof(actor, page, one) for one in against]
    if not offered:
        raise InvalidInput("A contradiction needs a passage that contradicts the claim.")
    same = page.contradictions.filter(checksum=place.checksum)
    row = same.filter(state=State.OPEN).first()
    overruled = _spent(same)
    fresh = [one for one in offered if one.witness not in overruled]
    if row is None and not fresh:
        return None
    row = row or _opened(actor, page, revision, place, grounds)
    _add(row, fresh)
    if not row.is_proved and _proves(page, grounds, fresh):
        _suspend(actor, row, grounds)
    if fix:
        _propose_fix(actor, row, fix, against)
    return row


@transaction.atomic
def lapse_contradiction(*, actor: Actor, contradiction_id: str) -> Contradiction:
    """Its evidence no longer holds, as when the command has worked again."""
    row = _locked(actor, contradiction_id)
    _require_dreaming(actor)
    if row.is_open:
        close(actor, row, State.LAPSED)
    return row


@transaction.atomic
def dismiss_contradiction(*, actor: Actor, contradiction_id: str) -> Contradiction:
    """The page is right as it is. If this is what suspended it, that reinstates it."""
    row = _locked(actor, contradiction_id)
    require_role(actor, row.space_id, role_to_decide(row.artifact), "dismiss this contradiction")
    if row.is_open:
        close(actor, row, State.DISMISSED)
    return row


@transaction.atomic
def reinstate_page(*, actor: Actor, artifact_id: str) -> Artifact:
    """Put it back into cues and compiled files. The same evidence never suspends it again."""
    page = lock_artifact(actor, artifact_id)
    require_role(actor, page.space_id, Role.MAINTAINER, "reinstate a page")
    for row in page.contradictions.suspending():
        close(actor, row, State.DISMISSED)
    return page


def witness_of(source: Evidence, words: str) -> str:
    if isinstance(source, TranscriptStep):
        return source.transcript.key
    named = source.artifact_id if isinstance(source, Revision) else source.path
    return hashlib.sha256(f"{named}\n{' '.join(words.split())}".encode()).hexdigest()[:32]


def _require_dreaming(actor: Actor) -> None:
    if actor.via != Via.DREAM:
        raise NotAllowed("Only dreaming does this. Report the page as wrong, or propose an edit.")


def _locked(actor: Actor, contradiction_id: str) -> Contradiction:
    rows = Contradiction.objects.visible_to(actor)
    lock_artifact(actor, get_visible(rows, "contradiction", pk=contradiction_id).artifact_id)
    return get_visible(rows, "contradiction", pk=contradiction_id)


def _disproof(actor: Actor, page: Artifact, against: Against) -> Disproof:
    source = against.source
    space_id = source.artifact.space_id if isinstance(source, Revision) else source.space_id
    is_injected = isinstance(source, TranscriptStep) and source.kind == Kind.CONTEXT
    span = find_quote(text_of(source), against.quote)
    if span is None or is_injected or space_id != page.space_id:
        raise InvalidInput("The quotation is not in evidence of this space.")
    words = text_of(source)[slice(*span)]
    return Disproof(
        revision=source if isinstance(source, Revision) else None,
        snapshot=source if isinstance(source, Snapshot) else None,
        step=source if isinstance(source, TranscriptStep) else None,
        start=span[0],
        end=span[1],
        checksum=checksum_of(words),
        witness=witness_of(source, words),
        changeset=actor.changeset,
    )


def _spent(rows: QuerySet[Contradiction]) -> set[str]:
    spent = Disproof.objects.filter(contradiction__in=rows, is_spent=True)
    return set(spent.values_list("witness", flat=True))


def _opened(
    actor: Actor, page: Artifact, revision: Revision, place: Place, grounds: Contradiction.Grounds
) -> Contradiction:
    record_event(actor, "contradiction.found", page, space_id=page.space_id, grounds=str(grounds))
    return Contradiction.objects.create(
        space_id=page.space_id,
        artifact=page,
        revision=revision,
        grounds=grounds,
        changeset=actor.changeset,
        **asdict(place),
    )


def _add(row: Contradiction, offered: list[Disproof]) -> None:
    known = set(row.disproofs.filter(is_spent=False).values_list("witness", flat=True))
    new = [one for one in offered if one.witness not in known]
    for one in new:
        one.contradiction = row
    Disproof.objects.bulk_create(new)


def _proves(page: Artifact, grounds: Contradiction.Grounds, disproofs: list[Disproof]) -> bool:
    if grounds not in (Grounds.OWN_SOURCE, Grounds.RUNS):
        return False
    overruled = _spent(page.contradictions.filter(grounds__in=[Grounds.OWN_SOURCE, Grounds.RUNS]))
    fresh = [one for one in disproofs if one.witness not in overruled]
    if grounds == Grounds.OWN_SOURCE:
        return bool(fresh)
    return len({one.witness for one in fresh if one.step}) >= RUNS_THAT_PROVE


def _suspend(actor: Actor, row: Contradiction, grounds: Contradiction.Grounds) -> None:
    page = row.artifact
    row.grounds, row.is_proved, row.proved_in = grounds, True, actor.changeset
    row.suspends = not is_block(row.revision)
    row.save()
    if page.approved_id:
        kind = Notification.Kind.SUSPENDED if row.suspends else Notification.Kind.DISPROVED
        notify(kind=kind, artifact=page, user_ids=answerable_for(page), actor=actor)
    if row.is_suspension:
        record_event(actor, "artifact.suspended", page, space_id=page.space_id)


def _propose_fix(actor: Actor, row: Contradiction, fix: Fix, against: Sequence[Against]) -> None:
    operation = Proposal.Operation.EDIT if fix.changes else Proposal.Operation.RETIRE
    try:
        with transaction.atomic():
            if row.proposal and row.proposal.state == Proposal.State.ACCEPTED:
                return
            proposal = propose(
                actor=actor,
                artifact_id=row.artifact_id,
                base_version=row.revision.version,
                operation=operation,
                changes=fix.changes,
                reason=fix.reason[:LONGEST_DESCRIPTION],
                evidence=[_as_evidence(one) for one in against if _is_current(one)],
                score=_score_of(row),
            )
            if Outcome(proposal, proposal.artifact).content is None:
                raise InvalidInput("An edit that waits for approval has changed the same place.")
            if proposal != row.proposal:
                drop_fix(row)
                Contradiction.objects.filter(pk=row.pk).update(proposal=proposal)
                row.proposal = proposal
    except InvalidInput:
        # The queue is full, or a person has turned this fix down. The flag stands without it.
        return


def _score_of(row: Contradiction) -> float:
    if row.is_proved:
        return scores.PROVED_FIX
    return scores.MODELS_FIX if row.grounds == Grounds.MODEL else scores.UNPROVED_FIX


def _is_current(against: Against) -> bool:
    """A proposal can quote a page only as it is now."""
    source = against.source
    return not isinstance(source, Revision) or bool(find_quote(source.artifact.body, against.quote))


def _as_evidence(against: Against) -> dict[str, str]:
    source = against.source
    if isinstance(source, TranscriptStep):
        return {"target": source.link_key, "quote": against.quote}
    target = f"page:{source.artifact_id}" if isinstance(source, Revision) else f"source:{source.pk}"
    return {"target": target, "quote": against.quote}
