"""The graph of `depends-on` links, and keeping cycles out of it."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from django.utils.text import Truncator

from kb.errors import InvalidInput
from kb.linking.names import names_of_artifact
from kb.models import Artifact, Link

DEPENDS_ON = "depends-on"
_MOST_NAMED = 12
_LONGEST_NAME = 60


@dataclass
class _Graph:
    needs: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    titles: dict[str, str] = field(default_factory=dict)
    # For each page, the names that its red links wait for.
    awaited: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def path(self, starts: Iterable[str], goals: Collection[str]) -> list[str]:
        """The shortest, with both its ends; empty if there is none."""
        came_from: dict[str, str | None] = dict.fromkeys(starts)
        queue = deque(came_from)
        while queue:
            page_id = queue.popleft()
            if page_id in goals:
                path = [page_id]
                while previous := came_from[path[-1]]:
                    path.append(previous)
                return path[::-1]
            for needed in self.needs[page_id]:
                if needed not in came_from:
                    came_from[needed] = page_id
                    queue.append(needed)
        return []

    def describe(self, cycle: list[str]) -> str:
        names = [f"“{Truncator(self.titles[page]).chars(_LONGEST_NAME)}”" for page in cycle]
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 2 : -2] = ["…"]
        return " → ".join(names)


def refuse_cycles(artifact: Artifact, links: Sequence[Link]) -> None:
    """Called by the write path with a new revision's resolved links.

    Only a cycle that this revision would close is refused, so a page stays editable in one that
    an import, an undo or leaving the trash has brought.
    """
    dependencies = [link for link in links if link.relation == DEPENDS_ON]
    if not dependencies:
        return
    graph = _graph_of(artifact.space_id)
    graph.titles[artifact.pk] = artifact.title
    # Red links heal once the page is saved under a name that they wait for.
    new_names = set(names_of_artifact(artifact)) - set(artifact.names)
    needed_before = graph.needs.pop(artifact.pk, [])
    graph.awaited.pop(artifact.pk, None)
    healing = {page_id for page_id, names in graph.awaited.items() if names & new_names}
    needed = [to for link in dependencies if (to := _needed_id(link, artifact, new_names))]
    added = [page_id for page_id in needed if page_id not in needed_before]
    if path := graph.path(added, {artifact.pk}):
        cycle = [artifact.pk, *path]
    elif path := graph.path(needed, healing):
        cycle = [artifact.pk, *path, artifact.pk]
    else:
        return
    raise InvalidInput(f"That would make a cycle of dependencies: {graph.describe(cycle)}.")


def cycle_through(artifact: Artifact) -> str:
    """The cycle that a saved page is in, as its titles; empty if it is in none."""
    graph = _graph_of(artifact.space_id)
    path = graph.path(graph.needs[artifact.pk], {artifact.pk})
    return graph.describe([artifact.pk, *path]) if path else ""


def _needed_id(link: Link, artifact: Artifact, new_names: set[str]) -> str | None:
    if isinstance(link.destination, Artifact):
        return link.destination.pk
    return artifact.pk if not link.destination and new_names & set(link.lookups) else None


def _graph_of(space_id: int) -> _Graph:
    links = Link.objects.current().filter(
        artifact__space_id=space_id, relation=DEPENDS_ON, attachment=None, snapshot=None
    )
    columns = ("artifact_id", "artifact__title", "target_id", "target__trashed_at", "lookups")
    graph = _Graph()
    for page_id, title, target_id, trashed_at, lookups in links.order_by("pk").values_list(
        *columns
    ):
        graph.titles[page_id] = title
        if target_id and not trashed_at:
            graph.needs[page_id].append(target_id)
        else:
            graph.awaited[page_id].update(lookups)
    return graph
