"""Puts doubtful merges in the review queue, each at most once."""

from contextlib import suppress

from dreaming.dream import Dream
from dreaming.entities.doubts import doubts_among
from dreaming.entities.names import key_for
from dreaming.entities.ownership import Standing
from dreaming.entities.wishes import Wishes
from kb.actions.dream_limits import MOST_OPEN
from kb.actions.proposals import propose
from kb.errors import LorewellError
from kb.models import Artifact, Citation, Proposal, Verdict, Via
from kb.review import scores
from kb.review.fingerprints import of_merge

# Half of dreaming's places in the queue are left for proposals that matter more.
_MOST_WAITING = MOST_OPEN // 2


def propose_merges(dream: Dream, known: list[Standing], wishes: Wishes) -> None:
    pages = {one.page.title: one.page for one in known if one.is_live and not one.is_off_limits}
    proposals = dream.space.proposals.filter(via=Via.DREAM)
    room = _MOST_WAITING - proposals.filter(state=Proposal.State.OPEN).count()
    for doubt in doubts_among({title: page.aliases for title, page in pages.items()}):
        staying, absorbed = pages[doubt.staying], pages[doubt.absorbed]
        was_split = not wishes.split.isdisjoint(map(key_for, [doubt.staying, doubt.absorbed]))
        was_asked = proposals.filter(fingerprint=of_merge([staying.pk, absorbed.pk])).exists()
        if room <= 0 or was_split or was_asked:
            continue
        with suppress(LorewellError):
            propose(
                actor=dream.writer(),
                artifact_id=staying.pk,
                base_version=staying.version,
                operation=Proposal.Operation.MERGE,
                absorbing={absorbed.pk: absorbed.version},
                reason=doubt.reason,
                evidence=[*_evidence(staying), *_evidence(absorbed)],
                score=min(doubt.score, scores.MERGE.high),
            )
            room -= 1


def _evidence(page: Artifact) -> list[dict[str, str]]:
    citations = Citation.objects.filter(revision=page.head_id, verdict=Verdict.SUPPORTED)
    rows = citations.order_by("number").values_list("cited_revision__artifact", "quote")[:2]
    return [{"target": f"page:{source}", "quote": quote} for source, quote in rows]
