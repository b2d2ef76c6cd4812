"""Tells a pass, without reading any page's text, that nothing has changed since it last ran."""

from typing import Any

from django.db.models import QuerySet

from dreaming.digests import digest
from dreaming.dream import Dream
from dreaming.models import Checkpoint
from kb.models import Artifact, Via


class Fingerprint:
    """Make it before reading the library, so that an edit during the pass counts as new."""

    def __init__(self, dream: Dream, pass_name: str, rules_version: int) -> None:
        self._pages = Artifact.objects.visible_to(dream.reader).filter(space=dream.space)
        self._checkpoint: dict[str, Any] = {"space": dream.space, "pass_name": pass_name}
        self._inputs = digest([rules_version, _states(self._pages.exclude(origin=Via.DREAM))])

    def is_unchanged(self) -> bool:
        return Checkpoint.objects.filter(**self._checkpoint, fingerprint=self._value()).exists()

    def save(self) -> None:
        value = {"fingerprint": self._value()}
        Checkpoint.objects.update_or_create(**self._checkpoint, defaults=value)

    def _value(self) -> str:
        return digest([self._inputs, _states(self._pages.filter(origin=Via.DREAM))])


def _states(pages: QuerySet[Artifact]) -> list[object]:
    return list(pages.order_by("pk").values_list("pk", "head_id", "approved_id", "status", "path"))
