"""What `lorewell-agent pull` and `check` call, and the pins."""

from base64 import b64encode
from typing import Annotated, Any

from ninja import Field, Query, Router, Schema
from ninja.errors import AuthenticationError
from pydantic import Base64Bytes, StringConstraints

from kb.access import Actor, get_artifact, get_space
from kb.actions.hand_edits import MOST_EDITS
from kb.actions.pins import pin_page, pinned_pages, unpin_page
from kb.api.base import PROBLEMS, ApiRequest, BearerToken, Problem, Strict
from kb.api.paging import Page, Paging
from kb.compiling.library import Feed
from kb.compiling.store import Store
from kb.errors import InvalidInput
from kb.models import Space
from lorewell_client.agent_files.checkout import LARGEST_HAND_WRITTEN
from lorewell_client.agent_files.recipe import MOST_SPACES, Recipe, model_name, target_names
from lorewell_client.agent_files.survey import MOST_FILES, Survey
from lorewell_client.agent_files.targets import TARGET_NAMES
from lorewell_client.errors import ClientError

router = Router(tags=["agent files"])

RepositoryPath = Annotated[str, StringConstraints(max_length=1000)]
Count = Annotated[int, Field(ge=0, le=10**8)]


class OtherSpace(Strict):
    space: str
    token: str = Field(description="A token is for one space, so each needs its own.")


class Order(Strict):
    targets: list[str] = Field(["agents"], min_length=1, description=", ".join(TARGET_NAMES))
    others: list[OtherSpace] = Field([], max_length=MOST_SPACES - 1)
    explicit: bool = False
    nested: bool = True
    model: str = Field("", description="Leave out what is redundant or harmful with this model.")
    check: bool = Field(False, description="The files are only compared, so no export is logged.")
    files: dict[RepositoryPath, Base64Bytes] = Field(
        {}, max_length=MOST_FILES, description="The checkout's instruction files. None is stored."
    )
    links: dict[RepositoryPath, RepositoryPath] = Field({}, description="Its symbolic links.")
    blocked: list[RepositoryPath] = Field([], description="Folders that can hold no file.")


class AgentFiles(Schema):
    files: dict[str, str] = Field(description="In base64, by path.")
    lines: int
    bytes: int
    budgets: list[dict[str, Any]]
    included: list[dict[str, Any]]
    left_out: list[dict[str, Any]]
    warnings: list[str]


class EditedSource(Strict):
    space: str
    page: Annotated[str, StringConstraints(pattern=r"^[a-z0-9/-]{1,250}$")]
    version: Count
    checksum: str
    level: int = Field(ge=0, le=6)


class EditedLines(Strict):
    start: Count
    end: Count
    lines: list[str]


class Edit(Strict):
    path: RepositoryPath
    line: Count = 1
    source: EditedSource = Field(description="As the manifest gives it.")
    length: Count = Field(description="How many lines the manifest gives that source.")
    hunks: list[EditedLines] = Field(max_length=2000, description="In order, counting from 0.")


class Edits(Strict):
    edits: list[Edit] = Field(max_length=MOST_EDITS)


class EditOutcome(Schema):
    urls: list[str] = Field(description="Of the proposal, and of any new rule.")
    refusal: str = Field(description="Why it was not sent, if it was not.")


class EditOutcomes(Schema):
    results: list[EditOutcome]


class Place(Strict):
    position: int | None = Field(None, ge=1, description="From 1. A new pin goes last.")


class PinOut(Schema):
    id: str
    title: str
    position: int


@router.post("/spaces/{space}/agent-files", response={200: AgentFiles, PROBLEMS: Problem})
def compile_files(request: ApiRequest, space: str, body: Order) -> dict[str, Any]:
    feeds = [Feed(request.auth, get_space(request.auth, space))]
    for other in body.others:
        if (actor := BearerToken().authenticate(request, other.token)) is None:
            raise AuthenticationError
        feeds.append(Feed(actor, get_space(actor, other.space)))
    if any(len(content) > LARGEST_HAND_WRITTEN for content in body.files.values()):
        raise InvalidInput(f"A file is over the limit of {LARGEST_HAND_WRITTEN:,} bytes.")
    try:
        recipe = Recipe(
            (), target_names(body.targets), body.explicit, body.nested, model_name(body.model)
        )
    except ClientError as error:
        raise InvalidInput(str(error)) from None
    survey = Survey(body.files, body.links, set(body.blocked))
    files, summary = Store(feeds, is_export=not body.check).compile(recipe, survey)
    return summary | {"files": {path: b64encode(files[path]).decode() for path in files}}


@router.post("/spaces/{space}/agent-files/edits", response={200: EditOutcomes, PROBLEMS: Problem})
def propose_edits(request: ApiRequest, space: str, body: Edits) -> dict[str, Any]:
    found = get_space(request.auth, space)
    store = Store([Feed(request.auth, found)], request=request)
    return {"results": store.propose(found.slug, body.model_dump()["edits"])}


@router.get("/spaces/{space}/pins", response={200: Page[PinOut], PROBLEMS: Problem})
def list_pins(request: ApiRequest, space: str, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(_pins(request.auth, get_space(request.auth, space)))


@router.post("/artifacts/{id}/pin", response={200: Page[PinOut], PROBLEMS: Problem})
def pin(request: ApiRequest, id: str, body: Place) -> dict[str, Any]:
    pin_page(actor=request.auth, artifact_id=id, position=body.position)
    return _pins_beside(request.auth, id)


@router.delete("/artifacts/{id}/pin", response={200: Page[PinOut], PROBLEMS: Problem})
def unpin(request: ApiRequest, id: str) -> dict[str, Any]:
    unpin_page(actor=request.auth, artifact_id=id)
    return _pins_beside(request.auth, id)


def _pins_beside(actor: Actor, artifact_id: str) -> dict[str, Any]:
    pins = _pins(actor, get_artifact(actor, artifact_id).space)
    return {"items": pins, "count": len(pins)}


def _pins(actor: Actor, space: Space) -> list[PinOut]:
    pages = pinned_pages(actor, space).values_list("pk", "approved__title")
    return [PinOut(id=pk, title=title, position=at) for at, (pk, title) in enumerate(pages, 1)]
