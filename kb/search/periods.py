"""Days that a question speaks of, such as "in March 2026", and the pages dated near them."""

import calendar
import re
from contextlib import suppress
from datetime import date

import numpy as np

from kb.search.index import Scores
from kb.search.segments import Numbers

# People write about a day in the week or two after it, and seldom long before.
DAYS_AFTER = 10
DAYS_BEFORE = 3

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_SPOKEN = re.compile(
    rf"""\b(?:(?P<before>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?)?
        (?P<month>{"|".join(_MONTHS)})(?:[a-z]{{0,5}}(?:y|r)|ch|il|e|ust|t)?\.?
        (?:\ (?P<after>\d\d?)(?:st|nd|rd|th)?)?,?\ ?(?P<year>\d{{4}})\b""",
    re.VERBOSE | re.IGNORECASE,
)
_ISO = re.compile(r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b")


def period_in(text: str) -> tuple[date, date] | None:
    """The first and last day of the first day or month that the text names with its year."""
    with suppress(ValueError):
        if spoken := _SPOKEN.search(text):
            month = _MONTHS.index(spoken["month"].lower()) + 1
            return _period(int(spoken["year"]), month, spoken["before"] or spoken["after"])
        if written := _ISO.search(text):
            return _period(int(written[1]), int(written[2]), written[3])
    return None


def closeness(days: Numbers, period: tuple[date, date]) -> Scores:
    """1 for a day inside the period, fading to 0 on either side. Days are ordinals."""
    first, last = (day.toordinal() for day in period)
    distance = np.maximum((first - days) / DAYS_BEFORE, (days - last) / DAYS_AFTER).clip(0, 20)
    return np.asarray(np.exp(-distance), np.float32)


def _period(year: int, month: int, day: str | None) -> tuple[date, date]:
    last = int(day) if day else calendar.monthrange(year, month)[1]
    return date(year, month, int(day or 1)), date(year, month, last)
