"""What people have changed on a generated page, read from its revisions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from dreaming.entities.sections import parts_of
from kb.models import ChangeSet, Revision, Via


@dataclass(frozen=True)
class Amendments:
    # The title or the description, where a person chose it.
    chosen: dict[str, str] = field(default_factory=dict)
    added_aliases: list[str] = field(default_factory=list)
    removed_aliases: list[str] = field(default_factory=list)
    # Its generated sentences were changed, or it is no longer an entity page.
    is_rewritten: bool = False
    # No dream has written it since its names were changed.
    has_new_names: bool = False


def amendments_of(revisions: Sequence[Revision]) -> Amendments:
    """Takes all of a page's, oldest first. Putting a generated value back hands it back."""
    head = revisions[-1]
    steps = list(pairwise(revisions))
    by_people = [(old, new) for old, new in steps if _is_by_a_person(new)]
    by_dreams = [(old, new) for old, new in steps if new.via == Via.DREAM]
    chosen = {}
    for name in ("title", "description"):
        dreamt = {
            getattr(new, name) for old, new in by_dreams if getattr(old, name) != getattr(new, name)
        }
        if getattr(head, name) not in {getattr(revisions[0], name), *dreamt}:
            chosen[name] = getattr(head, name)
    added = {alias for old, new in by_people for alias in {*new.aliases} - {*old.aliases}}
    removed = {alias for old, new in by_people for alias in {*old.aliases} - {*new.aliases}}
    dreamt_revisions = [revision for revision in revisions if revision.via == Via.DREAM]
    generated = parts_of(head.body).generated
    return Amendments(
        chosen=chosen,
        added_aliases=[alias for alias in head.aliases if alias in added],
        removed_aliases=sorted(removed - {head.title, *head.aliases}),
        is_rewritten=head.kind != "entity"
        or all(parts_of(one.body).generated != generated for one in reversed(dreamt_revisions)),
        has_new_names=head.aliases != dreamt_revisions[-1].aliases,
    )


def _is_by_a_person(revision: Revision) -> bool:
    is_undo = revision.changeset and revision.changeset.kind == ChangeSet.Kind.UNDO
    return revision.via != Via.DREAM and not is_undo
