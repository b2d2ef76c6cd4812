"""Sending hand edits of agent files back to the wiki, where a person decides on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from django.db import transaction

from kb.access import Actor, require_role
from kb.actions.artifacts import create_artifact
from kb.actions.proposals import propose
from kb.compiling.approved import Page, checksum_of, in_force, targets_by_revision
from kb.compiling.hand_edits import wish_in
from kb.compiling.library import Library
from kb.content import LONGEST_BODY, check_text, checked
from kb.errors import InvalidInput, LorewellError
from kb.models import Artifact, Proposal, Revision, Role, Space, Status
from kb.models.artifacts import LIVE
from kb.scrubbing.site import site_scrubber
from lorewell_client.agent_files.edits import HandEdit, Hunk
from lorewell_client.agent_files.manifest import Source
from lorewell_client.agent_files.places import FOLDER, is_writable

MOST_EDITS = 200


@dataclass(frozen=True)
class Sent:
    # The proposal, and any new rule. None of either if the edit changes nothing in the page.
    made: list[Proposal | Artifact] = field(default_factory=list)
    refusal: str = ""


def propose_hand_edits(*, actor: Actor, space: Space, edits: Sequence[HandEdit]) -> list[Sent]:
    """Each stands or falls alone. Sending one again adds nothing."""
    require_role(actor, space.pk, Role.CONTRIBUTOR, "propose changes")
    if len(edits) > MOST_EDITS:
        raise InvalidInput(f"At most {MOST_EDITS} edited pages can be sent at once.")
    sources = [edit.source for edit in edits if edit.source]
    is_own = not any(source.page.startswith("spaces/") for source in sources)
    library = Library(actor, space, is_own=is_own)
    pages = _compiled_pages(actor, space, sources)
    results = []
    for edit in edits:
        try:
            with transaction.atomic():
                results.append(Sent(list(_send(actor, library, pages, _checked(edit)))))
        except LorewellError as error:
            results.append(Sent(refusal=str(error)))
    return results


def _checked(edit: HandEdit) -> HandEdit:
    bounds = [0, *(at for hunk in edit.hunks for at in (hunk.start, hunk.end)), edit.length]
    if not is_writable(edit.path) or any(low > high for low, high in pairwise(bounds)):
        raise InvalidInput("The edit is not one of lines that a compile wrote.")
    # It comes from a repository, as an import does.
    scrubber = site_scrubber()
    hunks = []
    for start, end, lines in edit.hunks:
        check_text(text := "\n".join(lines), "The edit", LONGEST_BODY)
        hunks.append(Hunk(start, end, scrubber.scrub(text).text.split("\n") if lines else []))
    return replace(edit, hunks=hunks)


def _compiled_pages(actor: Actor, space: Space, sources: list[Source]) -> dict[Source, Page]:
    """The revisions that those sources name, of pages that are still in force."""
    versions = {source.version for source in sources}
    revisions = Revision.objects.filter(
        artifact__in=in_force(actor, space), version__in=versions, is_hidden=False
    )
    wanted = {(source.version, source.checksum) for source in sources}
    found = {
        key: revision
        for revision in revisions.select_related("artifact").order_by("-pk").iterator()
        if (key := (revision.version, checksum_of(revision.content))) in wanted
    }
    targets = targets_by_revision(actor, revision__in=found.values())
    return {
        source: Page(
            artifact_id=revision.artifact_id,
            content=revision.content,
            path=f"{FOLDER}/{source.page}.md",
            source_path=revision.artifact.path,
            targets=targets[revision.pk],
            space=space,
            version=revision.version,
        )
        for source in sources
        if (revision := found.get((source.version, source.checksum)))
    }


def _send(
    actor: Actor, library: Library, pages: dict[Source, Page], edit: HandEdit
) -> Iterator[Proposal | Artifact]:
    if not edit.source or (page := pages.get(edit.source)) is None:
        raise InvalidInput("The page that these lines came from is no longer in force.")
    wish = wish_in(library, page, edit)
    if wish.content != page.content:
        is_deleted = wish.content is None
        yield propose(
            actor=actor,
            artifact_id=page.artifact_id,
            base_version=page.version,
            operation=Proposal.Operation.RETIRE if is_deleted else Proposal.Operation.EDIT,
            changes=wish.content.changes_from(page.content) if wish.content else None,
            reason=f"{'Deleted' if is_deleted else 'Edited'} by hand in {edit.path}",
        )
    for content in map(checked, wish.additions):
        same = Artifact.objects.visible_to(actor).filter(
            space=page.space, kind=content.kind, title=content.title, body=content.body
        )
        yield same.filter(status__in=LIVE).first() or create_artifact(
            actor=actor, space=page.space, content=content, status=Status.CANDIDATE
        )
