"""Turns the best chores into proposals, and leaves most of the queue to graver things."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from dreaming.consolidating import chores
from dreaming.consolidating.drafts import Draft
from dreaming.consolidating.link_targets import Targets
from dreaming.consolidating.links import draft_connection, draft_repair
from dreaming.consolidating.listing import live_pages
from dreaming.consolidating.merges import draft_merge, draft_supersession
from dreaming.consolidating.reader import Reader, passing_over
from dreaming.dream import Dream
from dreaming.models import Chore
from kb.actions.dream_limits import QueueFull, has_room
from kb.actions.proposals import propose
from kb.actions.rejections import rejection_of
from kb.errors import InvalidInput, NotFound
from kb.models import Contradiction, Proposal, Space, Via
from kb.models.proposals import SUGGESTED
from kb.review.combining import combined
from kb.review.grounds import Ground

_Kind, _State = Chore.Kind, Proposal.State
MOST_OPEN = {_Kind.SUPERSEDE: 5, _Kind.MERGE: 5, _Kind.REPAIR: 3, _Kind.CONNECT: 2}
DRAFTS_PER_DREAM = 200


def offer_chores(dream: Dream, targets: Targets) -> None:
    space = dream.space
    if not (waiting := list(chores.waiting(space).order_by("-score", "pk"))):
        return
    offers = _Offers(dream, Reader(space), targets, _busy_pages(space))
    room = _room_by_kind(space)
    drafts = 0
    for chore in waiting:
        if room[chore.kind] <= 0 or not offers.busy.isdisjoint((chore.page_id, chore.other_id)):
            continue
        is_spent = drafts >= DRAFTS_PER_DREAM and not dream.is_thorough
        if is_spent or not has_room(space.pk, chore.score):
            break
        dream.progress.report("Proposing merges and repairs", drafts := drafts + 1, len(waiting))
        room[chore.kind] -= offers.offer(chore)


def _room_by_kind(space: Space) -> dict[str, int]:
    asked = Chore.objects.filter(space=space, proposal__state=_State.OPEN)
    open_kinds = [kind for kind, _ in asked.values_list("kind", "proposal").distinct()]
    room = {kind.value: most - open_kinds.count(kind) for kind, most in MOST_OPEN.items()}
    # Orphans never run out, so each one that a person decided would bring another overnight.
    if "links" not in space.accepts_automatically:
        room[_Kind.CONNECT] -= space.proposals.filter(
            ground=Ground.ORPHAN,
            state__in=[_State.ACCEPTED, _State.REJECTED],
            created_at__date__gt=timezone.localdate() - timedelta(weeks=1),
        ).count()
    return room


@dataclass
class _Offers:
    dream: Dream
    reader: Reader
    targets: Targets
    busy: set[str]

    def offer(self, chore: Chore) -> bool:
        """Says whether that has taken a place in the queue."""
        draft = proposal = None
        with passing_over(chore.page_id):
            draft = self._draft(chore)
        try:
            if draft:
                proposal = self._earlier(draft) or self._propose(draft, chore.score)
        except QueueFull:
            return False
        except (InvalidInput, NotFound):
            pass
        members = [draft.page.pk, *(one.pk for one in draft.absorbed)] if draft else []
        same = Q(pk=chore.pk) | Q(kind=_Kind.MERGE, page__in=members, other__in=members)
        Chore.objects.filter(same).update(is_done=True, proposal=proposal)
        if is_open := proposal is not None and proposal.state == _State.OPEN:
            self.busy.update(members)
        return is_open

    def _draft(self, chore: Chore) -> Draft | None:
        if chore.kind == _Kind.MERGE:
            return draft_merge(chore, self.reader, self.busy)
        if chore.kind == _Kind.SUPERSEDE:
            return draft_supersession(chore, self.reader)
        if chore.kind == _Kind.REPAIR:
            return draft_repair(chore, self.reader, self.targets)
        return draft_connection(chore, self.reader)

    def _earlier(self, draft: Draft) -> Proposal | None:
        """Asked before writing, so that a refusal opens no change set."""
        same = self.dream.space.proposals.filter(fingerprint=draft.fingerprint)
        ended = same.filter(state__in=[_State.REJECTED, _State.WITHDRAWN, _State.EXPIRED]).first()
        if not ended and rejection_of(self.dream.space.pk, draft.fingerprint):
            raise InvalidInput("A person has rejected this.")
        return ended

    def _propose(self, draft: Draft, score: float) -> Proposal:
        page = draft.page
        start = combined(page.content, [one.head_revision for one in draft.absorbed])
        start = start if draft.absorbed else page.content
        return propose(
            actor=self.dream.writer(),
            artifact_id=page.pk,
            base_version=page.version,
            operation=draft.operation,
            changes=(draft.content or start).changes_from(start),
            absorbing={one.pk: one.version for one in draft.absorbed},
            successor_id=draft.successor.pk if draft.successor else None,
            reason=draft.reason,
            evidence=draft.evidence,
            grounds=draft.grounds,
            score=score,
        )


def _busy_pages(space: Space) -> set[str]:
    """Something else is being decided about these, or they have changed since they were read."""
    waiting = space.proposals.filter(state=_State.OPEN).exclude(operation=Proposal.Operation.NEW)
    # An import can suggest a description for most of its pages, which may wait for ever.
    waiting = waiting.exclude(via=Via.IMPORT, reason__startswith=SUGGESTED)
    settled = live_pages(space).filter(sketch__version=F("version"))
    return {
        *waiting.values_list("artifact", flat=True),
        *waiting.exclude(absorbed=None).values_list("absorbed__artifact", flat=True),
        *Contradiction.objects.filter(space=space).standing().values_list("artifact", flat=True),
        *space.artifacts.exclude(pk__in=settled).values_list("pk", flat=True),
    }
