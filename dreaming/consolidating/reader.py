"""Reading pages from the store."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

from dreaming.consolidating.reading import Reading
from kb.models import Artifact, Space

logger = logging.getLogger(__name__)
_PAGES_KEPT = 200


class Reader:
    """Reads the version that agents get, and keeps the last few."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._kept: dict[str, tuple[Artifact, Reading]] = {}

    def read(self, page_id: str) -> tuple[Artifact, Reading]:
        if not (found := self.fetch([page_id])):
            raise Artifact.DoesNotExist
        return found[0]

    def fetch(self, page_ids: Sequence[str]) -> list[tuple[Artifact, Reading]]:
        """Those that are still there, in at most one query."""
        found = {pk: self._kept.pop(pk) for pk in page_ids if pk in self._kept}
        if missing := set(page_ids) - found.keys():
            for page in Artifact.objects.select_related("approved").filter(pk__in=missing):
                content = (page.approved or page).content
                found[page.pk] = page, Reading(content, self._space.language)
        self._kept |= found
        while len(self._kept) > _PAGES_KEPT:
            del self._kept[next(iter(self._kept))]
        return [found[pk] for pk in page_ids if pk in found]


@contextmanager
def passing_over(page_id: str) -> Iterator[None]:
    """One odd page, or one that was purged meanwhile, must not end the dream."""
    try:
        yield
    except (InterfaceError, OperationalError):
        raise
    except Exception:
        logger.exception("Consolidating passed over page %s", page_id)
