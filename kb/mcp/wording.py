"""How pages and findings read in an answer."""

from collections.abc import Iterable
from typing import Any

from kb.access import Actor
from kb.contracts.definitions import contract_for, steering_kinds
from kb.contracts.findings import findings_for
from kb.contradictions.reading import Flag, flags_of
from kb.json_text import text_or_json
from kb.models import Artifact, Status, Via
from kb.recall.finding import LONGEST_TITLE
from kb.recall.items import Item
from kb.texts import clipped_line

_LONGEST_DESCRIPTION = 250


def page_line(actor: Actor, page: Artifact, *, described: bool = False) -> str:
    """As in a pack, from the revision that the actor reads."""
    revision = page.revision_for(actor)
    return Item(
        id=page.pk,
        title=clipped_line(revision.title, LONGEST_TITLE),
        kind=revision.kind,
        labels=tuple(_labels(page, revision.kind)),
        url=page.get_absolute_url(),
        description=clipped_line(revision.description, _LONGEST_DESCRIPTION) if described else "",
    ).index_line()


def findings_of(page: Artifact) -> str:
    contract = contract_for(page.space_id, page.kind)
    lines = [
        f"- {finding.severity}: {finding.message} {finding.fix}\n"
        for finding in findings_for(page, page.head_revision, contract)
    ]
    how = f"Findings, which propose_edit on version {page.version} can fix:\n"
    return how + "".join(lines) if lines else ""


def quoted(text: str) -> str:
    """Line by line, so that no page can pass itself off as another, or as a label."""
    return "".join(f"> {line}".rstrip() + "\n" for line in text.splitlines())


def value_of(value: Any, longest: int = 600) -> str:
    return clipped_line(text_or_json(value), longest)


def _labels(page: Artifact, kind: str) -> Iterable[str]:
    flag = flags_of([page.pk]).get(page.pk)
    if page.status != Status.ACCEPTED:
        yield page.status
    elif page.approved_id and flag != Flag.SUSPENDED:
        yield "approved"
    elif kind in steering_kinds() and not page.approved_id:
        yield "unapproved"
    if flag:
        yield flag.label
    if page.origin == Via.DREAM:
        yield "generated"
    if kind == "workshop":
        yield "unfinished"
