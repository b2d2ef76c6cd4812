"""What dreams have written, as tests ask for it."""

from kb.models import Artifact, Status, Via


def entity(title):
    return Artifact.objects.get(origin=Via.DREAM, title=title)


def live_titles():
    live = Artifact.objects.filter(origin=Via.DREAM, status=Status.ACCEPTED, trashed_at=None)
    return sorted(live.values_list("title", flat=True))


def changed_by(job):
    changes = job.changeset.changes.all() if job.changeset else []
    return sorted(change.artifact.title for change in changes)


def cited_by(title):
    citations = entity(title).head.citations.all()
    return {(c.cited_revision.artifact_id, c.verdict) for c in citations}


def linked_from(title):
    return {link.destination for link in entity(title).head.links.all()}
