from typing import Any

from django.db import transaction
from pydantic import Field

from kb.actions.artifacts import EditConflict, edit_artifact, revision_at
from kb.actions.permissions import may_edit
from kb.actions.proposals import propose
from kb.actions.writing import LONGEST_SUMMARY, lock_artifact
from kb.content import Content, checked
from kb.contracts.definitions import Contract, contract_for
from kb.errors import InvalidInput
from kb.linking.naming import find_page
from kb.linking.quoting import refuse_missing_quotations, with_footnotes
from kb.mcp.arguments import Arguments, PageName
from kb.mcp.callers import Caller
from kb.mcp.drafts import LONGEST_TEXT, MOST_QUOTES, Quotation, quotes_in, tidied
from kb.mcp.registry import tool
from kb.mcp.wording import findings_of, page_line
from kb.models import Artifact, Proposal, Role
from kb.texts import clipped_line


class Replacement(Arguments):
    old: str = Field(min_length=1, description="Words that the body has exactly once.")
    new: str = Field(max_length=LONGEST_TEXT)


class Edit(Arguments):
    page: PageName
    version: int = Field(ge=1, le=2**31 - 1, description="The version that you read.")
    reason: str = Field(min_length=1, description="What you observed, for the reviewer.")
    replace: list[Replacement] = Field([], max_length=50)
    append: str = Field("", max_length=LONGEST_TEXT, description="Markdown for the body's end.")
    title: str = ""
    description: str = ""
    fields: dict[str, Any] = Field({}, description="Only those that change; null removes one.")
    retire: bool = Field(False, description="Ask that the whole page be retired instead.")
    evidence: list[Quotation] = Field([], max_length=MOST_QUOTES)


@tool("propose_edit", Role.CONTRIBUTOR)
@transaction.atomic
def propose_edit(caller: Caller, asked: Edit) -> str:
    """Correct or extend a page that you have read. The change waits for a person, and the page
    stays as it is until then. Your own candidates are edited at once."""
    actor = caller.actor
    page = lock_artifact(actor, find_page(actor, caller.space, asked.page).pk)
    base = revision_at(page, asked.version).content
    contract = contract_for(page.space_id, base.kind)
    content, quotes = _edited(base, contract, asked), quotes_in(caller, asked.evidence)
    if (content == base) != asked.retire:
        raise InvalidInput(
            "Give either `retire`, or a change in replace, append, title, description or fields."
        )
    if any(quote.source == page for quote in quotes):
        raise InvalidInput("A page is no evidence for itself. Quote another, or leave it out.")
    refuse_missing_quotations(page, content, caller.actor)
    if may_edit(actor, page, contract) and not asked.retire:
        page = _edit_at_once(
            caller, page, asked, with_footnotes(content, quotes).changes_from(base)
        )
        return f"Saved as version {page.version}:\n{page_line(actor, page)}{findings_of(page)}"
    if contract.layer == "workshop" and asked.retire:
        raise InvalidInput("Close a workshop item with workshop_update and a `conclusion`.")
    proposal = propose(
        actor=actor,
        artifact_id=page.pk,
        base_version=asked.version,
        operation=Proposal.Operation.RETIRE if asked.retire else Proposal.Operation.EDIT,
        changes=content.changes_from(base),
        reason=asked.reason,
        evidence=[quote.as_evidence() for quote in quotes],
    )
    return f"Proposed, and waiting for a person at {proposal.get_absolute_url()}."


def _edited(base: Content, contract: Contract, asked: Edit) -> Content:
    body, line_end = base.body, "\r\n" if "\r\n" in base.body else "\n"
    for number, change in enumerate(asked.replace, start=1):
        old, new = (
            t.replace("\r\n", "\n").replace("\n", line_end) for t in (change.old, change.new)
        )
        old = change.old if change.old in body else old
        if (times := body.count(old)) != 1:
            fix = "Add the words around it" if times else "Copy it from `read`, with its markup"
            raise InvalidInput(
                f"`old` of replacement {number} is in the body {times} times. {fix}."
            )
        body = body.replace(old, new)
    if asked.append.strip():
        added = f"\n\n{asked.append.strip()}\n".replace("\r\n", "\n").replace("\n", line_end)
        body = body.rstrip() + added if body.strip() else added.lstrip()
    fields = base.fields | tidied(contract, asked.fields)
    changes = {
        "title": asked.title or base.title,
        "description": asked.description or base.description,
        "body": body,
        "fields": {k: v for k, v in fields.items() if asked.fields.get(k, "") is not None},
    }
    return checked(base.with_changes(changes))


def _edit_at_once(caller: Caller, page: Artifact, asked: Edit, changes: dict[str, Any]) -> Artifact:
    try:
        return edit_artifact(
            actor=caller.actor,
            artifact_id=page.pk,
            base_version=asked.version,
            changes=changes,
            summary=clipped_line(asked.reason, LONGEST_SUMMARY),
        )
    except EditConflict as conflict:
        raise InvalidInput(f"{conflict} Read it again, and edit that version.") from None
