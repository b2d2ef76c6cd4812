"""A workshop item, read from fields that any writer may have filled with anything."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Literal

from django.utils import timezone

from kb.models import Artifact
from kb.models.artifacts import LIVE

KIND = "workshop"
TYPES = ("task", "question", "experiment", "import")
OPEN_STATES = ("open", "active", "blocked")
CLOSED = "closed"
LIFETIME = timedelta(days=30)
WARNING_DAYS = 7

_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


@dataclass(frozen=True)
class Alternative:
    text: str
    standing: Literal["open", "chosen", "ruled-out"]
    reason: str = ""


@dataclass(frozen=True)
class Item:
    page: Artifact

    @property
    def type(self) -> str:
        return self._text("type") if self._text("type") in TYPES else TYPES[0]

    @property
    def state(self) -> str:
        return self._text("state") if self._text("state") in (*OPEN_STATES, CLOSED) else "open"

    @property
    def goal(self) -> str:
        return self._text("goal")

    @property
    def closes_when(self) -> str:
        return self._text("closes_when")

    @property
    def conclusion(self) -> str:
        return self._text("conclusion")

    @property
    def chosen(self) -> str:
        return self._text("chosen")

    @property
    def is_closed(self) -> bool:
        return self.state == CLOSED

    @property
    def closed_on(self) -> date | None:
        """None too where only the state was set, and nobody went through closing it."""
        return parse_date(self._text("closed_on")) if self.is_closed else None

    @property
    def is_live(self) -> bool:
        return self.page.status in LIVE

    @property
    def expires(self) -> date:
        """Its last day in search."""
        default = timezone.localdate(self.page.updated_at) + LIFETIME
        return parse_date(self._text("expires")) or default

    @property
    def days_left(self) -> int:
        return (self.expires - timezone.localdate()).days

    @property
    def is_overdue(self) -> bool:
        return self.days_left < 0

    @property
    def is_expiring(self) -> bool:
        return self.is_live and not self.is_closed and 0 <= self.days_left <= WARNING_DAYS

    @property
    def needs_reviving(self) -> bool:
        return self.is_overdue or not self.is_live

    @cached_property
    def alternatives(self) -> list[Alternative]:
        listed, ruled_out = self.page.fields.get("alternatives"), self.page.fields.get("ruled_out")
        reasons = ruled_out if isinstance(ruled_out, dict) else {}
        chosen = self.chosen
        named = [*(listed if isinstance(listed, list) else []), *reasons, chosen]
        texts = dict.fromkeys(text for text in named if isinstance(text, str) and text.strip())
        return [_alternative(text, chosen, reasons) for text in texts]

    def _text(self, name: str) -> str:
        value = self.page.fields.get(name)
        return value if isinstance(value, str) else ""


def default_expiry() -> date:
    return timezone.localdate() + LIFETIME


def parse_date(text: str) -> date | None:
    with suppress(ValueError):
        if _ISO_DATE.fullmatch(text):
            return date.fromisoformat(text)
    return None


def _alternative(text: str, chosen: str, reasons: dict[str, object]) -> Alternative:
    if text == chosen:
        return Alternative(text, "chosen")
    if text not in reasons:
        return Alternative(text, "open")
    reason = reasons[text]
    return Alternative(text, "ruled-out", reason if isinstance(reason, str) else "")
