"""Working on an item. Each action changes the item as it is now, so two never conflict."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction

from kb.access import Actor, require_role
from kb.actions.artifacts import create_artifact, edit_artifact
from kb.actions.ownership import set_owner
from kb.actions.permissions import may_edit
from kb.actions.writing import lock_artifact
from kb.content import Content
from kb.contracts.definitions import contract_for
from kb.errors import InvalidInput, NotAllowed
from kb.linking.rows import mentions_in_fields
from kb.markup.wikilinks import wikilink_to
from kb.models import Artifact, Role, Space, User
from kb.workshop.dependencies import DEPENDS_ON
from kb.workshop.items import KIND, OPEN_STATES, Item, default_expiry
from kb.workshop.listing import as_item
from kb.workshop.neighbours import neighbours_of


@transaction.atomic
def open_item(
    *, actor: Actor, space: Space, content: Content, owner: User | None = None
) -> Artifact:
    """Whoever opens it owns it, unless `owner` says otherwise."""
    fields = {"state": OPEN_STATES[0], "expires": default_expiry().isoformat(), **content.fields}
    content = replace(content, kind=KIND, fields=fields)
    page = create_artifact(actor=actor, space=space, content=content)
    return set_owner(actor=actor, artifact_id=page.pk, user=owner) if owner else page


@transaction.atomic
def set_state(*, actor: Actor, artifact_id: str, state: str) -> Artifact:
    """Reopens a closed item too. What its closing made stays, and stays linked."""
    item = lock_item(actor, artifact_id)
    if state not in OPEN_STATES:
        raise InvalidInput(f"Move an item to one of {', '.join(OPEN_STATES)}, or close it.")
    if state == item.state:
        return item.page
    summary = "Reopened" if item.is_closed else f"Moved to {state}"
    return write_fields(actor, item, {"state": state, "closed_on": None}, summary)


@transaction.atomic
def add_dependency(*, actor: Actor, artifact_id: str, needed_id: str) -> Artifact:
    item = lock_item(actor, artifact_id)
    pages = Artifact.objects.visible_to(actor).filter(space_id=item.page.space_id)
    needed = pages.filter(pk=needed_id).first() if needed_id.isalnum() else None
    if needed is None:
        raise InvalidInput("An item can only depend on a page of its own space.")
    if any(need.page == needed for need in neighbours_of(actor, [item.page])[artifact_id].needs):
        return item.page
    links = [*field_links(item), link_entry(DEPENDS_ON, needed)]
    return write_fields(actor, item, {"links": links}, "Added a dependency")


@transaction.atomic
def remove_dependency(*, actor: Actor, artifact_id: str, key: str) -> Artifact:
    """`key` is the link's, so that one that leads nowhere can be removed too."""
    item = lock_item(actor, artifact_id)
    needs = neighbours_of(actor, [item.page])[artifact_id].needs
    if any(need.link.key == key and need.is_in_text for need in needs):
        raise InvalidInput("That dependency is written in the item’s text; edit it out there.")
    links = [entry for entry in field_links(item) if not _is_dependency_on(entry, key)]
    return write_fields(actor, item, {"links": links or None}, "Removed a dependency")


def lock_item(actor: Actor, artifact_id: str) -> Item:
    page = lock_artifact(actor, artifact_id)
    require_role(actor, page.space_id, Role.CONTRIBUTOR, "use the workshop")
    item = as_item(page)
    if not may_edit(actor, page, contract_for(page.space_id, KIND)):
        raise NotAllowed("You can propose a change to this item, but not make it.")
    return item


def write_fields(actor: Actor, item: Item, changes: Mapping[str, Any], summary: str) -> Artifact:
    """A change to None removes that field."""
    fields = {**item.page.fields, **changes}
    kept = {name: v for name, v in fields.items() if v is not None or name not in changes}
    return edit_artifact(
        actor=actor,
        artifact_id=item.page.pk,
        base_version=item.page.version,
        changes={"fields": kept},
        summary=summary,
    )


def field_links(item: Item) -> list[Any]:
    links = item.page.fields.get("links")
    return links if isinstance(links, list) else []


def link_entry(relation: str, target: Artifact) -> dict[str, str]:
    written = wikilink_to(page_id=target.pk, title=target.title, ambiguous=True)
    return {"relation": relation, "target": written}


def _is_dependency_on(entry: Any, key: str) -> bool:
    return any(
        mention.target.key == key and mention.relation and mention.relation.name == DEPENDS_ON
        for mention in mentions_in_fields({"links": [entry]})
    )
