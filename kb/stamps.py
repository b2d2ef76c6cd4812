"""What a source says about who wrote something. Its authors are names, never accounts."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, kw_only=True)
class Stamp:
    """Who wrote something, when and why, as far as the source says. Dates have a time zone."""

    author: str = ""
    date: datetime | None = None
    summary: str = ""


NO_STAMP = Stamp()


@dataclass(frozen=True)
class Version:
    """An earlier state of a page, as Markdown."""

    body: str
    stamp: Stamp = NO_STAMP
