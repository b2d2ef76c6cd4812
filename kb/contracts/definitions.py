from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from ruamel.yaml import YAML

from kb.content import check_json
from kb.errors import InvalidInput
from kb.markup.relations import RELATIONS
from kb.models import SpaceContract


@dataclass(frozen=True, kw_only=True)
class Contract:
    kind: str
    label: str
    summary: str = ""
    guidance: str = ""
    template: str = ""
    # "library", "workshop" or "entities".
    layer: str = "library"
    # It can reach an agent unasked, so only a maintainer accepts it.
    steers: bool = False
    # Any of "description", "link" and "citation".
    expects: list[str] = field(default_factory=list)
    # Required headings, each with other names that satisfy it.
    sections: dict[str, list[str]] = field(default_factory=dict)
    # A JSON Schema for each field, and one for rules that span fields.
    fields: dict[str, dict[str, Any]] = field(default_factory=dict)
    schema: dict[str, Any] = field(default_factory=dict)
    expects_fields: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=lambda: list(RELATIONS))
    most_bytes: int | None = None
    # What the contract expects becomes an error, which blocks acceptance.
    strict: bool = False

    def field_value(self, fields: dict[str, Any], name: str) -> Any:
        return fields.get(name, self.fields.get(name, {}).get("default"))


_WORDS = {"type": "array", "items": {"type": "string"}}
_DEFINITION = Draft202012Validator(
    {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            **{key: {"type": "string"} for key in ("label", "summary", "guidance", "template")},
            "strict": {"type": "boolean"},
            "expects": {"type": "array", "items": {"enum": ["description", "link", "citation"]}},
            "sections": {"type": "object", "additionalProperties": _WORDS},
            "fields": {"type": "object", "additionalProperties": {"type": "object"}},
            "expects_fields": _WORDS,
            "relations": {"type": "array", "items": {"enum": list(RELATIONS)}},
            "most_bytes": {"type": "integer", "minimum": 1},
        },
    }
)


@cache
def builtin_contracts() -> dict[str, Contract]:
    data = YAML(typ="safe").load(files("kb.contracts").joinpath("builtin.yaml").read_text("utf-8"))
    return {kind: Contract(kind=kind, **definition) for kind, definition in data.items()}


def contracts_of(space_id: int) -> dict[str, Contract]:
    contracts = dict(builtin_contracts())
    for own in SpaceContract.objects.filter(space_id=space_id).order_by("kind"):
        plain = Contract(kind=own.kind, label=own.kind.replace("-", " ").capitalize())
        contracts[own.kind] = _tightened(contracts.get(own.kind, plain), own.definition)
    return contracts


def contract_for(space_id: int, kind: str) -> Contract:
    return contract_among(contracts_of(space_id), kind)


def contract_among(contracts: Mapping[str, Contract], kind: str) -> Contract:
    if kind not in contracts:
        raise InvalidInput(f"There is no kind {kind[:40]!r}; use one of {', '.join(contracts)}.")
    return contracts[kind]


def kinds_outside_library() -> list[str]:
    return [kind for kind, contract in builtin_contracts().items() if contract.layer != "library"]


def steering_kinds() -> list[str]:
    return [kind for kind, contract in builtin_contracts().items() if contract.steers]


def check_definition(definition: Any) -> None:
    check_json(definition, "The contract's settings")
    if error := next(_DEFINITION.iter_errors(definition), None):
        raise InvalidInput(
            f"The contract is not valid at {error.json_path}: {error.message[:200]}."
        )
    for name, schema in definition.get("fields", {}).items():
        # A reference would make checking a page fetch a URL.
        if "$" in "".join(_keys(schema)):
            raise InvalidInput(f"The field {name!r} may not use $ref or other $ keywords.")
        try:
            Draft202012Validator.check_schema(schema)
        except SchemaError as invalid:
            raise InvalidInput(
                f"The field {name!r} is not valid: {invalid.message[:200]}."
            ) from None


def _keys(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [*value, *_keys(list(value.values()))]
    return [key for item in value for key in _keys(item)] if isinstance(value, list) else []


def _tightened(base: Contract, own: dict[str, Any]) -> Contract:
    """A space may ask for more than the built-in contract does, never for less."""
    wording = {key: own[key] for key in ("label", "summary", "guidance", "template") if key in own}
    limits = [limit for limit in (base.most_bytes, own.get("most_bytes")) if limit]
    own_fields, own_sections = own.get("fields", {}), own.get("sections", {})
    return replace(
        base,
        **wording,
        strict=own.get("strict", False),
        expects=list(dict.fromkeys(base.expects + own.get("expects", []))),
        expects_fields=list(dict.fromkeys(base.expects_fields + own.get("expects_fields", []))),
        sections=base.sections | {k: v for k, v in own_sections.items() if k not in base.sections},
        fields=base.fields | {k: v for k, v in own_fields.items() if k not in base.fields},
        schema={"allOf": [base.schema, {"properties": own_fields}]},
        relations=[name for name in base.relations if name in own.get("relations", RELATIONS)],
        most_bytes=min(limits, default=None),
    )
