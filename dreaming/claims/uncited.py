"""Seeking evidence for what agents wrote without any, and proposing to cite it."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import F, Max, Min, Q, QuerySet
from django.utils import timezone

from dreaming import records
from dreaming.agreement.finding import Agreement
from dreaming.agreement.passages import keys_in_text
from dreaming.attention import most_urgent_first
from dreaming.claims.assessing import read
from dreaming.claims.fixing import with_citation
from dreaming.dream import Dream
from dreaming.models import EvidenceSearch
from kb.actions.dream_limits import has_room
from kb.actions.proposals import propose
from kb.errors import InvalidInput
from kb.linking.citations import evidence_in, text_of
from kb.linking.naming import key_of
from kb.linking.quoting import link_to
from kb.linking.unverified import unverified_claims
from kb.markup.quotes import find_quote
from kb.models import Artifact, Proposal, Snapshot, Status, Via
from kb.models.artifacts import LIVE
from kb.review import scores
from kb.search.query import Hit, Method, search

MOST_PAGES, MOST_CLAIMS = 50, 10
_MOST_HITS = 6
_MOST_NEW_TEXTS = 200
_LONGEST_QUERY = 600
_REASON = "The rules found evidence for what an agent wrote here without any. No word is changed."


class _Support(NamedTuple):
    source: Artifact | Snapshot
    quote: str


def offer_citations(dream: Dream) -> None:
    started = timezone.now()
    written = dream.pages.filter(Q(origin=Via.AGENT) | Q(head__via=Via.AGENT), status__in=LIVE)
    if not written.exists():
        return
    sources = dream.pages.filter(status=Status.ACCEPTED).exclude(origin__in=[Via.DREAM, Via.AGENT])
    files = Snapshot.objects.filter(space=dream.space, is_evidence=True, is_current=True)
    times = (sources.aggregate(at=Max("updated_at")), files.aggregate(at=Max("created_at")))
    if (newest := max((one["at"] for one in times if one["at"]), default=None)) is None:
        return
    settled = Q(evidence_search__version=F("version"), evidence_search__searched_at__gte=newest)
    waiting = Proposal.objects.filter(space=dream.space, state=Proposal.State.OPEN, reason=_REASON)
    due = written.exclude(pk__in=written.filter(settled).values("pk"))
    due = due.exclude(pk__in=waiting.values("artifact"))
    if not (ids := list(most_urgent_first(due).values_list("pk", flat=True))):
        return
    since = due.aggregate(at=Min("evidence_search__searched_at"))["at"]
    news = _keys_since(since, sources, files) if since else None
    left = len(ids)
    taken = ids if dream.is_thorough else ids[:MOST_PAGES]
    for page_id in dream.progress.over("Seeking evidence", taken):
        if not has_room(dream.space.pk, scores.CITATION.low):
            break
        if page := dream.pages.filter(pk=page_id).first():
            _seek(dream, page, news, max(started, newest))
        left -= 1
    records.leave("page to find evidence for,pages to find evidence for", left)


def _keys_since(
    since: datetime, pages: QuerySet[Artifact], files: QuerySet[Snapshot]
) -> set[str] | None:
    """The words of the evidence that is new. None if there is too much of it to read."""
    bodies = pages.filter(updated_at__gt=since).values_list("body", flat=True)
    texts = files.filter(created_at__gt=since).values_list("text", flat=True)
    if bodies.count() + texts.count() > _MOST_NEW_TEXTS:
        return None
    return {key for rows in (bodies, texts) for text in rows for key in keys_in_text(text)}


def _seek(dream: Dream, page: Artifact, news: set[str] | None, now: datetime) -> None:
    claims = unverified_claims(page, page.head_revision)[:MOST_CLAIMS]
    if news is not None and EvidenceSearch.objects.filter(artifact=page, version=page.version):
        wanted = {claim: keys_in_text(claim) for claim in claims}
        claims = [claim for claim, keys in wanted.items() if 2 * len(keys & news) >= len(keys)]
    body, evidence = page.body, []
    for claim in claims:
        found = _support(dream, page, claim)
        cited = found and with_citation(body, claim, link_to(found.source), found.quote)
        if found and cited:
            body = cited
            evidence.append({"target": key_of(found.source), "quote": found.quote})
    if evidence:
        _propose(dream, page, body, evidence)
    searched = {"version": page.version, "searched_at": now}
    EvidenceSearch.objects.update_or_create(artifact=page, defaults=searched)


def _support(dream: Dream, page: Artifact, claim: str) -> _Support | None:
    """None, too, if any source says otherwise: citing one side would hide that."""
    hits = search(
        actor=dream.reader,
        space=dream.space,
        query=claim[:_LONGEST_QUERY],
        limit=_MOST_HITS,
        with_evidence=True,
        literal=True,
        method=Method.KEYWORD,
    )
    supports = []
    for source in filter(None, map(_source_in, hits)):
        if evidence := evidence_in(source, citing_id=page.pk):
            found = read(claim, "", evidence)
            if found.verdict is Agreement.CONTRADICTED:
                return None
            if found.verdict is Agreement.SUPPORTED and find_quote(
                text_of(evidence), found.passage
            ):
                supports.append(_Support(source, found.passage))
    return next(iter(supports), None)


def _source_in(hit: Hit) -> Artifact | Snapshot | None:
    """Two agents that agree are not evidence, and nor is a page that is itself in doubt."""
    if page := hit.artifact:
        is_sound = page.status == Status.ACCEPTED and page.origin != Via.AGENT
        return page if is_sound and not page.contradictions.standing().exists() else None
    return hit.snapshot


def _propose(dream: Dream, page: Artifact, body: str, evidence: list[dict[str, str]]) -> None:
    known = page.proposals.filter(reason=_REASON, payload__body=body)
    if known.exclude(state=Proposal.State.DISPLACED).exists():
        return
    try:
        propose(
            actor=dream.writer(),
            artifact_id=page.pk,
            base_version=page.version,
            changes={"body": body},
            reason=_REASON,
            evidence=evidence,
            score=scores.CITATION.at(len(evidence) / MOST_CLAIMS),
        )
    except InvalidInput:
        # A person has turned it down, or the source has just changed.
        return
    records.count("citation offered,citations offered", len(evidence))
