"""A page's content made ready to show, whether it is saved or a draft."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from kb.access import Actor
from kb.caching import until_changed
from kb.content import Content
from kb.contracts.definitions import Contract, contract_for
from kb.contracts.findings import Finding, check
from kb.linking.citations import citations_of, text_of
from kb.linking.entity_names import entity_names
from kb.linking.rows import links_of
from kb.markup.entity_mentions import EntityNames
from kb.markup.plain import inline_text
from kb.markup.relations import Relation
from kb.markup.render import CitationMark, Destination, Heading, Surroundings, render
from kb.models import (
    Artifact,
    Attachment,
    Citation,
    JudgedBy,
    Link,
    Revision,
    Role,
    Transcript,
    TranscriptStep,
    Verdict,
)
from kb.texts import letters_of
from kb.transcripts.citing import address_of_span

_LINK_ADDRESS = re.compile(r"\]\([^)]*\)|\[\[[^|\]]*\|")


@dataclass(frozen=True)
class EvidenceCard:
    number: int
    title: str
    quote: str
    verdict: str
    place: str
    url: str
    reason: str
    judged_by: str

    @property
    def is_explained(self) -> bool:
        """Whether a reader needs the reason without asking for it."""
        is_doubted = self.verdict in (Verdict.CONTRADICTED, Verdict.STALE)
        return is_doubted or self.judged_by in (JudgedBy.MODEL, JudgedBy.PERSON)

    @property
    def mark(self) -> CitationMark:
        return CitationMark(self.url, self.verdict, self.reason if self.judged_by else "")


@dataclass(frozen=True)
class TypedLink:
    relation: str
    id: str
    title: str
    reason: str


@dataclass(frozen=True)
class Shown:
    content: Content
    contract: Contract
    lede: str
    html: SafeString
    headings: list[Heading]
    fields: list[tuple[str, Any]]
    frontmatter: list[tuple[str, str]]
    evidence: list[EvidenceCard]
    typed_links: list[TypedLink]
    findings: list[Finding]


def show_revision(actor: Actor, artifact: Artifact, revision: Revision) -> Shown:
    links, citations = links_of(revision), citations_of(revision)
    return show(actor, artifact, revision.content, links, citations, entity_names(artifact.space))


def show(
    actor: Actor,
    artifact: Artifact,
    content: Content,
    links: Sequence[Link],
    citations: Sequence[Citation],
    entities: EntityNames | None = None,
) -> Shown:
    space, kind = artifact.space, content.kind
    contract = until_changed(space, ("contract", kind), lambda: contract_for(space.pk, kind))
    cards = evidence_cards(actor, citations)
    may_create = actor.has_role(artifact.space_id, Role.CONTRIBUTOR)
    surroundings = Surroundings(
        destinations={link.key: to for link in links if (to := _destination(link))},
        citations={label: card.mark for label, card in cards.items()},
        create_url=reverse("new-page", args=[artifact.space.slug]) if may_create else "",
        entities=entities or EntityNames(),
        own_url=artifact.get_absolute_url() if entities else "",
    )
    rendered = render(content.body, surroundings)
    saved = artifact if artifact.head_id else None
    return Shown(
        content=content,
        contract=contract,
        lede=_lede(content),
        frontmatter=_frontmatter(content),
        html=mark_safe(rendered.html),
        headings=rendered.headings,
        fields=_labelled_fields(contract, content),
        evidence=list(cards.values()),
        typed_links=_typed_links(links),
        findings=check(contract, content, links=links, citations=citations, artifact=saved),
    )


def evidence_cards(actor: Actor, citations: Sequence[Citation]) -> dict[str, EvidenceCard]:
    """By footnote label."""
    cited = [citation.step.transcript_id for citation in citations if citation.step]
    transcripts = Transcript.objects.visible_to(actor).in_bulk(cited) if cited else {}
    return {
        one.label: _step_card(one, one.step, transcripts.get(one.step.transcript_id))
        if one.step
        else _card(one)
        for one in citations
    }


def _lede(content: Content) -> str:
    """The description, unless it only repeats how the text opens."""
    opening = _LINK_ADDRESS.sub("", content.body[:700])
    return "" if letters_of(content.description) in letters_of(opening) else content.description


def _frontmatter(content: Content) -> list[tuple[str, str]]:
    kept = content.fields.get("frontmatter")
    return [(name, _as_text(kept[name])) for name in kept] if isinstance(kept, dict) else []


def _destination(link: Link) -> Destination | None:
    found = link.destination
    if found is None:
        return None
    if isinstance(found, TranscriptStep):
        return Destination(found.get_absolute_url(), found.label, False)
    title = found.title if isinstance(found, Artifact) else found.path
    is_image = isinstance(found, Attachment) and found.is_image
    return Destination(found.get_absolute_url(), title, is_image)


def _card(citation: Citation) -> EvidenceCard:
    evidence = citation.cited_revision or citation.snapshot
    title, place = citation.written, "No such source here"
    if citation.outlived_source:
        place = "Its source has expired; this excerpt was kept"
    elif evidence is None and citation.verdict == "withdrawn":
        place = "Its source has been removed"
    elif isinstance(evidence, Revision):
        title = evidence.artifact.title if evidence.is_hidden else evidence.title
        place = f"Version {evidence.version}"
    elif evidence:
        title, place = evidence.path, evidence.source.name
    if evidence and citation.start is not None:
        first, last = (
            text_of(evidence).count("\n", 0, i) + 1 for i in (citation.start, citation.end)
        )
        place += f" · line {first}" if first == last else f" · lines {first}–{last}"
    url = citation.get_absolute_url() if evidence and citation.pk else ""
    quote = inline_text(citation.quote) or citation.quote
    return _filled(citation, title, quote, place, url)


def _step_card(
    citation: Citation, step: TranscriptStep, transcript: Transcript | None
) -> EvidenceCard:
    """A reader who cannot see the transcript gets only the quotation that the page has."""
    title, place, url = "A private transcript", "Its owner and maintainers can open it", ""
    if transcript:
        title, place = transcript.label, f"Step {step.number} · {step.speaker}"
        url = address_of_span(step, (citation.start, citation.end))
    return _filled(citation, title, citation.quote, place, url)


def _filled(citation: Citation, title: str, quote: str, place: str, url: str) -> EvidenceCard:
    judgement = (citation.explanation, citation.judge)
    return EvidenceCard(citation.number, title, quote, citation.verdict, place, url, *judgement)


def _typed_links(links: Sequence[Link]) -> list[TypedLink]:
    return [
        TypedLink(Relation(link.relation, link.inverse).label, page.pk, page.title, link.reason)
        for link in links
        if link.relation and isinstance(page := link.destination, Artifact)
    ]


def _labelled_fields(contract: Contract, content: Content) -> list[tuple[str, Any]]:
    # A decision record states its date and status at the top of its own text.
    opening = content.body[:200] if "recorded_status" in content.fields else ""
    values = ((name, contract.field_value(content.fields, name)) for name in contract.fields)
    return [
        (contract.fields[name].get("title", name), _as_text(value))
        for name, value in values
        if value not in (None, "", []) and str(value) not in opening
    ]


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {item}" for name, item in value.items())
    return ", ".join(f"`{item}`" for item in value) if isinstance(value, list) else str(value)
