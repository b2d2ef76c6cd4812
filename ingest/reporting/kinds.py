"""Telling a runbook, a decision or a postmortem from a note, by its name and its headings.

A name alone never decides: "Postmortems" is as often a list of them, or a guide to writing one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

_FENCED = re.compile(r"^ {0,8}(`{3,}|~{3,}).*?(?:^ {0,8}\1|\Z)", re.MULTILINE | re.DOTALL)
# Wikis often set a heading in bold, or as the first cell of a row.
_HEADING = re.compile(
    r"^(?:#{1,6} +([^\n]{1,80})$|\*\*([^*\n]{1,40})\*\*|\| *([^|\n]{1,40})\|)", re.MULTILINE
)
_NUMBERED = re.compile(r"^(?:#{2,6} +)?(?:step )?\d{1,2}[.):] +([^\n]{1,80})", re.M | re.I)
_NOT_AN_INSTANCE = re.compile(
    r"\b(templates?|index|list of|examples?|writ(e|ing)|guidelines|polic(y|ies))\b"
)

_POSTMORTEM = re.compile(r"\b(post ?mortems?|incidents?|outages?|rca|root cause analysis)\b")
_POSTMORTEM_PARTS = (
    r"timeline",
    r"root causes?|contributing factors|five whys|5 whys|causes?",
    r"(customer |user )?impact",
    r"what happened|incident summary|detection",
    r"action items|follow ups?|corrective actions|remediation|resolution",
    r"lessons learn(ed|t)|what went (well|wrong)",
)
_DECISION = re.compile(r"\b(adrs?|decisions?|daci)\b")
_CHOICE = r"(the |final )?decision( outcome| made)?|what we (decided|chose)"
_DECISION_PARTS = (
    r"context( and problem statement)?|background|problem( statement)?",
    r"(alternatives|options)( considered)?|considered (alternatives|options)",
    r"consequences|trade ?offs|rationale|pros and cons",
)
_RUNBOOK = re.compile(r"\b(run ?books?|play ?books?|sops?|standard operating procedures?)\b")
# Things done to a running system, as an order or as "…ing".
_OPERATIONS = (
    r"back(ing)? up|boot|configur|decommission|deploy|enlarg|fail(ing)? over|install|migrat"
    r"|provision|recover|releas(?=ing)|renew|replac|replay|resett?|resiz|restart|restor"
    r"|roll(ing)? (back|out)|rotat|set(ting)? up|upgrad"
)
_PROCEDURE = re.compile(rf"^(how (to|do i)|({_OPERATIONS})(e|ing)?) |\b(procedure|checklist)$")
_COMMAND = re.compile(
    r"\A\s*(`{3,}|~{3,}) ?(sh|bash|shell|console)\b|^\s*(\$|sudo|\S{3,40}(@\S{1,40}| ~\])[#$]) \w",
    re.MULTILINE,
)
_RUNBOOK_PARTS = (
    r"symptoms?|alerts?|when to use( this)?",
    r"diagnosis|triage",
    r"steps|procedure|mitigation",
    r"roll ?back|escalation",
)
_IMPERATIVE = re.compile(
    r"(add|apply|ask|back|boot|build|call|change|check|choose|click|clone|configure|confirm|connect"
    r"|copy|create|delete|deploy|disable|download|drain|edit|enable|ensure|enter|find|go|import"
    r"|install|log|make|merge|mount|move|notify|open|page|point|promote|push|reboot|remove|replace"
    r"|restart|restore|run|save|select|send|set|ssh|start|stop|tag|tell|type|update|upload|use"
    r"|verify|wait|write)\b"
)
_FEWEST_STEPS = 3


@dataclass(frozen=True)
class BetterKind:
    # What people call it, which becomes a tag where the kind has another name.
    name: str
    kind: str
    why: str
    fields: dict[str, Any] = field(default_factory=dict)


def better_kind(*, title: str, body: str, labels: Sequence[str] = ()) -> BetterKind | None:
    """`labels` are the page's tags and the names of what it is filed under."""
    title = _words(title)
    if _NOT_AN_INSTANCE.search(title):
        return None
    names = " / ".join([title, *map(_words, labels)])
    headings = {_words("".join(found)) for found in _HEADING.findall(_FENCED.sub("", body))}
    return (
        _postmortem(names, headings)
        or _decision(names, headings)
        or _runbook(title, names, headings, body)
    )


def _postmortem(names: str, headings: set[str]) -> BetterKind | None:
    parts = _sections(_POSTMORTEM_PARTS, headings)
    if len(parts) >= (2 if _POSTMORTEM.search(names) else 4):
        return BetterKind("postmortem", "episode", _has_sections(parts))
    return None


def _decision(names: str, headings: set[str]) -> BetterKind | None:
    is_named = _DECISION.search(names)
    choice = _sections([f"{_CHOICE}|outcome" if is_named else _CHOICE], headings)
    parts = _sections(_DECISION_PARTS, headings)
    if choice and len(parts) >= (1 if is_named else 2):
        return BetterKind("decision", "decision", _has_sections(choice + parts))
    return None


def _runbook(title: str, names: str, headings: set[str], body: str) -> BetterKind | None:
    numbered = _NUMBERED.findall(_FENCED.sub("", body))
    steps = sum(bool(_IMPERATIVE.match(_words(step))) for step in numbered)
    parts = _sections(_RUNBOOK_PARTS, headings)
    is_named = _RUNBOOK.search(names)
    is_a_task = is_named or _PROCEDURE.search(title)
    if steps >= _FEWEST_STEPS and (is_a_task or len(parts) >= 2):
        why = f"it has {steps} numbered steps"
    elif is_a_task and (commands := _count_commands(body)) >= _FEWEST_STEPS:
        why = f"it has {commands} blocks of commands"
    elif len(parts) >= (2 if is_named else 3):
        why = _has_sections(parts)
    else:
        return None
    # Found by search, so that it never takes room in what agents always load.
    return BetterKind("runbook", "instruction", why, {"placement": "search"})


def _count_commands(body: str) -> int:
    return sum(bool(_COMMAND.search(block[0])) for block in _FENCED.finditer(body))


def _sections(patterns: Sequence[str], headings: set[str]) -> list[str]:
    found = ([h for h in headings if re.fullmatch(pattern, h)] for pattern in patterns)
    return [min(matches) for matches in found if matches]


def _has_sections(parts: list[str]) -> str:
    return f"it has the sections {', '.join(part.capitalize() for part in parts)}"


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold())).lstrip("0123456789 ")
