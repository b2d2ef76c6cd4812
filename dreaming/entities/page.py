"""An entity as Markdown."""

import re
from collections.abc import Callable, Sequence

from dreaming.entities.discovery import Entity
from dreaming.entities.sources import SourcePage
from dreaming.entities.weighing import Statement
from kb.markup.plain import escape_markdown

_LONGEST_DESCRIPTION = 250
_SUPERSEDED = " *(superseded)*"
# A bare address would become a link.
_ADDRESS = re.compile(r":(?=//)|(?<=\w)@|(?<=\bwww)\.")


def body_of(entity: Entity, *, link_to: Callable[[SourcePage], str], related: Sequence[str]) -> str:
    """`related` holds links that are already written."""
    numbered = list(enumerate(entity.statements, start=1))
    lines = [_cited(statement, number) for number, statement in numbered]
    lead = lines.pop(0) if entity.lead else ""
    homes = [link_to(home) + _SUPERSEDED * home.superseded for home in entity.homes]
    blocks = [
        lead,
        f"**Main page:** {', '.join(homes)}" if homes else "",
        _list("What the sources say", lines),
        _list("Related", related),
        "\n".join(
            f'[^{number}]: {link_to(statement.sentence.page)} "{statement.sentence.quote}"'
            for number, statement in numbered
        ),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def description_of(entity: Entity) -> str:
    if entity.lead and len(entity.lead.sentence.text) <= _LONGEST_DESCRIPTION:
        return entity.lead.sentence.text
    sources = {statement.sentence.page.source for statement in entity.statements}
    return f"What {len(sources)} sources say about {entity.title}, in their own words."


def _cited(statement: Statement, number: int) -> str:
    text = _ADDRESS.sub(r"\\\g<0>", escape_markdown(statement.sentence.text))
    return f"{text}[^{number}]{_SUPERSEDED * statement.sentence.page.superseded}"


def _list(heading: str, items: Sequence[str]) -> str:
    return f"## {heading}\n\n" + "\n".join(f"- {item}" for item in items) if items else ""
