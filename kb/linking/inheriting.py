"""Text that moves into a revision from another one keeps its link targets and its pins."""

from collections.abc import Sequence

from kb.linking.citations import carry_verdict
from kb.linking.drafts import DraftReferences
from kb.models import Citation, Link, Revision
from kb.models.links import TARGET_COLUMNS

_PIN = ("cited_revision_id", "snapshot_id", "step_id", "start", "end", "outlived_source")


def inherit(references: DraftReferences, donors: Sequence[Revision]) -> None:
    """Where two donors have the same link or quotation, the first one's stands."""
    links = {link.key: link for donor in reversed(donors) for link in donor.links.all()}
    pins = {
        (citation.key, citation.quote): citation
        for donor in reversed(donors)
        for citation in donor.citations.exclude(verdict="missing")
    }
    for link in references.links:
        if (earlier := links.get(link.key)) and earlier.destination:
            _copy(earlier, link, TARGET_COLUMNS)
    for citation in references.citations:
        if pin := pins.get((citation.key, citation.quote)):
            _copy(pin, citation, _PIN)
            carry_verdict(pin, citation)


def _copy(origin: Link | Citation, row: Link | Citation, names: Sequence[str]) -> None:
    for name in names:
        setattr(row, name, getattr(origin, name))
