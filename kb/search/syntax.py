"""What a query says: its words, phrases, exclusions and filters.

People paste commands and errors into the same box, so whatever is not plainly syntax is words.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from kb.errors import InvalidInput
from kb.search.terms import bare_words, fold

# With this many words outside its quotation marks, a query is a sentence that quotes something.
SENTENCE_WORDS = 6
# `-rf` and `-it` are a command's flags.
SHORTEST_EXCLUSION = 3

_FOUND_STATUSES = ("accepted", "candidate", "superseded")
_HIDDEN_STATUSES = ("rejected", "retired")
_PIECE = re.compile(
    r"""\s?(?P<minus>-)?(?:(?P<filter>kind|tag|status|after|before|date|in):)?
        (?:["“„](?P<quoted>[^"“”]*)["”“]|(?P<bare>\S+))""",
    re.VERBOSE | re.IGNORECASE,
)
_PERIOD = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
_DAYS_AGO = re.compile(r"(\d{1,4})([dwmy])")
_UNITS = {
    "d": relativedelta(days=1),
    "w": relativedelta(weeks=1),
    "m": relativedelta(months=1),
    "y": relativedelta(years=1),
}


@dataclass
class Query:
    # All that is to be found, phrases included.
    text: str = ""
    phrases: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    # By filter: kind, tag or status. A page needs every tag, and any one of the others.
    wanted: dict[str, list[str]] = field(default_factory=dict)
    unwanted: dict[str, list[str]] = field(default_factory=dict)
    first_day: date | None = None
    last_day: date | None = None
    with_evidence: bool = False

    @property
    def is_filtered(self) -> bool:
        return bool(self.wanted or self.unwanted or self.first_day or self.last_day)


def parse(written: str, *, kinds: Callable[[], Collection[str]], today: date) -> Query:
    query, pieces, loose_words = Query(), [], 0
    for piece in _PIECE.finditer(written):
        name, is_negated = (piece["filter"] or "").lower(), bool(piece["minus"])
        value = piece["bare"] or piece["quoted"]
        if name and _add_filter(query, name, fold(value), is_negated, kinds, today):
            continue
        if is_negated and not name and _can_exclude(value, is_quoted=not piece["bare"]):
            query.excluded.append(value)
            continue
        pieces.append(piece[0])
        if name or piece["bare"]:
            loose_words += 1
        elif bare_words(value):
            query.phrases.append(value)
    query.text = "".join(pieces).strip()
    if loose_words >= SENTENCE_WORDS or (loose_words and query.text.endswith("?")):
        query.phrases = []
    return query


def _can_exclude(value: str, *, is_quoted: bool) -> bool:
    if is_quoted:
        return bool(bare_words(value))
    return value[0].isalpha() and (len(value) >= SHORTEST_EXCLUSION or not value.isascii())


def _add_filter(
    query: Query,
    name: str,
    value: str,
    is_negated: bool,
    kinds: Callable[[], Collection[str]],
    today: date,
) -> bool:
    """False for what only looks like one, such as `status:500` or `kind:Deployment`."""
    if name in ("after", "before", "date"):
        return not is_negated and _add_dates(query, name, value, today)
    if name == "in":
        query.with_evidence |= value == "evidence" and not is_negated
        return value == "evidence"
    if name == "status" and value in _HIDDEN_STATUSES and not is_negated:
        raise InvalidInput(f"Search leaves out {value} pages. Find them under All pages.")
    is_known = {
        "kind": lambda: value in kinds(),
        "status": lambda: value in _FOUND_STATUSES + _HIDDEN_STATUSES,
        "tag": lambda: bool(value),
    }[name]()
    if is_known:
        values = (query.unwanted if is_negated else query.wanted).setdefault(name, [])
        values.append(value.removeprefix("#"))
    return is_known


def _add_dates(query: Query, name: str, value: str, today: date) -> bool:
    if not any(character.isdigit() for character in value):
        return False
    try:
        first, last = _period(value, today)
        if name == "before":
            first, last = date.min, first - timedelta(days=1)
    except (ValueError, OverflowError):
        raise InvalidInput(
            f"“{value}” is not a date. Write {name}:2026-03-12, {name}:2026-03, {name}:2026 "
            f"or {name}:30d."
        ) from None
    query.first_day = max(first, query.first_day or first)
    if name != "after":
        query.last_day = min(last, query.last_day or last)
    return True


def _period(value: str, today: date) -> tuple[date, date]:
    if ago := _DAYS_AGO.fullmatch(value):
        return today - _UNITS[ago[2]] * int(ago[1]), today
    if not (period := _PERIOD.fullmatch(value)):
        raise ValueError(value)
    year, month, day = period.groups()
    first = date(int(year), int(month or 1), int(day or 1))
    if day:
        return first, first
    return first, first + relativedelta(month=int(month or 12), day=31)
