"""The one way that a drafted lesson is stored: as a candidate, or as support for its twin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from django.db import transaction

from dreaming.lessons.checks import checked_transcripts
from dreaming.lessons.draft import Draft
from dreaming.lessons.meaning import Meaning
from dreaming.lessons.page import Folders, content_of, exact_words, support_of, supported
from dreaming.lessons.shelf import Shelf, is_live
from kb.access import Actor, require_role
from kb.actions.artifacts import create_artifact, edit_artifact
from kb.actions.dream_limits import QueueFull, has_room, renew_candidate
from kb.actions.permissions import may_edit
from kb.actions.proposals import propose
from kb.content import Content
from kb.contracts.definitions import contract_for
from kb.errors import InvalidInput
from kb.models import Artifact, Proposal, Role, Space, Status, Transcript, Via
from kb.review import scores

# More runs than this tell a reviewer nothing new.
MOST_SUPPORT = 10
_PER_REPEAT = 0.1
_SEEN_AGAIN = "The same lesson was seen in another run"


class SupportWaiting(InvalidInput):
    def __init__(self) -> None:
        super().__init__("Other support for this lesson is waiting for review, so none was added.")


@dataclass(frozen=True)
class Kept:
    page: Artifact
    how: Literal["created", "supported", "proposed", "known"]


def keep_lesson(
    *,
    actor: Actor,
    space: Space,
    draft: Draft,
    repeats: Sequence[Draft] = (),
    shelf: Shelf | None = None,
    writer: Callable[[], Actor] | None = None,
) -> Kept:
    """Raises InvalidInput if a check fails, or if a person has turned the lesson down.

    `repeats` are the same lesson from other runs. `writer` gives the actor that writes, and is
    called only if there is something to write.
    """
    require_role(actor, space.pk, Role.CONTRIBUTOR, "add pages")
    transcripts: dict[str, Transcript] = {}
    for one in (draft, *repeats):
        transcripts |= checked_transcripts(actor, space, one)
    folders = {pk: transcript.folder for pk, transcript in transcripts.items()}
    content = content_of(draft, folders)
    shelf = shelf or Shelf(actor, space, Meaning.of(space))
    twin = shelf.twin_of(content)
    if twin and not is_live(twin):
        raise InvalidInput("A person has turned this lesson down, so it is not proposed again.")
    if twin and twin.kind != "lesson":
        return Kept(twin, "known")

    base = twin.content if twin else content
    counted = _runs_cited(twin) if twin else {transcripts[draft.primary.transcript_id].key}
    news = _from_other_runs([draft, *repeats], transcripts, counted)
    news = news[: max(MOST_SUPPORT - support_of(base), 0)]
    if twin and not news:
        return Kept(twin, "known")
    for one in news:
        base = supported(base, one, folders)
    score = min(draft.score + _PER_REPEAT * (support_of(base) - 1), scores.LESSON.high)
    if twin and actor.is_machine and may_edit(actor, twin, contract_for(space.pk, twin.kind)):
        return _add_support(writer() if writer else actor, twin, base, score)
    if twin and twin.proposals.filter(state=Proposal.State.OPEN, reason=_SEEN_AGAIN).exists():
        raise SupportWaiting
    # Support changes nothing that agents are told, so it takes no new lesson's place.
    score = score / 2 if twin else score
    if actor.via == Via.DREAM and not has_room(space.pk, score):
        raise QueueFull
    actor = writer() if writer else actor
    if twin:
        return _propose_support(actor, twin, base, news, folders, score)
    page = create_artifact(
        actor=actor, space=space, content=base, status=Status.CANDIDATE, score=score
    )
    shelf.add(page.pk, base)
    return Kept(page, "created")


def _runs_cited(page: Artifact) -> set[str]:
    citations = page.head_revision.citations.exclude(step=None)
    return set(citations.values_list("step__transcript__key", flat=True))


def _from_other_runs(
    drafts: list[Draft], transcripts: dict[str, Transcript], counted: set[str]
) -> list[Draft]:
    """A run counts once, however often it says a thing and however many people send it."""
    by_run: dict[str, Draft] = {}
    for draft in drafts:
        by_run.setdefault(transcripts[draft.primary.transcript_id].key, draft)
    return [draft for key, draft in by_run.items() if key not in counted]


@transaction.atomic
def _add_support(actor: Actor, page: Artifact, content: Content, score: float) -> Kept:
    page = edit_artifact(
        actor=actor,
        artifact_id=page.pk,
        base_version=page.version,
        changes=content.changes_from(page.content),
        summary=_SEEN_AGAIN,
    )
    renew_candidate(page, score)
    return Kept(page, "supported")


def _propose_support(
    actor: Actor,
    page: Artifact,
    content: Content,
    news: list[Draft],
    folders: Folders,
    score: float,
) -> Kept:
    cited = (one for draft in news for one in draft.cited)
    propose(
        actor=actor,
        artifact_id=page.pk,
        base_version=page.version,
        changes=content.changes_from(page.content),
        reason=_SEEN_AGAIN,
        evidence=[{"target": one.target, "quote": exact_words(one, folders)} for one in cited],
        score=score,
    )
    return Kept(page, "proposed")
