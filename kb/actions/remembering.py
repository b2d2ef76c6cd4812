"""What an agent wants kept becomes a candidate, or support for the page that already says it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from kb.access import Actor, require_role
from kb.actions.artifacts import create_artifact
from kb.actions.feedback import LONGEST_NOTE, give_feedback
from kb.actions.permissions import may_edit
from kb.actions.rejections import AlreadyRejected
from kb.actions.screening import screened_content
from kb.actions.tree import lift_children
from kb.actions.writing import changing, lock_artifact, lock_space
from kb.content import Content, checked
from kb.contracts.definitions import contract_for, kinds_outside_library
from kb.errors import InvalidInput
from kb.linking.quoting import Quote, refuse_missing_quotations, with_footnotes
from kb.markup.plain import plain_text
from kb.markup.wikilinks import normal_name
from kb.models import Artifact, Feedback, Role, Space, Status
from kb.models.artifacts import LIVE
from kb.repeats import is_repeat
from kb.search.likeness import is_alike, nearest_hits

MOST_ALIKE = 3
_MOST_NAMESAKES = 20


@dataclass(frozen=True)
class Remembered:
    page: Artifact
    is_new: bool
    alike: list[Artifact] = field(default_factory=list)
    # The actor's own candidate, which it has found to be a repeat.
    withdrawn: Artifact | None = None


def remember(
    *, actor: Actor, space: Space, content: Content, quotes: Sequence[Quote] = ()
) -> Remembered:
    require_role(actor, space.pk, Role.CONTRIBUTOR, "add pages")
    content, _ = screened_content(actor, space.pk, checked(content))
    if contract_for(space.pk, content.kind).layer != "library":
        raise InvalidInput(f"A page of the kind {content.kind} does not belong in the library.")
    cited = with_footnotes(content, quotes)
    refuse_missing_quotations(Artifact(space=space), cited, actor)
    # Searching may wait for an embedding, which must not hold up the space's other writers.
    hits = nearest_hits(actor, space, content)
    hits = [hit for hit in hits if hit.kind not in kinds_outside_library()]
    with transaction.atomic():
        lock_space(space.pk)
        for page in _rivals(actor, space, content, [hit.id for hit in hits]):
            if is_repeat(content, page.revision_for(actor).content, space.language):
                _support(actor, page, cited, quotes)
                return Remembered(page, is_new=False)
        page = create_artifact(actor=actor, space=space, content=cited, status=Status.CANDIDATE)
    alike = [hit.artifact for hit in hits if is_alike(content, hit) and hit.artifact]
    return Remembered(page, is_new=True, alike=alike[:MOST_ALIKE])


@transaction.atomic
def remember_as_repeat(
    *, actor: Actor, artifact_id: str, content: Content, quotes: Sequence[Quote] = ()
) -> Remembered:
    """The writer judges that the page says it. Their own candidate of that title is trashed."""
    page = lock_artifact(actor, artifact_id)
    require_role(actor, page.space_id, Role.CONTRIBUTOR, "add pages")
    content, _ = screened_content(actor, page.space_id, checked(content))
    if page.status not in LIVE or page.kind in kinds_outside_library():
        raise InvalidInput("Only an accepted or candidate page of the library can be supported.")
    if draft := _own_draft(actor, page, content):
        is_bare = not (content.description or content.body or content.fields)
        content = draft.content if is_bare else content
        with changing(actor, draft, "artifact.trashed"):
            draft.trashed_at = timezone.now()
        lift_children(actor, draft)
    _support(actor, page, content, [*quotes, *(_quotes_in(draft) if draft else ())])
    return Remembered(page, is_new=False, withdrawn=draft)


def _rivals(actor: Actor, space: Space, content: Content, found: list[str]) -> list[Artifact]:
    """Accepted pages first. Search misses what is rejected, or was saved while it ran."""
    pages = Artifact.objects.visible_to(actor).filter(space=space).without_folders()
    pages = pages.filter(status__in=[*LIVE, Status.REJECTED]).select_related("head", "approved")
    pages = pages.exclude(kind__in=kinds_outside_library()).order_by("status")
    namesakes = pages.filter(names__contains=[f"name:{normal_name(content.title)}"])
    both = {*pages.filter(pk__in=found), *namesakes[:_MOST_NAMESAKES]}
    return sorted(both, key=lambda page: (page.status, page.created_at))


def _support(actor: Actor, page: Artifact, content: Content, quotes: Sequence[Quote]) -> None:
    if page.status == Status.REJECTED:
        rejection = page.rejections.filter(proposal=None).order_by("pk").last()
        raise AlreadyRejected(rejection) if rejection else InvalidInput("That has been rejected.")
    head = page.head_revision
    is_a_retry = head.token == actor.token and head.created_at.date() == timezone.now().date()
    if is_a_retry and head.content == content:
        return
    give_feedback(
        actor=actor,
        artifact_id=page.pk,
        verdict=Feedback.Verdict.REPEATED,
        note=_account(content, page.revision_for(actor).content),
        evidence=[quote.as_evidence() for quote in quotes if quote.source != page],
    )


def _account(content: Content, page: Content) -> str:
    """What the repeat says in words of its own."""
    fields = [v for name, v in content.fields.items() if isinstance(v, str) and name != "outcome"]
    parts = [content.description, *plain_text(content.body).splitlines(), *fields]
    known = f"{page.title} {page.description} {plain_text(page.body)} {page.fields}"
    own = dict.fromkeys(part for part in parts if part not in known)
    return Truncator(" · ".join(own)).chars(LONGEST_NOTE)


def _own_draft(actor: Actor, page: Artifact, content: Content) -> Artifact | None:
    drafts = Artifact.objects.visible_to(actor).filter(
        space=page.space_id, status=Status.CANDIDATE, title=content.title, head__author=actor.user
    )
    drafts = drafts.exclude(pk=page.pk).exclude(kind__in=kinds_outside_library())
    draft = drafts.order_by("created_at").last()
    is_own = draft and may_edit(actor, draft, contract_for(draft.space_id, draft.kind))
    return draft if is_own else None


def _quotes_in(draft: Artifact) -> list[Quote]:
    return [
        Quote(source, citation.quote)
        for citation in draft.head_revision.citations.exclude(start=None).exclude(verdict="stale")
        if (
            source := citation.snapshot
            or citation.step
            or (citation.cited_revision and citation.cited_revision.artifact)
        )
    ]
