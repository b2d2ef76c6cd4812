"""An import's second pass: bring in the files that pages link to, and resolve every link."""

import posixpath

from ingest.documents import Skipped
from ingest.origins import Origin
from ingest.pipeline.files import read_attachment
from ingest.pipeline.report import LinkCounts, Report
from ingest.readers import is_readable
from kb.access import Actor
from kb.actions.evidence import resolve_references, store_attachment
from kb.errors import InvalidInput
from kb.jobs.progress import Progress
from kb.linking.names import names_of_file
from kb.models import Link, Source
from kb.scrubbing import scrub


def link_pages(
    actor: Actor, source: Source, origin: Origin, report: Report, progress: Progress
) -> None:
    progress.report("Resolving links")
    resolve_references(actor=actor, space=source.space)
    others = [path for path in origin.paths if not is_readable(path)]
    linked = _linked_files(source, others)
    for path in progress.over("Storing linked files", linked):
        try:
            content = read_attachment(origin, path, report)
        except InvalidInput as error:
            report.skipped.append(Skipped(scrub(path).text, str(error)))
            continue
        store_attachment(actor=actor, source=source, path=scrub(path).text, content=content)
        report.attachments += 1
    if linked:
        resolve_references(actor=actor, space=source.space)
    report.other_files = len(others) - len(linked)
    report.links = _count_links(source, origin, report)


def _red_lookups(source: Source) -> list[list[str]]:
    links = Link.objects.current().filter(artifact__source=source)
    red = links.filter(target=None, attachment=None, snapshot=None)
    return list(red.values_list("lookups", flat=True))


def _linked_files(source: Source, paths: list[str]) -> list[str]:
    by_name = {name: path for path in reversed(paths) for name in names_of_file(source.pk, path)}
    linked = set(source.attachments.values_list("path", flat=True))
    for lookups in _red_lookups(source):
        linked.add(next((by_name[name] for name in lookups if name in by_name), ""))
    return [path for path in paths if path in linked]


def _count_links(source: Source, origin: Origin, report: Report) -> LinkCounts:
    paths = {*origin.paths, *(skipped.path for skipped in report.skipped)}
    paths |= {posixpath.dirname(path) for path in paths}
    in_source = {name for path in paths for name in names_of_file(source.pk, path)}
    red = _red_lookups(source)
    lost = sum(not in_source.isdisjoint(lookups) for lookups in red)
    total = Link.objects.current().filter(artifact__source=source).count()
    return LinkCounts(resolved=total - len(red), broken_in_source=len(red) - lost, lost=lost)
