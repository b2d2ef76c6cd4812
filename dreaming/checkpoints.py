"""Tells a pass, without reading any page's text, that nothing has changed since it last ran."""

from typing import Any

from django.db.models import QuerySet

from dreaming.digests import digest
from dreaming.dream import Dream
from dreaming.models import Checkpoint
from kb.models import Artifact, Revision, Via


class Fingerprint:
    """Make it before reading the library, so that an edit during the pass counts as new."""

    def __init__(self, dream: Dream, pass_name: str, settings: object) -> None:
        """`settings` is JSON for all else that the pass depends on."""
        self._pages = dream.pages
        self._checkpoint: dict[str, Any] = {"space": dream.space, "pass_name": pass_name}
        generated = self._pages.filter(origin=Via.DREAM)
        amended = Revision.objects.filter(artifact__in=generated).exclude(via=Via.DREAM).count()
        self._inputs = digest([settings, amended, _states(self._pages.exclude(origin=Via.DREAM))])

    def is_unchanged(self) -> bool:
        return Checkpoint.objects.filter(**self._checkpoint, fingerprint=self._value()).exists()

    def memory(self) -> dict[str, Any]:
        kept = Checkpoint.objects.filter(**self._checkpoint).values_list("memory", flat=True)
        return kept.first() or {}

    def save(self, memory: dict[str, Any], *, is_finished: bool) -> None:
        """A pass that left something undone runs again, whether or not anything changes."""
        value = {"fingerprint": self._value() if is_finished else "", "memory": memory}
        Checkpoint.objects.update_or_create(**self._checkpoint, defaults=value)

    def _value(self) -> str:
        return digest([self._inputs, _states(self._pages.filter(origin=Via.DREAM))])


def _states(pages: QuerySet[Artifact]) -> list[object]:
    return list(pages.order_by("pk").values_list("pk", "head_id", "approved_id", "status", "path"))
