"""Ranked pages as results to show."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.db.models import Q

from kb.access import Actor
from kb.models import Artifact, Link, SearchEntry, Snapshot, Status
from kb.search.index import Index
from kb.search.ranking import Ranked
from kb.search.reading import FoundPassage, read_passages
from kb.search.snippets import Snippet, make_snippet

_UNSHOWN = ("artifact__body", "artifact__names", "snapshot__text")


@dataclass(frozen=True, kw_only=True)
class Hit:
    """Show its own title and kind: for an agent they can differ from the artifact's."""

    # One of the two.
    artifact: Artifact | None
    snapshot: Snapshot | None
    title: str
    kind: str
    description: str
    status: str
    date: date
    score: float
    # The share of the query's words that the page has, each weighed by its rarity.
    coverage: float
    # The cosine of its nearest passage, where that is known.
    similarity: float | None
    # Best first.
    passages: Sequence[FoundPassage]
    # Of the passage that the snippet is from, if it is from one.
    heading: str
    snippet: str
    snippet_html: str
    reasons: Sequence[str]
    successor: Artifact | None = None

    @property
    def url(self) -> str:
        return self._subject.get_absolute_url()

    @property
    def _subject(self) -> Artifact | Snapshot:
        subject = self.artifact or self.snapshot
        assert subject is not None
        return subject

    def as_json(self) -> dict[str, Any]:
        successor = self.successor
        return {
            "id": self._subject.pk,
            "title": self.title,
            "kind": self.kind,
            "status": self.status,
            "date": self.date.isoformat(),
            "snippet": self.snippet,
            "reasons": list(self.reasons),
            "successor": successor
            and {"id": successor.pk, "title": successor.title, "url": successor.get_absolute_url()},
            "url": self.url,
        }


def load_hits(
    actor: Actor, index: Index, ranked: Sequence[Ranked], terms: Set[str], language: str
) -> list[Hit]:
    """A page that was edited since it was ranked has a new entry, and is left out."""
    if not ranked:
        return []
    pages = {row.page for row in ranked} | {row.lift.seed for row in ranked if row.lift}
    slots = {int(index.entry_ids[page]): page for page in pages}
    visible = SearchEntry.objects.visible_to(actor).filter(pk__in=slots)
    loaded = visible.select_related("artifact", "snapshot").defer(*_UNSHOWN)
    entries = {slots[entry.pk]: entry for entry in loaded}
    texts = read_passages(index, (slot for row in ranked for slot in row.passages))
    hits = []
    for row in ranked:
        passages = [texts[slot] for slot in row.passages if slot in texts]
        if passages and (entry := entries.get(row.page)):
            shown = _snippet(entry, row, passages[0], terms, language)
            hits.append(_hit(entry, row, passages, *shown, _reasons(row, entries)))
    return _with_successors(actor, hits)


def _hit(
    entry: SearchEntry,
    row: Ranked,
    passages: list[FoundPassage],
    heading: str,
    snippet: Snippet,
    reasons: list[str],
) -> Hit:
    return Hit(
        artifact=entry.artifact,
        snapshot=entry.snapshot,
        title=entry.title,
        kind=entry.kind,
        description=entry.description,
        status=entry.status,
        date=entry.date,
        score=row.score,
        coverage=row.coverage,
        similarity=row.similarity,
        passages=passages,
        heading=heading,
        snippet=snippet.text,
        snippet_html=snippet.html,
        reasons=reasons,
    )


def _snippet(
    entry: SearchEntry, row: Ranked, passage: FoundPassage, terms: Set[str], language: str
) -> tuple[str, Snippet]:
    """From the passage, with its heading; from the description where only labels matched."""
    snippet = make_snippet(passage.text, terms, language)
    matched = (
        "<mark>" in snippet.html
        or (row.is_similar and not row.coverage)
        or "<mark>" in make_snippet(passage.heading, terms, language).html
    )
    if (matched and passage.text) or not entry.description:
        return passage.heading, snippet
    return "", make_snippet(entry.description, terms, language)


def _reasons(row: Ranked, entries: dict[int, SearchEntry]) -> list[str]:
    reasons = []
    if row.is_titled or row.is_named:
        reasons.append("the query is its title" if row.is_titled else "the query names it")
    if row.coverage:
        reasons.append("all the words" if row.coverage > 0.999 else "some of the words")
    if row.is_similar:
        reasons.append("similar meaning")
    if row.lift and (seed := entries.get(row.lift.seed)):
        shared = f"shares “{row.lift.name}” with" if row.lift.name else "named in"
        reasons.append(f"{shared} “{seed.title}”")
    return reasons


def _with_successors(actor: Actor, hits: list[Hit]) -> list[Hit]:
    old = [hit.artifact.pk for hit in hits if hit.artifact and hit.status == Status.SUPERSEDED]
    if not old:
        return hits
    links = Link.objects.visible_to(actor).current().filter(relation="supersedes")
    links = links.filter(Q(inverse=True, artifact__in=old) | Q(inverse=False, target__in=old))
    successors: dict[str, Artifact] = {}
    for link in links.select_related("artifact", "target").defer("artifact__body", "target__body"):
        page, new = (link.artifact, link.target) if link.inverse else (link.target, link.artifact)
        is_standing = new and new.status in (Status.ACCEPTED, Status.SUPERSEDED)
        if page and new and is_standing and not new.trashed_at:
            successors[page.pk] = new
    return [
        replace(hit, successor=successors.get(hit.artifact.pk)) if hit.artifact else hit
        for hit in hits
    ]
