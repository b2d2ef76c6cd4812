"""The pass: a verdict for every citation in use, then evidence for what has none."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from dreaming import records
from dreaming.attention import most_urgent_first
from dreaming.claims.assessing import Assessment, Dispute, assess
from dreaming.claims.disputes import open_disputes, passage_of, raise_dispute
from dreaming.claims.fixing import fix_for
from dreaming.claims.judging import queue_unclear_claims
from dreaming.claims.recording import identity_of, record_verdict, undone_verdicts
from dreaming.claims.uncited import offer_citations
from dreaming.dream import Dream
from kb.access import Actor
from kb.actions.contradictions import lapse_contradiction
from kb.actions.dream_limits import has_room
from kb.actions.following_contradictions import revision_in_use
from kb.actions.writing import lock_space
from kb.errors import InvalidInput
from kb.linking.overruling import OVERRULED
from kb.models import Artifact, Citation, Contradiction, JudgedBy, Revision, Verdict, Via
from kb.models.artifacts import LIVE
from kb.review import scores

MOST_PAGES = 500
_UNREADABLE = Assessment(Verdict.UNCLEAR, "The rules could not read it.")
_DIVIDED = Assessment(Verdict.UNCLEAR, "This source differs, but another supports the claim.")

logger = logging.getLogger(__name__)


def audit_claims(dream: Dream) -> None:
    due = dream.pages.filter(pk__in=_due(dream).values("artifact"))
    ids = list(most_urgent_first(due).values_list("pk", flat=True))
    taken = ids if dream.is_thorough else ids[:MOST_PAGES]
    for page_id in dream.progress.over("Auditing claims", taken):
        if page := dream.pages.select_related("head", "approved").filter(pk=page_id).first():
            for revision in {page.head_revision, revision_in_use(page)}:
                _audit(dream, page, revision)
    records.leave("page to audit,pages to audit", len(ids) - len(taken))
    queue_unclear_claims(dream)
    offer_citations(dream)


def _due(dream: Dream) -> QuerySet[Citation]:
    citations = Citation.objects.in_use().filter(artifact__space=dream.space)
    # An entity page copies whole sentences, and its own pass follows their sources.
    is_copy = Q(artifact__origin=Via.DREAM, artifact__kind="entity", verdict=Verdict.SUPPORTED)
    # It was contradicted as a draft, and has since become the version in use.
    flags = Contradiction.objects.filter(revision=OuterRef("revision"))
    is_unflagged = ~Exists(flags) & Q(
        verdict=Verdict.CONTRADICTED,
        judged_by=JudgedBy.RULES,
        artifact__status__in=LIVE,
        revision=Coalesce(F("artifact__approved"), F("artifact__head")),
    )
    return citations.filter((Q(unaudited__gt=0) & ~is_copy) | is_unflagged)


def _audit(dream: Dream, page: Artifact, revision: Revision) -> None:
    related = ("cited_revision__artifact", "snapshot", "step__transcript")
    citations = list(revision.citations.select_related(*related))
    assessed = _assessed(citations, revision)
    is_in_use = revision == revision_in_use(page) and page.status in LIVE
    disputes = {
        one: found.dispute for one, found in assessed.items() if found.dispute and is_in_use
    }
    disputed = {one.claim for one in disputes}
    calm = [one for one in assessed if one.claim not in disputed]
    ended = open_disputes(revision, calm) if is_in_use else []
    to_raise = {one for one in disputes if _needs_raising(page, revision, one, disputes[one])}
    is_news = any(one.verdict != found.verdict for one, found in assessed.items())
    actor = dream.writer() if is_news or ended or to_raise else dream.reader
    with transaction.atomic():
        lock_space(page.space_id)
        for citation in citations:
            citation.artifact = page
            if _store(actor, citation, assessed.get(citation)) and citation in disputes:
                if citation in to_raise:
                    _raise(actor, revision, citation, disputes[citation])
                if _awaits_room(page, revision, citation):
                    Citation.objects.filter(pk=citation.pk).update(unaudited=1)
        for row in ended:
            lapse_contradiction(actor=actor, contradiction_id=row.pk)
    records.count("claim checked,claims checked", len(assessed))


def _store(actor: Actor, citation: Citation, found: Assessment | None) -> bool:
    if found is None:
        as_it_is = (Verdict(citation.verdict), citation.reason, citation.judged_by)
        return record_verdict(actor, citation, *as_it_is)
    judged_by = JudgedBy.RULES if found.reason else ""
    return record_verdict(actor, citation, found.verdict, found.reason, judged_by)


def _needs_raising(
    page: Artifact, revision: Revision, citation: Citation, dispute: Dispute
) -> bool:
    if not (rows := open_disputes(revision, [citation])):
        return True
    can_fix = not rows[0].proposal_id and fix_for(revision, citation, dispute) is not None
    return can_fix and has_room(page.space_id, scores.FIX.high)


def _awaits_room(page: Artifact, revision: Revision, citation: Citation) -> bool:
    lacks_fix = any(not row.proposal_id for row in open_disputes(revision, [citation]))
    return lacks_fix and not has_room(page.space_id, scores.FIX.high)


def _raise(actor: Actor, revision: Revision, citation: Citation, dispute: Dispute) -> None:
    contradicted = Citation.objects.filter(pk=citation.pk, verdict=Verdict.CONTRADICTED)
    try:
        row = raise_dispute(actor, revision, citation, dispute)
    except InvalidInput:
        # The claim or the passage cannot be pointed to, so nobody could check it.
        contradicted.update(verdict=_UNREADABLE.verdict, reason=_UNREADABLE.reason)
        return
    if row is None and revision == revision_in_use(Artifact.objects.get(pk=revision.artifact_id)):
        contradicted.update(**OVERRULED)


def _assessed(citations: Sequence[Citation], revision: Revision) -> dict[Citation, Assessment]:
    """Without those whose verdict is not for the rules to change."""
    found = {one: said for one in citations if (said := _assess(one, revision))}
    supported = {one.claim for one, said in found.items() if said.verdict == Verdict.SUPPORTED}
    undone, kept = undone_verdicts(revision.artifact_id), {}
    for citation, said in found.items():
        if said.dispute and (citation.claim in supported or not passage_of(citation, said.dispute)):
            said = replace(said, dispute=None) if said.verdict == Verdict.STALE else _DIVIDED
        is_opinion = citation.judged_by == JudgedBy.MODEL and said.verdict == Verdict.UNCLEAR
        is_overruled = citation.judged_by == JudgedBy.PERSON and said.verdict != Verdict.STALE
        is_undone = (
            said.verdict != citation.verdict and (identity_of(citation), said.verdict) in undone
        )
        if not (is_opinion or is_overruled or is_undone):
            kept[citation] = said
    return kept


def _assess(citation: Citation, revision: Revision) -> Assessment | None:
    try:
        return assess(citation, revision.body)
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError):
        logger.exception("The rules failed on a citation of page %s", citation.artifact_id)
        return _UNREADABLE
