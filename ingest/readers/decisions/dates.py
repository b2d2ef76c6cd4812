"""Dates as people write them."""

import re
from datetime import datetime

from dateutil import parser

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"(?<!\d)(?:(?P<year_first>\d{4}[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d{6})"
    r"|(?P<dotted>\d\d?\.\d\d?\.\d{4})"
    r"|\d\d?[-/]\d\d?[-/]\d{4}"
    rf"|{_DAY}\.?[ -](?:of )?{_MONTH},?[ -]\d{{4}}"
    rf"|{_MONTH} {_DAY},? \d{{4}})(?!\d)",
    re.IGNORECASE,
)


def find_date(text: str) -> str:
    """The first date in ISO form, or "" if there is none or it reads two ways, as 01/02/2024."""
    match = _DATE.search(text)
    if not match:
        return ""
    day_first = [False] if match["year_first"] else [True] if match["dotted"] else [False, True]
    try:
        readings: set[datetime] = {parser.parse(match[0], dayfirst=way) for way in day_first}
    except (ValueError, OverflowError):
        return ""
    return readings.pop().date().isoformat() if len(readings) == 1 else ""
