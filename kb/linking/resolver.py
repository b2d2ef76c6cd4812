from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import Q

from kb.linking.names import answering_to
from kb.markup.wikilinks import normal_name
from kb.models import Artifact, Attachment, Snapshot, Status, Via
from kb.transcripts.privacy import sparing

Found = Artifact | Attachment | Snapshot

_STATUS_ORDER = [
    Status.ACCEPTED,
    Status.CANDIDATE,
    Status.SUPERSEDED,
    Status.RETIRED,
    Status.REJECTED,
    Status.STAGED,
]


class Resolver:
    """Fetches everything in one space that answers to some names, in at most three queries.

    Links never cross spaces, so whoever can read a page can read all that it links to. For the
    same reason a page that is drawn from private transcripts answers to no name until accepted.
    """

    def __init__(
        self, space_id: int, names: Iterable[str], *, staged_from: str | None = None
    ) -> None:
        self._by_name: dict[str, list[Found]] = defaultdict(list)
        wanted = sorted(set(names))
        if not wanted:
            return
        pages = Artifact.objects.filter(
            answering_to(Artifact, wanted), space_id=space_id, trashed_at=None
        )
        # Only the pages of its own source can reach a staged page by name.
        by_id = [name.removeprefix("page:") for name in wanted if name.startswith("page:")]
        is_reachable = ~Q(status=Status.STAGED) | Q(pk__in=by_id)
        pages = pages.filter(is_reachable | Q(source=staged_from) if staged_from else is_reachable)
        pages = pages.filter(sparing("pk", "artifact"))
        files = Attachment.objects.filter(answering_to(Attachment, wanted), space_id=space_id)
        named: list[Artifact | Attachment] = [*pages.defer("body", "fields"), *files]
        for found in named:
            for name in found.names:
                self._by_name[name].append(found)
        if ids := [name.removeprefix("source:") for name in wanted if name.startswith("source:")]:
            for snapshot in Snapshot.objects.filter(space_id=space_id, pk__in=ids).defer("text"):
                self._by_name[f"source:{snapshot.pk}"].append(snapshot)

    def find(self, lookups: Sequence[str], *, linking_id: str) -> Found | None:
        for name in lookups:
            if candidates := self._by_name.get(name):
                return min(candidates, key=lambda found: _preference(found, name, linking_id))
        return None


def _preference(found: Found, name: str, linking_id: str) -> tuple[object, ...]:
    """Among pages of one name: another page, a written one, a live one, by title, the oldest."""
    if not isinstance(found, Artifact):
        return (True, True, len(_STATUS_ORDER), True, found.created_at)
    return (
        found.pk == linking_id,
        found.origin == Via.DREAM,
        _STATUS_ORDER.index(Status(found.status)),
        name != f"name:{normal_name(found.title)}",
        found.created_at,
    )
