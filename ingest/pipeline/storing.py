"""Writing one part of a source into its space."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from ingest.documents import Document
from ingest.pipeline.batches import in_batches
from ingest.pipeline.destination import Destination
from ingest.pipeline.files import Snapshots
from ingest.pipeline.history import (
    Earlier,
    content_of,
    digest_of,
    earlier_imports,
    follow_renames,
    stored_key,
)
from ingest.pipeline.layout import Placed, lay_out
from ingest.pipeline.links import link_pages
from ingest.pipeline.lookahead import analysed_ahead
from ingest.pipeline.pages import Outcome, PageWriter
from ingest.pipeline.removals import note_removal, withdraw
from ingest.pipeline.report import MOST_LISTED, PageDetail, ScrubbedFile
from kb.analysis import Analysis
from kb.contracts.definitions import contracts_of
from kb.errors import InvalidInput
from kb.jobs.progress import Progress
from kb.search.indexing import language_of, text_to_index
from kb.search.postings import PageText
from kb.table_statistics import analyse_grown_tables


def store_part(to: Destination, progress: Progress) -> None:
    placed = lay_out(to.part, elsewhere=to.elsewhere, source_name=to.source.name)
    history = earlier_imports(to.source)
    withheld = {*to.elsewhere.pages, *map(digest_of, to.elsewhere.pages)} & history.keys()
    moved_away = {key: history.pop(key) for key in sorted(withheld)}
    follow_renames(history, [one.page for one in placed], to.part.scrubber)
    writer, snapshots = PageWriter(to, history), Snapshots(to)
    with analysed_ahead(_texts_to_index(to, filter(writer.is_new, placed))) as analyses:
        _write_pages(to, writer, snapshots, placed, analyses, progress)
    _note_removals(to, history, placed)
    for earlier in moved_away.values():
        if not earlier.is_undone:
            withdraw(to, earlier.load())
    snapshots.store_evidence(progress)
    analyse_grown_tables()
    link_pages(to, snapshots, progress)
    to.report.skipped = to.part.skipped
    to.report.scrubbed = [ScrubbedFile(*file) for file in to.part.secrets.items()]


def _texts_to_index(to: Destination, placed: Iterable[Placed]) -> Iterator[PageText]:
    contracts, language = contracts_of(to.source.space_id), language_of(to.source.space_id)
    for one in placed:
        content = content_of(_of_known_kind(one.page.load(), contracts))
        yield text_to_index(content, contracts[content.kind], language)


def _write_pages(
    to: Destination,
    writer: PageWriter,
    snapshots: Snapshots,
    placed: Sequence[Placed],
    analyses: Iterator[Analysis],
    progress: Progress,
) -> None:
    kinds = contracts_of(to.source.space_id)
    for batch in in_batches("Writing pages", placed, progress, lambda one: one.page.size):
        with writer.batch():
            snapshots.store_originals(one.page.original for one in batch if one.page.original)
            for one in batch:
                snapshot = snapshots.of(one.page.original) if one.page.original else None
                document = _of_known_kind(one.page.load(), kinds)
                analysis = next(analyses, None) if writer.is_new(one) else None
                try:
                    outcome = writer.write(one, document, snapshot, analysis)
                except InvalidInput as error:
                    to.part.skip(document.path, str(error))
                else:
                    if not one.page.is_folder:
                        _count(to, document, outcome)
    to.report.unconverted = dict(Counter(to.report.unconverted).most_common())


def _of_known_kind(document: Document, kinds: Container[str]) -> Document:
    if document.kind in kinds:
        return document
    label = f"kind: {document.kind[:40]}"
    return replace(document, kind="note", unconverted=(*document.unconverted, label))


def _count(to: Destination, document: Document, outcome: Outcome) -> None:
    report = to.report
    report.pages += 1
    setattr(report, outcome, getattr(report, outcome) + 1)
    report.kinds[document.kind] = report.kinds.get(document.kind, 0) + 1
    report.revisions += len(document.history)
    report.comments += sum(bool(remark.body.strip()) for remark in document.remarks)
    report.aliases += len(document.aliases)
    page_id = to.page_ids.get(document.key)
    for label, times in Counter(document.unconverted).items():
        report.unconverted[label] = report.unconverted.get(label, 0) + times
        if page_id and len(report.unconverted_pages) < MOST_LISTED:
            report.unconverted_pages.append(PageDetail(page_id, document.title, label))


def _note_removals(to: Destination, history: dict[str, Earlier], placed: Sequence[Placed]) -> None:
    if not history:
        return
    unreadable = to.part.unreadable(to.origin)
    present = {stored_key(one.page.key, to.part.scrubber) for one in placed}
    for key in sorted(history.keys() - present):
        if not history[key].is_undone:
            record = history[key].load()
            if record.artifact.path not in unreadable:
                note_removal(to, record)
