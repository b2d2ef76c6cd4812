"""Telling a source that was imported before from a new one."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from django.db.models import Count, Q

from ingest.documents import TextFile
from ingest.origins import Origin, is_git_url
from kb.models import Snapshot, Source, Space
from kb.scrubbing import scrub


def source_for(space: Space, origin: Origin, files: Sequence[TextFile]) -> Source:
    """Unsaved, with what this reading says about it."""
    locator = scrub(origin.locator).text
    source = (
        space.sources.filter(locator__in=_spellings(locator)).order_by("created_at").first()
        or _source_with_most_of(space, files)
        or Source(space=space, name=scrub(origin.name).text)
    )
    source.kind, source.locator, source.commit = origin.kind, locator, origin.commit
    return source


def _spellings(locator: str) -> list[str]:
    if not is_git_url(locator):
        return [locator]
    bare = locator.rstrip("/").removesuffix(".git")
    return [bare, f"{bare}/", f"{bare}.git", f"{bare}.git/"]


def _source_with_most_of(space: Space, files: Sequence[TextFile]) -> Source | None:
    """A second checkout, or the same folder zipped, is not a second source."""
    ours = {(file.path, hashlib.sha256(file.text.encode()).hexdigest()) for file in files}
    snapshots = Snapshot.objects.filter(space=space, sha256__in=[digest for _, digest in ours])
    rows = snapshots.values_list("source_id", "path", "sha256").distinct()
    shared = Counter(source_id for source_id, *file in rows if tuple(file) in ours)
    sources = space.sources.annotate(size=Count("snapshots", Q(snapshots__is_current=True)))
    for source_id, count in shared.most_common():
        source = sources.get(pk=source_id)
        if 2 * count > max(source.size, len(ours)):
            return source
    return None
