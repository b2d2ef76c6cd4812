"""The pass: accept what needs no review, weigh, and propose the moves that the figures call for."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from django.db.models import Count, F, Max, Q, Sum
from django.utils import timezone

from dreaming import records
from dreaming.checkpoints import Fingerprint
from dreaming.dream import Dream
from dreaming.promoting import retirements
from dreaming.promoting.checks import ask_for_checks, seen_check
from dreaming.promoting.memories import Memory, feedback_in, memories_in
from dreaming.promoting.moves import GROUNDS, NOT_ASKED, QUIET, Move, window_start
from dreaming.promoting.outdated import Overdue, origins_gone, outdated
from dreaming.promoting.promotions import Ladder
from dreaming.promoting.recasting import passes_contract
from dreaming.promoting.weights import store_weights
from kb.actions.automatic import accept_automatically, why_not_automatic
from kb.actions.dream_limits import has_room, lapse, renew_candidate
from kb.actions.proposals import propose
from kb.cues.effects import Effects, effects_by_cue
from kb.errors import InvalidInput, NotFound
from kb.models import Contradiction, Firing, Pin, Proposal, Status, Use, Via
from kb.review import scores
from kb.review.grounds import Grounds

logger = logging.getLogger(__name__)

# Of dreaming's 20 places, so that new lessons still find room.
MOST_WAITING = 8
_OPEN = Proposal.State.OPEN


def promote_and_retire(dream: Dream) -> None:
    overdue = Overdue.of(dream)
    fingerprint = Fingerprint(dream, "promoting", [overdue.as_json(), _inputs(dream)])
    if fingerprint.is_unchanged():
        return
    _accept_low_risk(dream)
    memories = memories_in(dream)
    records.count("page weighed,pages weighed", store_weights(dream.space, memories))
    _favour_helpful_candidates(dream, memories)
    # An edit that waits may be the very fix, and a move on top of it could not take effect.
    settled = [
        one
        for one in memories
        if one.page.status == Status.ACCEPTED and not one.page.has_unapproved_edit
    ]
    judge = _Judge(dream, overdue)
    _propose(dream, list(judge.moves_for(settled)))
    with suppress(InvalidInput):
        tasks = ask_for_checks(dream, judge.undisputed_cues(settled))
        records.count("check asked for,checks asked for", tasks)
    fingerprint.save({}, is_finished=True)


def _inputs(dream: Dream) -> list[object]:
    """All but the pages that a weight or a move depends on, as counts. Its own open proposals
    are left out, so that making one gives the next dream nothing to do."""
    space = dream.space
    effects = {name: Count("pk", filter=Q(effect=name)) for name in Firing.Effect.values}
    is_own = Q(state=_OPEN, ground__in=GROUNDS)
    is_quiet = Q(created_at__lt=timezone.now() - QUIET) & ~Q(decided_at__gt=timezone.now() - QUIET)
    sums = [
        Firing.objects.filter(space=space).aggregate(Max("pk"), Sum("read_through"), **effects),
        Use.objects.filter(space=space).aggregate(Sum("count")),
        feedback_in(dream).aggregate(Count("pk"), Count("dismissed_by")),
        space.transcripts.aggregate(Count("pk"), Sum("last_number")),
        space.artifacts.aggregate(Max("verified_at")),
        Pin.objects.filter(artifact__space=space).aggregate(Count("pk"), Max("pk")),
        Contradiction.objects.filter(space=space).standing().aggregate(Count("pk")),
        space.proposals.exclude(is_own).aggregate(
            Count("pk"),
            waiting=Count("pk", filter=Q(state=_OPEN)),
            quiet=Count("pk", filter=is_quiet & Q(ground__in=GROUNDS)),
        ),
    ]
    settings = space.accepts_automatically, space.needs_second_person, space.has_private_transcripts
    return [str(sums), settings]


def _accept_low_risk(dream: Dream) -> None:
    if not dream.space.accepts_automatically:
        return
    waiting = dream.space.proposals.filter(state=_OPEN, via=Via.DREAM)
    for proposal_id in waiting.order_by("created_at").values_list("pk", flat=True):
        with suppress(InvalidInput, NotFound):
            # Asked first, so that a dream that accepts nothing opens no change set.
            if not why_not_automatic(dream.reader, proposal_id):
                accept_automatically(actor=dream.writer(), proposal_id=proposal_id)
                records.count("proposal accepted automatically,proposals accepted automatically")


def _favour_helpful_candidates(dream: Dream, memories: Sequence[Memory]) -> None:
    """A candidate's next step is to be accepted, so one that has helped moves up the queue."""
    helpful = {one.page.pk: one.page for one in memories if one.record.helped > one.record.harmed}
    waiting = dream.space.proposals.filter(operation=Proposal.Operation.NEW, state=_OPEN)
    behind = waiting.filter(score__lt=scores.PROMOTION.high).values_list("artifact", flat=True)
    for page_id in helpful.keys() & set(behind):
        renew_candidate(helpful[page_id], scores.PROMOTION.high)


class _Judge:
    def __init__(self, dream: Dream, overdue: Overdue) -> None:
        self._dream, self._overdue, self._ladder = dream, overdue, Ladder(dream)
        recent = Firing.objects.filter(space=dream.space, created_at__gte=window_start())
        recent = recent.exclude(trigger=Firing.Trigger.NAME)
        self._recent = effects_by_cue(recent)
        # What is held against a cue starts again when it is edited, as that may have mended it.
        self._as_it_is = effects_by_cue(recent.filter(version__gte=F("artifact__version")))
        self._origins = origins_gone(dream)
        self._relied_on = retirements.pages_relied_on(dream.space)
        standing = Contradiction.objects.filter(space=dream.space).standing()
        self._disputed = set(standing.values_list("artifact", flat=True))

    def moves_for(self, memories: Sequence[Memory]) -> Iterator[list[Move]]:
        """For each page that has any, the most pressing first."""
        for memory in memories:
            try:
                if moves := [move for move in self._moves(memory) if move]:
                    yield moves
            except (InvalidInput, TypeError, KeyError):
                logger.exception("Page %s could not be weighed for a move", memory.page.pk)

    def undisputed_cues(self, memories: Sequence[Memory]) -> list[tuple[Memory, Effects]]:
        return [
            (one, self._recent[one.page.pk])
            for one in memories
            if one.page.pk in self._recent and one.fires and self._is_undisputed(one)
        ]

    def _moves(self, memory: Memory) -> Iterator[Move | None]:
        page_id = memory.page.pk
        against = self._as_it_is.get(page_id, Effects())
        yield outdated(memory, self._overdue, self._origins)
        yield retirements.overridden(memory, against)
        yield retirements.noisy(memory, against)
        yield retirements.unused(memory, self._relied_on)
        yield self._ladder.down(memory)
        if self._is_undisputed(memory):
            yield self._ladder.up(memory, self._recent.get(page_id, Effects()))
            yield seen_check(self._dream, memory)

    def _is_undisputed(self, memory: Memory) -> bool:
        page_id = memory.page.pk
        return not (memory.record.harmed or page_id in self._disputed or page_id in self._origins)


def _propose(dream: Dream, called_for: list[list[Move]]) -> None:
    """A page has one proposal at a time, whoever made it."""
    proposals = dream.space.proposals.only("artifact", "ground", "state", "space")
    grounds = {(move.page.pk, move.ground) for moves in called_for for move in moves}
    for own in proposals.filter(state=_OPEN, via=Via.DREAM, ground__in=GROUNDS):
        if (own.artifact_id, own.ground) not in grounds:
            lapse(own)
    waiting = list(proposals.filter(state=_OPEN, artifact__trashed_at=None))
    busy = {one.artifact_id for one in waiting}
    earlier = defaultdict(list)
    for settled in dream.space.proposals.filter(ground__in=GROUNDS).exclude(state__in=NOT_ASKED):
        earlier[settled.artifact_id].append(settled)
    due = [
        move
        for moves in called_for
        if moves[0].page.pk not in busy
        for move in [one for one in moves if one.is_news_after(earlier[one.page.pk])][:1]
    ]
    room, left = MOST_WAITING - sum(one.ground in GROUNDS for one in waiting), 0
    for move in sorted(due, key=lambda move: -move.score):
        # What does harm does not wait behind what is only unused.
        if (room > 0 or move.score >= scores.HARM.low) and has_room(dream.space.pk, move.score):
            room -= _ask(dream, move)
        else:
            left += 1
    records.leave("move to propose,moves to propose", left)


def _ask(dream: Dream, move: Move) -> bool:
    page = move.page
    if move.content and not passes_contract(page, move.content):
        return False
    try:
        propose(
            actor=dream.writer(),
            artifact_id=page.pk,
            base_version=page.version,
            operation=Proposal.Operation.EDIT if move.content else Proposal.Operation.RETIRE,
            changes=move.content.changes_from(page.content) if move.content else None,
            reason=move.reason,
            evidence=move.evidence,
            score=move.score,
            grounds=Grounds(move.ground, move.figures),
        )
    except (InvalidInput, NotFound):
        return False
    records.count("move proposed,moves proposed")
    return True
