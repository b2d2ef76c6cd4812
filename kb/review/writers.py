"""Who wrote what waits, for a space that demands a second person."""

from kb.access import Actor
from kb.models import Artifact, Proposal, Revision, Via


def unapproved_writers(page: Artifact, version: int | None = None) -> set[int]:
    """Of `version` or the head, and of each unapproved version before it.

    An agent and an import write in the name of the person that they act for.
    """
    return set().union(*_writers_by_version(page, version or page.version).values())


def needs_someone_else(actor: Actor, page: Artifact, version: int | None = None) -> bool:
    if not page.space.needs_second_person or actor.user is None:
        return False
    return actor.user.pk in unapproved_writers(page, version)


def last_version_by_others(actor: Actor, page: Artifact) -> int | None:
    """Two people who both edited a page can approve it in turns, each the other's versions."""
    found = None
    for version, writers in _writers_by_version(page, page.version).items():
        if actor.user and actor.user.pk in writers:
            break
        found = version
    return found


def people_who_asked(page: Artifact, version: int) -> set[int]:
    """Those to tell of a decision. An importer is not told rule by rule."""
    revisions = _unapproved_revisions(page, version)
    return {one.author_id for one in revisions if one.author_id and one.via != Via.IMPORT}


def _unapproved_revisions(page: Artifact, version: int) -> list[Revision]:
    """Oldest first, without their bodies. To approve an older text is to approve all of it anew."""
    approved = page.approved.version if page.approved else 0
    since = approved if approved <= version else 0
    revisions = page.revisions.filter(version__gt=since, version__lte=version)
    return list(revisions.only("artifact", "version", "author", "via").order_by("version"))


def _writers_by_version(page: Artifact, version: int) -> dict[int, set[int]]:
    accepted = Proposal.objects.filter(artifact=page).exclude(result=None)
    credited = dict(accepted.values_list("result_id", "writer_ids"))
    return {
        revision.version: set(filter(None, credited.get(revision.pk, [revision.author_id])))
        for revision in _unapproved_revisions(page, version)
    }
