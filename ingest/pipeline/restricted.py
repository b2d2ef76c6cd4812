"""What a source kept from some of its readers goes to a private space."""

from ingest.pipeline.destination import Destination
from ingest.pipeline.report import Report
from ingest.pipeline.storing import store_part
from kb.access import Actor
from kb.actions.changesets import open_changeset
from kb.actions.evidence import save_source
from kb.actions.private_spaces import restricted_part_of
from kb.jobs.progress import Progress
from kb.models import ChangeSet, Role, Source


def store_restricted(public: Destination, report: Report, progress: Progress) -> None:
    """Fills `report`, and adds only numbers to the open space's."""
    part, counts = public.elsewhere, public.report.restricted
    if not part and not Source.objects.filter(restricted_part_of=public.source).exists():
        return
    source = restricted_part_of(actor=public.actor, source=public.source)
    # A token is tied to the open space. Here it reaches this one part, at no higher a role.
    actor = Actor(
        public.actor.user,
        public.actor.via,
        only_space_id=source.space_id,
        highest_role=public.actor.highest_role,
    )
    if not actor.has_role(source.space_id, Role.EDITOR):
        counts.skipped = len(part.pages) + len(part.evidence)
        return
    whole = public.actor.changeset
    changeset = source.space.changesets.filter(part_of=whole).first() or open_changeset(
        actor=actor, space=source.space, kind=ChangeSet.Kind.IMPORT, part_of=whole
    )
    actor = actor.within(changeset)
    source.locator, source.commit = public.source.locator, public.source.commit
    private = Destination(
        actor=actor,
        source=save_source(actor=actor, source=source),
        origin=public.origin,
        part=part,
        elsewhere=public.part,
        report=report,
    )
    store_part(private, progress)
    counts.space, counts.skipped = source.space.slug, len(report.skipped)
    counts.pages, counts.evidence = report.pages, report.evidence
    counts.attachments = report.attachments
    counts.links += report.restricted.links
    for name in ("pages", "created", "updated", "unchanged"):
        setattr(public.report, name, getattr(public.report, name) + getattr(report, name))
