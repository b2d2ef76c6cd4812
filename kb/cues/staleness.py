"""Which cues derive from a page that has changed since anyone checked them against it."""

from django.db.models import F, Q

from kb.models import Link
from kb.models.artifacts import OUT_OF_FORCE

_IS_UNCHECKED = Q(artifact__verified_at=None) | Q(artifact__verified_at__lt=F("target__updated_at"))
_IS_EDITED = ~Q(target__version=F("target_version")) & _IS_UNCHECKED
# No check can make a cue agree with a page that is gone: its link has to change.
_IS_GONE = Q(target__status__in=OUT_OF_FORCE) | Q(target__trashed_at__isnull=False)
# A filter on links.
TO_A_CHANGED_ORIGIN = Q(
    _IS_EDITED | _IS_GONE, relation="derived-from", inverse=False, target__isnull=False
)


def changed_origins(space_id: int, *, kind: str | None = "cue") -> dict[str, str]:
    """By approved page, what its link calls such an origin. Verifying the page clears it."""
    links = Link.objects.filter(
        TO_A_CHANGED_ORIGIN, artifact__space_id=space_id, artifact__approved=F("revision")
    )
    links = links.filter(revision__kind=kind) if kind else links
    return dict(links.values_list("artifact_id", "written"))
