"""Dreams under /api/v1, and the ways of steering them. A worker does each, so a caller polls."""

from datetime import datetime
from typing import Any

from ninja import Field, Query, Router, Schema, Status

from dreaming.consolidating.listing import duplicate_pairs
from dreaming.entities import curating
from dreaming.jobs import request_dream
from dreaming.models import Chore, Ruling
from dreaming.reports.reading import dreams_for
from kb.access import get_space, get_visible
from kb.api.artifacts import whole_artifact
from kb.api.base import PROBLEMS, ApiRequest, Problem, Strict
from kb.api.mentions import PageMention, mention, name_of
from kb.api.paging import Page, Paging
from kb.api.schemas import ArtifactOut
from kb.models import Job

router = Router(tags=["dreaming"])

_ENTITY = {200: ArtifactOut, PROBLEMS: Problem}


class DreamOut(Schema):
    id: str
    state: Job.State
    stage: str
    done: int
    total: int
    changes: int
    proposals: int
    changeset: str | None
    error: str
    requested_by: str | None
    created_at: datetime
    finished_at: datetime | None


class DuplicateOut(Schema):
    pages: list[PageMention]
    proposal: str | None = Field(description="The merge, while one is open.")


class Brief(Strict):
    brief: str


class NewRuling(Strict):
    name: str
    kind: Ruling.Kind


class RulingOut(Schema):
    id: str
    name: str
    kind: Ruling.Kind
    author: str | None
    page: str | None


class NewTitle(Strict):
    title: str


class MergeInto(Strict):
    into: str = Field(description="The id of the entity page that stays.")


class SplitOff(Strict):
    name: str = Field(description="One of the page's aliases.")


@router.get("/spaces/{space}/dreams", response={200: Page[DreamOut], PROBLEMS: Problem})
def list_dreams(request: ApiRequest, space: str, paging: Query[Paging]) -> dict[str, Any]:
    """The newest first."""
    dreams = dreams_for(request.auth).filter(space=get_space(request.auth, space))
    return paging.of(dreams.order_by("-created_at", "pk"), _dream)


@router.post("/spaces/{space}/dreams", response={202: DreamOut, PROBLEMS: Problem})
def start_dream(request: ApiRequest, space: str) -> Status[Any]:
    """Gives the one that is queued already, if there is one."""
    job = request_dream(actor=request.auth, space=get_space(request.auth, space))
    return Status(202, _dream(job))


@router.get("/dreams/{dream_id}", response={200: DreamOut, PROBLEMS: Problem})
def read_dream(request: ApiRequest, dream_id: str) -> dict[str, Any]:
    return _dream(get_visible(dreams_for(request.auth), "dream", pk=dream_id))


@router.get("/spaces/{space}/brief", response={200: Brief, PROBLEMS: Problem})
def read_brief(request: ApiRequest, space: str) -> Brief:
    return Brief(brief=get_space(request.auth, space).dreaming_brief)


@router.put("/spaces/{space}/brief", response={200: Brief, PROBLEMS: Problem})
def change_brief(request: ApiRequest, space: str, body: Brief) -> dict[str, Any]:
    found = get_space(request.auth, space)
    curating.set_brief(actor=request.auth, space=found, brief=body.brief)
    return {"brief": found.dreaming_brief}


@router.get("/spaces/{space}/rulings", response={200: Page[RulingOut], PROBLEMS: Problem})
def list_rulings(request: ApiRequest, space: str, paging: Query[Paging]) -> dict[str, Any]:
    """The names that are pinned or banned."""
    rulings = Ruling.objects.visible_to(request.auth).filter(space=get_space(request.auth, space))
    return paging.of(rulings.select_related("author").order_by("-created_at", "pk"), _ruling)


@router.post("/spaces/{space}/rulings", response={201: RulingOut, PROBLEMS: Problem})
def add_ruling(request: ApiRequest, space: str, body: NewRuling) -> Status[Any]:
    found = get_space(request.auth, space)
    ruling = curating.rule_on_name(actor=request.auth, space=found, name=body.name, kind=body.kind)
    return Status(201, _ruling(ruling))


@router.delete("/spaces/{space}/rulings/{ruling_id}", response={204: None, PROBLEMS: Problem})
def drop_ruling(request: ApiRequest, space: str, ruling_id: str) -> Status[None]:
    found = get_space(request.auth, space)
    curating.withdraw_ruling(actor=request.auth, space=found, ruling_id=ruling_id)
    return Status(204, None)


@router.post("/entities/{entity_id}/rename", response=_ENTITY)
def rename(request: ApiRequest, entity_id: str, body: NewTitle) -> dict[str, Any]:
    page = curating.rename_entity(actor=request.auth, page_id=entity_id, title=body.title)
    return whole_artifact(request.auth, page)


@router.post("/entities/{entity_id}/merge", response=_ENTITY)
def merge(request: ApiRequest, entity_id: str, body: MergeInto) -> dict[str, Any]:
    page = curating.merge_entities(actor=request.auth, page_id=entity_id, into_id=body.into)
    return whole_artifact(request.auth, page)


@router.post("/entities/{entity_id}/split", response=_ENTITY)
def split(request: ApiRequest, entity_id: str, body: SplitOff) -> dict[str, Any]:
    page = curating.split_entity(actor=request.auth, page_id=entity_id, name=body.name)
    return whole_artifact(request.auth, page)


def _dream(job: Job) -> dict[str, Any]:
    same = ("id", "state", "stage", "done", "total", "error", "created_at", "finished_at")
    return {name: getattr(job, name) for name in same} | {
        "changes": job.result.get("changes", 0),
        "proposals": job.result.get("proposals", 0),
        "changeset": job.changeset_id,
        "requested_by": name_of(job.requested_by),
    }


def _ruling(ruling: Ruling) -> dict[str, Any]:
    return {
        "id": ruling.pk,
        "name": ruling.name,
        "kind": ruling.kind,
        "author": name_of(ruling.author),
        "page": ruling.artifact_id,
    }


@router.get("/spaces/{space}/duplicates", response={200: Page[DuplicateOut], PROBLEMS: Problem})
def list_duplicates(request: ApiRequest, space: str, paging: Query[Paging]) -> dict[str, Any]:
    """Pairs of pages that say the same thing, the likest first."""
    actor = request.auth

    def item(pair: Chore) -> dict[str, Any]:
        is_open = pair.proposal is not None and pair.proposal.state == "open"
        pages = [mention(actor, pair.page), mention(actor, pair.other)]
        return {"pages": pages, "proposal": pair.proposal_id if is_open else None}

    return paging.of(duplicate_pairs(actor, get_space(actor, space)), item)
