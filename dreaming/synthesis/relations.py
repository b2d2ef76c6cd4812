"""Typed relations between entities, kept only where the quotation has words for that type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kb.gateway.entailment import Fault, is_negated, terms_of
from kb.gateway.grounding import CITATION, SourceText, locate
from kb.gateway.requests import list_of, object_of

MOST_RELATIONS = 5

# Each reads "the entity TYPE the other". Its words must stand between the two names.
_WORDS_FOR = {
    "uses": r"uses?|using|calls?|(?:reads?|writes?) (?:from|to)|runs? on|through|via",
    "is used by": r"(?:used|called|read|required|needed) (?:by|in)",
    "depends on": r"(?:depends?|rel(?:y|ies)|built|builds?|based) (?:up)?on|requires?|needs?",
    "is part of": r"(?:part|component|member|module) of|belongs? to|(?:included|lives?) in",
    "contains": r"contains?|includes?|consists? of|comprises?|(?:ships|comes) with|bundles?",
    "replaces": r"replaces?|supersedes?|(?:replaced|superseded)(?! by| with)|successor (?:to|of)",
    "is replaced by": r"(?:replaced|superseded|succeeded) (?:by|with)|in favou?r of",
    "implements": r"implements?|implementation of|conforms? to",
    "is a kind of": r"(?:is|are) (?:an?|one)|(?:kind|type|form|case|subclass) of",
    "differs from": r"differs? from|different from|distinct from|unlike|contrasts? with",
}
_CUES = {kind: re.compile(rf"\b(?:{words})\b", re.IGNORECASE) for kind, words in _WORDS_FOR.items()}


@dataclass(frozen=True)
class Relation:
    name: str
    type: str
    fact: int
    quote: str


def relations_schema() -> dict[str, Any]:
    kind = {"type": "string", "enum": list(_CUES)}
    name = {"type": "string", "maxLength": 100}
    return list_of(object_of(**CITATION, type=kind, name=name), most=MOST_RELATIONS)


def ground_relations(
    written: Sequence[dict[str, Any]],
    sources: Sequence[SourceText],
    *,
    entity: str,
    related: Sequence[str],
) -> tuple[list[Relation], list[Fault]]:
    known = {name.casefold(): name for name in related}
    kept: dict[str, Relation] = {}
    faults = []
    for item in written:
        found, name = locate(item, sources), known.get(item["name"].strip().casefold())
        if isinstance(found, Fault):
            faults.append(found)
        elif name is None:
            faults.append(Fault.NAME)
        elif name in kept:
            faults.append(Fault.REPEAT)
        elif not _states(found[1], entity, item["type"], name):
            faults.append(Fault.RELATION)
        else:
            kept[name] = Relation(name, item["type"], *found)
    return list(kept.values()), faults


def _states(quote: str, entity: str, kind: str, other: str) -> bool:
    for cue in _CUES[kind].finditer(quote):
        before = re.split(r"[.;]\s", quote[: cue.start()])[-1]
        after = re.split(r"[.;,]\s", quote[cue.end() :])[0]
        is_named = terms_of(entity) <= terms_of(before) and terms_of(other) <= terms_of(after)
        if is_named and not is_negated(f"{before} {after}"):
            return True
    return False
