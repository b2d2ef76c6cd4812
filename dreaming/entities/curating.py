"""People's decisions about entities. Each takes effect at once, and queues a dream to follow it up.

A new title, an added alias and a removed one are ordinary edits, which dreams read from the page's
revisions. So they show in its history, and making them in the editor does the same.
"""

from django.db import transaction

from dreaming.entities.names import MAX_NAME_LENGTH, key_for
from dreaming.entities.ownership import standing_of
from dreaming.entities.stored_wishes import merged_into
from dreaming.jobs import request_dream
from dreaming.models import Ruling
from kb.access import Actor, get_visible, require_role
from kb.actions.approval import set_status
from kb.actions.artifacts import edit_artifact
from kb.actions.audit import record_event
from kb.actions.supersession import supersede
from kb.actions.writing import lock_artifact, lock_space
from kb.content import check_text, one_line
from kb.errors import InvalidInput, NotFound
from kb.models import Artifact, Role, Space, Status, Via
from kb.review.combining import combined, is_generated_entity

LONGEST_BRIEF = 2_000
MOST_RULINGS = 1_000


@transaction.atomic
def rename_entity(*, actor: Actor, page_id: str, title: str) -> Artifact:
    """The old title stays as an alias."""
    page = _live_entity(actor, page_id)
    title = _checked_name(title)
    if (other := _page_named(page.space, title)) and other != page:
        raise InvalidInput(f"“{other.title}” already has that name. Merge the two instead.")
    aliases = [name for name in (*page.aliases, page.title) if name != title]
    return _edit(actor, page, {"title": title, "aliases": aliases}, "Renamed the entity")


@transaction.atomic
def merge_entities(*, actor: Actor, page_id: str, into_id: str) -> Artifact:
    """Returns the page that stays."""
    page, staying = _live_entity(actor, page_id), _live_entity(actor, into_id)
    if staying == page or staying.space_id != page.space_id:
        raise InvalidInput("Choose another entity of this space.")
    aliases = combined(staying.content, [page.head_revision]).aliases
    supersede(actor, page.pk, staying, "Merged into another entity")
    return _edit(actor, staying, {"aliases": aliases}, "Merged another entity into this one")


@transaction.atomic
def split_entity(*, actor: Actor, page_id: str, name: str) -> Artifact:
    """`name` stands for itself from now on. A page that was merged under it comes back."""
    page = _live_entity(actor, page_id)
    if name not in separable_names(page):
        raise InvalidInput("That is not a name that can be split from this entity.")
    keys = {key_for(name)}
    superseded = page.space.artifacts.filter(
        kind="entity", status=Status.SUPERSEDED, trashed_at=None
    )
    successors = merged_into(superseded)
    for old in superseded:
        names = set(map(key_for, [old.title, *old.aliases]))
        if successors.get(old.pk) == page.pk and key_for(name) in names:
            keys |= names
            _bring_back(actor, old)
    aliases = [alias for alias in page.aliases if key_for(alias) not in keys]
    return _edit(actor, page, {"aliases": aliases}, "Split a name from the entity")


def separable_names(page: Artifact) -> list[str]:
    """One alias for each name that differs from the page's own by more than case or plural."""
    standing = standing_of(page)
    own = {key_for(page.title), standing.key if standing else ""}
    by_key = {key_for(alias): alias for alias in sorted(page.aliases, key=len, reverse=True)}
    return sorted(alias for key, alias in by_key.items() if key not in own)


@transaction.atomic
def rule_on_name(*, actor: Actor, space: Space, name: str, kind: Ruling.Kind) -> Ruling:
    """Replaces any earlier ruling on that name. A ban retires the name's page."""
    require_role(actor, space.pk, Role.EDITOR, "pin or ban an entity")
    name = _checked_name(name)
    lock_space(space.pk)
    earlier = list(Ruling.objects.filter(space=space))
    if len(earlier) >= MOST_RULINGS:
        raise InvalidInput(f"A space can pin or ban {MOST_RULINGS:,} names. Take some back first.")
    page = _page_named(space, name)
    for old in earlier:
        if key_for(old.name) == key_for(name) or (page and old.artifact_id == page.pk):
            withdraw_ruling(actor=actor, space=space, ruling_id=old.pk)
    page = page or _page_named(space, name)
    if page and kind == Ruling.Kind.BAN:
        set_status(actor=actor, artifact_id=page.pk, status=Status.RETIRED)
    ruling = Ruling.objects.create(
        space=space, kind=kind, name=name, artifact=page, author=actor.user
    )
    record_event(actor, "entity.ruled", ruling, space_id=space.pk, kind=str(kind))
    request_dream(actor=actor, space=space)
    return ruling


@transaction.atomic
def withdraw_ruling(*, actor: Actor, space: Space, ruling_id: str) -> None:
    require_role(actor, space.pk, Role.EDITOR, "pin or ban an entity")
    lock_space(space.pk)
    ruling = get_visible(Ruling.objects.filter(space=space), "ruling", pk=ruling_id)
    page = ruling.artifact
    if (
        ruling.kind == Ruling.Kind.BAN
        and page
        and page.status == Status.RETIRED
        and not page.trashed_at
    ):
        set_status(actor=actor, artifact_id=page.pk, status=Status.ACCEPTED)
    record_event(actor, "entity.ruling_withdrawn", ruling, space_id=space.pk)
    ruling.delete()
    request_dream(actor=actor, space=space)


@transaction.atomic
def set_brief(*, actor: Actor, space: Space, brief: str) -> None:
    require_role(actor, space.pk, Role.MAINTAINER, "change the dreaming brief")
    brief = brief.replace("\r\n", "\n").strip()
    check_text(brief, "The brief", LONGEST_BRIEF)
    lock_space(space.pk)
    space.dreaming_brief = brief
    space.save(update_fields=["dreaming_brief"])
    record_event(actor, "space.brief_set", space, space_id=space.pk)
    request_dream(actor=actor, space=space)


def _live_entity(actor: Actor, page_id: str) -> Artifact:
    page = lock_artifact(actor, page_id)
    if not is_generated_entity(page):
        raise NotFound("There is no such entity page.")
    require_role(actor, page.space_id, Role.EDITOR, "rename, merge or split an entity")
    if page.status != Status.ACCEPTED:
        raise InvalidInput(f"“{page.title}” is {page.status}.")
    return page


def _checked_name(name: str) -> str:
    name = one_line(name, "The name", MAX_NAME_LENGTH)
    if not key_for(name):
        raise InvalidInput("A name needs at least one letter or digit.")
    return name


def _page_named(space: Space, name: str) -> Artifact | None:
    pages = space.artifacts.filter(kind="entity", origin=Via.DREAM, status=Status.ACCEPTED)
    key = key_for(name)
    live = pages.filter(trashed_at=None).only("title", "aliases", "space")
    return next((page for page in live if key in map(key_for, [page.title, *page.aliases])), None)


def _bring_back(actor: Actor, page: Artifact) -> None:
    set_status(actor=actor, artifact_id=page.pk, status=Status.ACCEPTED)
    fields = {name: value for name, value in page.fields.items() if name != "links"}
    _edit(actor, page, {"fields": fields}, "Split from another entity")


def _edit(actor: Actor, page: Artifact, changes: dict[str, object], summary: str) -> Artifact:
    request_dream(actor=actor, space=page.space)
    return edit_artifact(
        actor=actor,
        artifact_id=page.pk,
        base_version=page.version,
        changes=changes,
        summary=summary,
    )
