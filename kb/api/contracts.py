from dataclasses import asdict
from typing import Any

from ninja import Field, Query, Router, Schema, Status

from kb.access import get_space
from kb.actions.contracts import definition_digest, own_definition, remove_contract, set_contract
from kb.api.base import PROBLEMS, ApiRequest, Problem, Strict
from kb.api.paging import Page, Paging
from kb.contracts.definitions import contracts_of
from kb.errors import NotFound
from kb.models import Space

router = Router(tags=["contracts"])


class ContractItem(Schema):
    kind: str
    label: str
    summary: str
    guidance: str
    template: str
    layer: str
    steers: bool
    strict: bool
    expects: list[str]
    sections: dict[str, list[str]]
    fields: dict[str, Any] = Field(description="A JSON Schema for each.")
    expects_fields: list[str]
    relations: list[str]
    most_bytes: int | None


class ContractOut(ContractItem):
    definition: dict[str, Any] = Field(description="What the space adds to the built-in contract.")
    digest: str = Field(description="Of `definition`.")


class NewDefinition(Strict):
    definition: dict[str, Any]
    based_on: str | None = Field(None, description="The digest that was read; 409 if it is old.")


@router.get("/spaces/{space}/contracts", response={200: Page[ContractItem], PROBLEMS: Problem})
def list_contracts(request: ApiRequest, space: str, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(list(contracts_of(get_space(request.auth, space).pk).values()), asdict)


@router.get("/spaces/{space}/contracts/{kind}", response={200: ContractOut, PROBLEMS: Problem})
def read_contract(request: ApiRequest, space: str, kind: str) -> dict[str, Any]:
    return _whole(get_space(request.auth, space), kind)


@router.put(
    "/spaces/{space}/contracts/{kind}", response={200: ContractOut, PROBLEMS | {409}: Problem}
)
def put_contract(request: ApiRequest, space: str, kind: str, body: NewDefinition) -> dict[str, Any]:
    """Tightens a built-in kind, or adds one."""
    found = get_space(request.auth, space)
    set_contract(actor=request.auth, space=found, kind=kind, **body.model_dump())
    return _whole(found, kind)


@router.delete("/spaces/{space}/contracts/{kind}", response={204: None, PROBLEMS: Problem})
def reset_contract(request: ApiRequest, space: str, kind: str) -> Status[Any]:
    """Resets a built-in kind, or removes one of the space's own."""
    remove_contract(actor=request.auth, space=get_space(request.auth, space), kind=kind)
    return Status(204, None)


def _whole(space: Space, kind: str) -> dict[str, Any]:
    if (contract := contracts_of(space.pk).get(kind)) is None:
        raise NotFound("There is no such kind.")
    definition = own_definition(space, kind)
    return asdict(contract) | {"definition": definition, "digest": definition_digest(definition)}
