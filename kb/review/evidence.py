"""A proposal's quotations: checking them, and finding them again in their pinned sources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString

from kb.access import Actor
from kb.content import check_json
from kb.errors import InvalidInput
from kb.linking.citations import Evidence, evidence_in, text_of
from kb.linking.resolver import Resolver
from kb.markup.quotes import find_quote
from kb.models import Artifact, Feedback, Proposal, Revision, Snapshot, TranscriptStep
from kb.review.excerpts import excerpt_html
from kb.transcripts.citing import steps_named

_CONTEXT = 140
_PINS: dict[type, str] = {
    Revision: "revision_id",
    Snapshot: "snapshot_id",
    TranscriptStep: "step_id",
}


@dataclass(frozen=True)
class Quotation:
    number: int
    quote: str
    # None once the source has been removed.
    source: Evidence | None
    span: tuple[int, int] | None
    # Its transcript is one that the reader cannot see, so it has no source either.
    is_private: bool = False

    @property
    def title(self) -> str:
        if isinstance(self.source, Revision):
            return (self.source.artifact if self.source.is_hidden else self.source).title
        if isinstance(self.source, TranscriptStep):
            return f"{self.source.transcript.label} · step {self.source.number}"
        if self.is_private:
            return "A private transcript"
        return self.source.path if self.source else "A source that is no longer here"

    @property
    def has_left_its_source(self) -> bool:
        if not isinstance(self.source, Revision):
            return self.span is None and not self.is_private
        page = self.source.artifact
        return bool(page.trashed_at) or not find_quote(page.body, self.quote)

    @property
    def excerpt(self) -> tuple[str, str, str]:
        """The quotation, between a little of the line that it stands in."""
        if self.source is None or self.span is None:
            return "", self.quote, ""
        return excerpt_of(text_of(self.source), self.span)

    @property
    def html(self) -> SafeString:
        return excerpt_html(self.excerpt, is_markdown=is_markdown(self.source))


def is_markdown(source: Evidence | None) -> bool:
    """In code and in a tool's output, a backtick or a bracket is part of what is quoted."""
    if isinstance(source, Snapshot):
        return source.path.lower().endswith((".md", ".markdown", ".mdc", ".mdx"))
    return isinstance(source, Revision)


def excerpt_of(text: str, span: tuple[int, int]) -> tuple[str, str, str]:
    start, end = span
    before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
    if len(before) > _CONTEXT:
        before = "… " + before[-_CONTEXT:].partition(" ")[2]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rpartition(" ")[0] + " …"
    return before, text[start:end], after


def checked_evidence(
    page: Artifact, evidence: Sequence[Mapping[str, str]], writer: Actor | None = None
) -> list[dict[str, Any]]:
    if not all(isinstance(item.get(key), str) for item in evidence for key in ("target", "quote")):
        raise InvalidInput("Each piece of evidence needs a target and a quote, both text.")
    pairs = dict.fromkeys((item["target"], item["quote"]) for item in evidence)
    quotations: list[dict[str, Any]] = [{"target": to, "quote": quote} for to, quote in pairs]
    check_json(quotations, "The quotations")
    resolver = Resolver(page.space_id, (item["target"] for item in quotations))
    steps = steps_named(page.space_id, (to for to, _ in pairs if "#" in to), writer)
    for item in quotations:
        found = steps.get(item["target"]) or resolver.find([item["target"]], linking_id=page.pk)
        source = evidence_in(found, citing_id=page.pk)
        if source is None or not find_quote(text_of(source), item["quote"]):
            raise InvalidInput(f"The quotation is not in {item['target'][:60]!r}.")
        item[_PINS[type(source)]] = source.pk
    return quotations


def not_among(known: Sequence[dict[str, Any]], offered: Sequence[dict[str, Any]]) -> list[Any]:
    pairs = {(item["target"], item["quote"]) for item in known}
    return [item for item in offered if (item["target"], item["quote"]) not in pairs]


def quotations_of(actor: Actor, holder: Proposal | Feedback) -> list[Quotation]:
    def pins(name: str) -> list[Any]:
        return [item[name] for item in holder.evidence if name in item]

    revisions = Revision.objects.select_related("artifact").in_bulk(pins("revision_id"))
    snapshots = Snapshot.objects.in_bulk(pins("snapshot_id"))
    steps = (
        TranscriptStep.objects.visible_to(actor)
        .select_related("transcript")
        .in_bulk(pins("step_id"))
    )
    unseen = TranscriptStep.objects.only("pk").in_bulk(list(set(pins("step_id")) - steps.keys()))
    quotations = []
    for number, item in enumerate(holder.evidence, start=1):
        source = (
            revisions.get(item.get("revision_id"))
            or snapshots.get(item.get("snapshot_id"))
            or steps.get(item.get("step_id"))
        )
        span = find_quote(text_of(source), item["quote"]) if source else None
        quotations.append(
            Quotation(number, item["quote"], source, span, item.get("step_id") in unseen)
        )
    return quotations
