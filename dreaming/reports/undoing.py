"""What undoing a dream would do as things stand, found without doing it."""

from dataclasses import dataclass

from django.db.models import F

from dreaming.entries import Chip, Entry, about
from dreaming.reports.groups import changes, proposals
from dreaming.reports.reading import Report
from dreaming.reports.wording import proposal_entry
from kb.actions.changesets import role_to_undo
from kb.models import Change, ChangeSet, Contradiction, Proposal, Role
from kb.texts import counted


@dataclass(frozen=True)
class Preview:
    # Why this actor cannot undo it now. Empty if they can.
    obstacle: str
    taken_back: list[str]
    kept: list[Entry]
    # Pages that the dream wrote and a person has accepted as they were. They go with it.
    accepted_since: list[Entry]


def obstacle_to_undoing(report: Report) -> str:
    if (changeset := report.job.changeset) is None:
        return "This dream wrote nothing, so there is nothing to undo."
    if changeset.undone_by_id:
        return "This dream has already been undone."
    if not report.job.is_over:
        return "This dream is still under way. Undo it once it ends."
    if not report.actor.has_role(changeset.space_id, role := role_to_undo(changeset)):
        why = ", since it changed what agents are told" if role == Role.MAINTAINER else ""
        return f"Undoing this dream takes the {role.label.lower()} role{why}."
    return ""


def preview_undo(report: Report) -> Preview:
    actor, changeset, obstacle = report.actor, report.job.changeset, obstacle_to_undoing(report)
    if changeset is None or changeset.undone_by_id:
        return Preview(obstacle, [], [], [])
    edited = _edited_since(report, changeset)
    edited_ids = [one.artifact_id for one in edited]
    accepted = (
        proposals(actor)
        .filter(changeset=changeset, state=Proposal.State.ACCEPTED, artifact__trashed_at=None)
        .exclude(decided_in=changeset)
    )
    is_new = Proposal.Operation.NEW
    going = accepted.filter(operation=is_new).exclude(artifact__in=edited_ids)
    kept = [
        about(actor, one.artifact, chips=(Chip("Edited since"),), when=one.artifact.updated_at)
        for one in edited
    ]
    kept += [proposal_entry(actor, one) for one in accepted.exclude(operation=is_new)]
    taken_back = _taken_back(report, changeset, edited_ids)
    return Preview(obstacle, taken_back, kept, [proposal_entry(actor, one) for one in going])


def _edited_since(report: Report, changeset: ChangeSet) -> list[Change]:
    """By content, as undoing judges it: a newer version may say the same."""
    rows = changes(report.actor).filter(changeset=changeset).defer(None)
    moved_on = rows.exclude(artifact__head=F("revision_after"))
    return [one for one in moved_on if one.artifact.content != one.revision_after.content]


def _taken_back(report: Report, changeset: ChangeSet, edited_ids: list[str]) -> list[str]:
    rows = {one.group.name: report.rows(one.group) for one in report.found}

    def count(name: str, **lookup: object) -> int:
        return rows[name].filter(**lookup).count() if name in rows else 0

    untouched = changeset.changes.exclude(artifact__in=edited_ids)
    counts = {
        "rule returns to agents,rules return to agents": count(
            "suspended", state=Contradiction.State.OPEN
        ),
        "flag is cleared,flags are cleared": count("flagged", state=Contradiction.State.OPEN),
        "conflict is cleared,conflicts are cleared": count("conflicts", dismissed_at=None),
        "proposal leaves the queue,proposals leave the queue": count(
            "proposals", state=Proposal.State.OPEN
        ),
        "automatic acceptance is taken back,automatic acceptances are taken back": count(
            "accepted"
        ),
        "verdict goes back,verdicts go back": count("verdicts"),
        "test of a rule no longer counts,tests of rules no longer count": count("rule-tests"),
        "new page goes to the trash,new pages go to the trash": untouched.filter(
            revision_before=None, artifact__trashed_at=None
        ).count(),
        "page goes back to what it was,pages go back to what they were": untouched.exclude(
            revision_before=None
        ).count(),
    }
    return [counted(number, noun) for noun, number in counts.items() if number]
