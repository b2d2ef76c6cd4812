"""The sidebar: a space's sections, and its page tree opened along the current page."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Count, OuterRef, Subquery

from kb.access import Actor
from kb.contracts.definitions import builtin_contracts
from kb.models import Artifact, Role, Space, Status
from kb.models.artifacts import ArtifactQuerySet
from kb.review import count_waiting
from kb.tree import ancestors_of
from kb.views.discussion.thread import count_unread

BRANCH_SIZE = 30


@dataclass
class Node:
    id: str
    title: str
    status: str
    child_count: int | None
    is_current: bool = False
    # Only for a node on the way to the current page; the rest load when opened.
    branch: "Branch | None" = None


@dataclass
class Branch:
    parent_id: str | None
    nodes: list[Node] = field(default_factory=list)
    # Where the next batch of siblings starts, if there is one.
    next_offset: int | None = None


@dataclass(frozen=True)
class Sidebar:
    spaces: list[Space]
    waiting: int
    unread: int
    tree: Branch
    ancestors: list[Artifact]


def sidebar_for(actor: Actor, space: Space, page: Artifact | None) -> Sidebar:
    ancestors = ancestors_of(page) if page else []
    path = [*ancestors, page] if page and not page.trashed_at else []
    reviews = actor.has_role(space.pk, Role.EDITOR)
    return Sidebar(
        spaces=list(Space.objects.visible_to(actor)),
        waiting=count_waiting(actor, space) if reviews else 0,
        unread=count_unread(actor),
        tree=branch_of(actor, space, None, path=path),
        ancestors=ancestors,
    )


def library_pages(actor: Actor, space: Space) -> ArtifactQuerySet:
    """Entities and workshop items have sections of their own."""
    apart = [kind for kind, contract in builtin_contracts().items() if contract.layer != "library"]
    pages = Artifact.objects.visible_to(actor).filter(space=space)
    return pages.exclude(kind__in=apart).exclude(status=Status.REJECTED)


def branch_of(
    actor: Actor,
    space: Space,
    parent_id: str | None,
    *,
    offset: int = 0,
    path: Sequence[Artifact] = (),
) -> Branch:
    pages = library_pages(actor, space)
    children = pages.filter(parent=OuterRef("pk")).values("parent").annotate(n=Count("*"))
    siblings = (
        pages.filter(parent_id=parent_id)
        .annotate(child_count=Subquery(children.values("n")))
        .order_by("position", "created_at")
        .values_list("pk", "title", "status", "child_count")
    )
    rows = list(siblings[offset : offset + BRANCH_SIZE + 1])
    branch = Branch(parent_id, [Node(*row) for row in rows[:BRANCH_SIZE]])
    if len(rows) > BRANCH_SIZE:
        branch.next_offset = offset + BRANCH_SIZE
        if path and all(node.id != path[0].pk for node in branch.nodes):
            branch.nodes += [Node(*row) for row in siblings.filter(pk=path[0].pk)]
    for node in branch.nodes:
        if path and node.id == path[0].pk:
            node.is_current = len(path) == 1
            if node.child_count:
                node.branch = branch_of(actor, space, node.id, path=path[1:])
    return branch
