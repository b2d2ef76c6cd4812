from ingest.pipeline.destination import Destination
from ingest.pipeline.history import content_of
from kb.access import Actor
from kb.actions.approval import approve_together, awaiting_approval
from kb.actions.proposals import accept_proposal
from kb.content import checked
from kb.models import Proposal, Status, Via


def approve_imported(actor: Actor, to: Destination) -> None:
    """Approves what the source says, so never a page that someone has also edited here."""
    source = to.source
    by_id = {to.page_ids.get(key): page for key, page in to.part.pages.items()}
    versions = {
        page.pk: page.version
        for page in awaiting_approval(actor, source.space).filter(source=source)
        if page.pk in by_id and page.content == checked(content_of(by_id[page.pk].load()))
    }
    refused = approve_together(actor=actor, versions=versions)
    to.report.approved = len(versions) - len(refused)
    retirements = Proposal.objects.filter(
        artifact__source=source, artifact__trashed_at=None, via=Via.IMPORT, state="open"
    ).exclude(operation=Proposal.Operation.EDIT)
    for proposal in retirements:
        present = by_id.get(proposal.artifact_id)
        if not present or present.load().status in (Status.RETIRED, Status.SUPERSEDED):
            accept_proposal(actor=actor, proposal_id=proposal.pk)
