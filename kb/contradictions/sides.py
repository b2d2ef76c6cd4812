"""A claim beside the passages that contradict it, as one reader may see them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from kb.access import Actor
from kb.contradictions.places import Span, parts_of, span_in
from kb.linking.citations import Evidence, text_of
from kb.models import Contradiction, Disproof, Proposal, Revision, Snapshot, TranscriptStep
from kb.review.evidence import excerpt_of, is_markdown
from kb.review.excerpts import excerpt_html
from kb.transcripts.citing import address_of_span
from kb.transcripts.steps import Kind

# The latest passages against one claim.
MOST_SHOWN = 12


@dataclass(frozen=True)
class Passage:
    title: str
    url: str = ""
    # The words, between a little of their line. All empty where they cannot be shown.
    excerpt: tuple[str, str, str] = ("", "", "")
    # The link key of its source.
    target: str = ""
    # Of a step: "call" or "result".
    step_kind: str = ""
    is_markdown: bool = False

    @property
    def html(self) -> SafeString:
        return excerpt_html(self.excerpt, is_markdown=self.is_markdown)

    @property
    def words(self) -> str:
        return self.excerpt[1]

    @property
    def is_from_a_tool(self) -> bool:
        return self.step_kind in (Kind.CALL, Kind.RESULT)


@dataclass(frozen=True)
class Sides:
    row: Contradiction
    claim: Passage
    against: list[Passage]
    # While it waits for review, and if this reader may see it.
    fix: Proposal | None


def sides_of(actor: Actor, rows: Sequence[Contradiction]) -> list[Sides]:
    if not rows:
        return []
    by_row = defaultdict(list)
    for one in Disproof.objects.filter(contradiction__in=rows):
        by_row[one.contradiction_id].append(one)
    disproofs = [one for own in by_row.values() for one in own[-MOST_SHOWN:]]
    sources = _sources(actor, disproofs)
    proposals = Proposal.objects.visible_to(actor).filter(state=Proposal.State.OPEN)
    fixes = proposals.in_bulk([row.proposal_id for row in rows if row.proposal_id])
    against = defaultdict(list)
    for one in disproofs:
        against[one.contradiction_id].append(_passage(one, sources.get(one.pk)))
    return [
        Sides(row, _claim(row), list(dict.fromkeys(against[row.pk])), fixes.get(row.proposal_id))
        for row in rows
    ]


def _sources(actor: Actor, disproofs: list[Disproof]) -> dict[int, Evidence | None]:
    def pins(name: str) -> list[int | str]:
        return [pin for one in disproofs if (pin := getattr(one, name))]

    pages = Revision.objects.filter(
        actor.on_visible_page(), actor.sparing_hidden("artifact__space", revision="pk")
    )
    revisions = pages.in_bulk(pins("revision_id"))
    snapshots = Snapshot.objects.visible_to(actor).in_bulk(pins("snapshot_id"))
    steps = TranscriptStep.objects.visible_to(actor).select_related("transcript")
    by_id = steps.defer("arguments").in_bulk(pins("step_id"))
    return {
        one.pk: revisions.get(one.revision_id)
        or snapshots.get(one.snapshot_id)
        or by_id.get(one.step_id)
        for one in disproofs
    }


def _claim(row: Contradiction) -> Passage:
    parts = parts_of(row.revision.content)
    name, text, is_field = parts[min(row.part, len(parts) - 1)]
    where = f"Its “{name}” field" if is_field else f"Its {'text' if name == 'body' else name}"
    title = f"{where}, version {row.revision.version}"
    return Passage(title, row.revision.get_absolute_url(), _excerpt(text, row), is_markdown=True)


def _passage(disproof: Disproof, source: Evidence | None) -> Passage:
    if source is None:
        if disproof.step_id:
            return Passage("A private transcript")
        is_pinned = disproof.revision_id or disproof.snapshot_id
        return Passage("A source that is hidden" if is_pinned else "A source that is gone")
    excerpt = _excerpt(text_of(source), disproof)
    if isinstance(source, TranscriptStep):
        title = f"{source.transcript.label} · step {source.number}"
        url = address_of_span(source, span_in(source.text, disproof))
        return Passage(title, url, excerpt, source.link_key, source.kind)
    if isinstance(source, Revision):
        title, target = f"{source.title}, version {source.version}", f"page:{source.artifact_id}"
    else:
        title = source.title or source.path
        title += "" if source.is_current else ", as it was"
        target = f"source:{source.pk}"
    return Passage(
        title, source.get_absolute_url(), excerpt, target, is_markdown=is_markdown(source)
    )


def _excerpt(text: str, span: Span) -> tuple[str, str, str]:
    found = span_in(text, span)
    return excerpt_of(text, found) if found else ("", "", "")
