"""The sidebar: a space's sections, and its page tree opened along the current page."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from kb.access import Actor
from kb.actions.tree import is_in_tree
from kb.caching import until_changed, until_reshaped
from kb.models import Artifact, Role, Space, Status, Via
from kb.review import count_waiting
from kb.tree import ancestors_of, library_pages
from kb.views.discussion.thread import count_unread

BRANCH_SIZE = 30


@dataclass(frozen=True)
class Branch:
    # A batch of one page's children, each rendered as a closed row, by id.
    rows: dict[str, str]
    # Loads the next batch; empty after the last.
    more: str
    only_page: Artifact | None


@dataclass(frozen=True)
class Sidebar:
    spaces: list[Space]
    waiting: int
    unread: int
    tree: SafeString
    ancestors: list[Artifact]


def sidebar_for(actor: Actor, space: Space, page: Artifact | None) -> Sidebar:
    ancestors: list[Artifact] = []
    if page:
        ancestors = until_reshaped(space, ("above", page.parent_id), lambda: ancestors_of(page))
    if ancestors and actor.audience_in(space):
        visible = Artifact.objects.visible_to(actor).only("pk").in_bulk([p.pk for p in ancestors])
        ancestors = [one for one in ancestors if one.pk in visible]
    path = [*ancestors, page] if page and is_in_tree(page) else []
    return Sidebar(
        spaces=actor.spaces,
        waiting=_waiting(actor, space),
        unread=count_unread(actor),
        tree=tree_html(actor, space, None, path=path),
        ancestors=ancestors,
    )


def tree_html(
    actor: Actor,
    space: Space,
    parent_id: str | None,
    *,
    offset: int = 0,
    path: Sequence[Artifact] = (),
) -> SafeString:
    """The rows under one parent. `path` leads from one of them down to the current page."""
    key = ("branch", parent_id, offset, actor.audience_in(space))
    branch = until_reshaped(space, key, lambda: _branch(actor, space, parent_id, offset))
    rows = dict(branch.rows)
    # A lone page at the top is opened, or the tree would look empty.
    lone_top = branch.only_page if parent_id is None else None
    if page := path[0] if path else lone_top:
        count = _count(actor, space, page)
        children = tree_html(actor, space, page.pk, path=path[1:]) if count else ""
        # One that lies beyond this batch is added at its end.
        rows[page.pk] = _row(space, page, count, children=children, is_current=len(path) == 1)
    return mark_safe("".join(rows.values()) + branch.more)


def _branch(actor: Actor, space: Space, parent_id: str | None, offset: int) -> Branch:
    pages = library_pages(actor, space)
    siblings = pages.filter(parent_id=parent_id).order_by("position", "created_at")
    if parent_id is None:
        # What agents and dreams draft lands at the top, where it would bury the team's own pages.
        is_leaf = ~Exists(pages.filter(parent=OuterRef("pk")))
        siblings = siblings.exclude(
            is_leaf, status=Status.CANDIDATE, origin__in=[Via.AGENT, Via.DREAM]
        )
    end = offset + BRANCH_SIZE
    batch = list(siblings.only("title", "status")[offset : end + 1])
    counts = dict(pages.filter(parent__in=batch).values_list("parent").annotate(Count("pk")))
    next_batch = {"space": space, "parent_id": parent_id, "offset": end}
    return Branch(
        rows={page.pk: _row(space, page, counts.get(page.pk)) for page in batch[:BRANCH_SIZE]},
        more=render_to_string("spaces/_tree_more.html", next_batch) if batch[BRANCH_SIZE:] else "",
        only_page=batch[0] if len(batch) == 1 and not offset else None,
    )


def _count(actor: Actor, space: Space, page: Artifact) -> int:
    key = ("under", page.pk, actor.audience_in(space))
    return until_reshaped(space, key, library_pages(actor, space).filter(parent=page).count)


def _row(space: Space, page: Artifact, count: int | None, **opened: object) -> str:
    context = {"space": space, "node": page, "count": count, **opened}
    return render_to_string("spaces/_tree_row.html", context)


def _waiting(actor: Actor, space: Space) -> int:
    if (role := actor.role_in(space.pk) or 0) < Role.EDITOR:
        return 0
    key = ("waiting", role, actor.audience_in(space))
    return until_changed(space, key, lambda: count_waiting(actor, space))
