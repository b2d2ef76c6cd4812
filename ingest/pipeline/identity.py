"""Telling a source that was imported before from a new one."""

from collections import Counter
from collections.abc import Iterable

from django.db.models.fields.json import KT

from ingest.models import ImportedPage
from ingest.origins import Origin, is_git_url
from ingest.pipeline.parts import Part
from kb.models import Snapshot, Source, Space
from kb.scrubbing.scrubber import BUILT_IN
from kb.scrubbing.site import scrub, site_scrubber


def source_for(space: Space, origin: Origin, part: Part, known: Source | None = None) -> Source:
    """Unsaved, with what this reading says about it."""
    source = (
        known
        or earlier_source(space, origin, part)
        or Source(space=space, name=scrub(origin.name).text)
    )
    source.kind, source.commit = origin.kind, origin.commit
    source.locator = _stored_locator(origin)
    return source


def earlier_source(space: Space, origin: Origin, part: Part) -> Source | None:
    # It may have been stored before the site had its own rules.
    stored = {_stored_locator(origin), BUILT_IN.scrub(origin.locator).text}
    spellings = [spelling for locator in stored for spelling in _spellings(locator)]
    named = space.sources.filter(locator__in=spellings).order_by("created_at")
    # An upload has only its file name, and every other export is called export.zip.
    is_upload = origin.kind != "web" and origin.locator == origin.name
    for source in named:
        if not is_upload or _may_be_copy_of(source, part):
            return source
    return None if origin.kind == "web" else _source_with_most_of(space, part)


def _stored_locator(origin: Origin) -> str:
    """A server's IP address stays, or the source could not be read again."""
    return site_scrubber(with_personal_data=False).scrub(origin.locator).text


def _may_be_copy_of(source: Source, part: Part) -> bool:
    """They share a page's id, a path or a file's text, or else there is nothing to compare."""
    theirs = {name for row in source.snapshots.values_list("path", "sha256") for name in row}
    theirs.update(ImportedPage.objects.filter(source=source).values_list("key", flat=True))
    ours = {*part.pages, *part.texts, *(text.sha256 for text in part.texts.values())}
    return not (ours and theirs and ours.isdisjoint(theirs))


def _spellings(locator: str) -> list[str]:
    if not is_git_url(locator):
        return [locator]
    bare = locator.rstrip("/").removesuffix(".git")
    return [bare, f"{bare}/", f"{bare}.git", f"{bare}.git/"]


def _source_with_most_of(space: Space, part: Part) -> Source | None:
    """A second checkout, the same folder zipped, or next month's export is not a second source."""
    snapshots = Snapshot.objects.filter(space=space).exclude(source__kind="web").order_by()
    files = {(text.path, text.sha256) for text in part.texts.values()}
    found = _sharing_most(files, snapshots.values_list("source_id", "path", "sha256").distinct())
    # Many repositories share their file names and headings; two wikis rarely share their ids.
    pages = {(page.key, page.title) for page in part.pages.values() if page.is_converted}
    if not found and len(pages) > 1:
        records = ImportedPage.objects.filter(source__space=space).exclude(key__endswith="/")
        rows = records.values_list("source_id", "key", KT("content__title")).distinct()
        found = _sharing_most(pages, rows)
    return space.sources.get(pk=found) if found else None


def _sharing_most(ours: set[tuple[str, str]], rows: Iterable[tuple[str, str, str]]) -> str | None:
    """The source that has more than half of ours, if that is also more than half of its own."""
    shared: Counter[str] = Counter()
    names = set()
    for source_id, name, value in rows:
        names.add((source_id, name))
        shared[source_id] += (name, value) in ours
    sizes = Counter(source_id for source_id, _ in names)
    matches = (pk for pk, count in shared.most_common() if 2 * count > max(sizes[pk], len(ours)))
    return next(matches, None)
