from collections import Counter
from collections.abc import Sequence

from ingest.documents import Document, Skipped, TextFile
from ingest.origins import Origin
from ingest.pipeline.files import read_text_files
from ingest.pipeline.history import content_of, earlier_imports, follow_renames
from ingest.pipeline.identity import source_for
from ingest.pipeline.layout import lay_out
from ingest.pipeline.links import link_pages
from ingest.pipeline.pages import PageWriter
from ingest.pipeline.report import Report
from ingest.readers import read_documents
from kb.access import Actor
from kb.actions.approval import approve_together, awaiting_approval
from kb.actions.evidence import save_source, store_snapshot
from kb.actions.proposals import accept_proposal
from kb.content import checked
from kb.errors import InvalidInput
from kb.jobs.progress import Progress
from kb.models import Proposal, Source, Space, Via


def import_origin(
    *,
    actor: Actor,
    space: Space,
    origin: Origin,
    report: Report,
    progress: Progress,
    approve: bool = False,
    dry_run: bool = False,
) -> Source:
    """Safe to stop at any point and run again: each step skips what is already done."""
    files = read_text_files(origin, report, progress)
    progress.report("Converting")
    documents = _documents(files, report)
    importer = actor.importing()
    source = save_source(actor=importer, source=source_for(space, origin, files))
    writer = PageWriter(importer, source, earlier_imports(source), report)
    _write_pages(writer, files, documents, progress)
    stored_before = list(source.attachments.values_list("pk", flat=True))
    link_pages(importer, source, origin, report, progress)
    if dry_run:
        for attachment in source.attachments.exclude(pk__in=stored_before):
            attachment.file.delete(save=False)
    # Whoever runs an import has written what it brings, so cannot be the second person.
    if approve and not space.needs_second_person:
        progress.report("Approving")
        _approve(actor, writer, documents)
    return source


def _documents(files: Sequence[TextFile], report: Report) -> list[Document]:
    results = read_documents(files)
    report.skipped += [result for result in results if isinstance(result, Skipped)]
    documents = [result for result in results if isinstance(result, Document)]
    if not files:
        first = report.skipped[0] if report.skipped else None
        cause = f" {first.path}: {first.reason}" if first else ""
        raise InvalidInput(f"The source has no Markdown file that can be read.{cause}")
    return documents


def _write_pages(
    writer: PageWriter, files: Sequence[TextFile], documents: list[Document], progress: Progress
) -> None:
    actor, source, report = writer.actor, writer.source, writer.report
    snapshots = {
        file.path: store_snapshot(actor=actor, source=source, path=file.path, text=file.text)
        for file in progress.over("Taking snapshots", files)
    }
    follow_renames(writer.history, documents)
    outcomes: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    for placed in progress.over("Writing pages", lay_out(documents, source_name=source.name)):
        document = placed.document
        try:
            outcome = writer.write(placed, None if placed.is_folder else snapshots[document.path])
        except InvalidInput as error:
            report.skipped.append(Skipped(document.path, str(error)))
            continue
        if not placed.is_folder:
            outcomes[outcome] += 1
            kinds[document.kind] += 1
    report.pages, report.kinds = outcomes.total(), dict(kinds)
    report.created, report.updated = outcomes["created"], outcomes["updated"]
    report.unchanged = outcomes["unchanged"]

    # A file that could not be read this time has not been removed.
    unreadable = {skipped.path for skipped in report.skipped} - snapshots.keys()
    for key in sorted(writer.history.keys() - {document.key for document in documents}):
        if writer.history[key].record.artifact.path not in unreadable:
            writer.note_removal(writer.history[key])


def _approve(actor: Actor, writer: PageWriter, documents: list[Document]) -> None:
    """Approves what the source says, so never a page that someone has also edited here."""
    source = writer.source
    by_page = {writer.page_ids.get(document.key): document for document in documents}
    versions = {
        page.pk: page.version
        for page in awaiting_approval(actor, source.space).filter(source=source)
        if page.pk in by_page and page.content == checked(content_of(by_page[page.pk]))
    }
    refused = approve_together(actor=actor, versions=versions)
    writer.report.approved = len(versions) - len(refused)
    retirements = Proposal.objects.filter(
        artifact__source=source, artifact__trashed_at=None, via=Via.IMPORT, state="open"
    ).exclude(operation=Proposal.Operation.EDIT)
    for proposal in retirements:
        if proposal.artifact_id not in by_page or by_page[proposal.artifact_id].status in (
            "retired",
            "superseded",
        ):
            accept_proposal(actor=actor, proposal_id=proposal.pk)
