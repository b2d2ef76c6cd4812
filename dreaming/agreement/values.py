"""Finding the numbers, versions, dates and times in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dreaming.agreement.units import (
    MONTHS,
    NUMBER,
    PARTS,
    PERIODS,
    UNIT,
    UNITS,
    WEEKDAYS,
    number_in,
)
from dreaming.entities.lexicon import is_ordinary


@dataclass(frozen=True)
class Value:
    # The figure and its unit. Words such as "at most" lie outside, from `first` to `last`.
    start: int
    end: int
    # A unit's dimension, or count, version, date, weekday, clock or period.
    kind: str
    # In the dimension's base unit. A date or a version has `parts` instead.
    low: float = 0
    high: float = 0
    parts: tuple[int | None, ...] = ()
    # The unit's size; and for a rate, the seconds that it is counted over.
    scale: float = 1
    per: float = 0
    zone: str = ""
    # One of: about, most, least, under, over.
    bound: str = ""
    first: int = 0
    last: int = 0


_MONTH = "|".join(f"{name[:3].title()}(?:{name[3:]}|\\.)?" for name in MONTHS)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"\b(?P<year>\d{4})-(?P<month>[01]\d)-(?P<day>[0-3]\d)(?!\d)",
        rf"\b{_DAY} (?:of )?(?P<month>{_MONTH})(?:,? (?P<year>\d{{4}}))?(?!\w)",
        rf"\b(?P<month>{_MONTH}) {_DAY}(?:,? (?P<year>\d{{4}}))?(?![\w:])",
        rf"\b(?P<month>{_MONTH}) (?P<year>\d{{4}})\b",
        rf"(?<=[a-z] )(?P<month>{_MONTH})(?!\w)",
        r"(?:(?<=\b[Ii]n )|(?<=\b[Ss]ince )|(?<=\buntil ))(?P<year>(?:19|20)\d\d)\b(?! ?[a-z]*s\b)",
    )
]
_WEEKDAY = re.compile(rf"(?i)\b({'|'.join(WEEKDAYS)})s?\b")
_WEEKLY = re.compile(rf"(?i)\b(?:every|each)(?= (?:{'|'.join(WEEKDAYS)})\b(?!,| and))")
_FRACTION = re.compile(
    r"(?i)\b(?:(?:an?|one)[ -](?P<part>half|third|quarter|fifth|tenth)|half)"
    r"(?= of\b| the\b)(?! of an?\b)"
)
_CLOCK = re.compile(
    r"\b(?:(?P<hour>[012]?\d)(?=:\d\d|\ ?[apAP]\.?[mM]\b)(?::(?P<minute>\d\d))?(?::\d\d)?"
    r"(?:\ ?(?P<half>[apAP])\.?[mM]\b)?|(?P<word>noon|midnight))(?:\ (?P<zone>UTC|[A-Z]{1,3}T))?\b"
)
_VERSION = re.compile(
    r"(?:(?<![\w./-])|(?<=[A-Z]{3})(?=v))(v?)(\d{1,4}(?:\.\d{1,4}){0,3})(\.x)?(?![\w/-]|\.\d)"
)
_OWNER = re.compile(r"([A-Za-z][\w.+#-]*)`?(?: ?(?:[=<>~^]=?|@) ?| |:)$")
_PERIOD = re.compile(
    rf"(?i)\b(?:(?P<word>{'|'.join(PERIODS)})|(?:every|each|(?P<times>once|twice|{NUMBER} times)"
    rf" (?:an?|per|every|each)) (?:(?P<number>{NUMBER}) ?)?(?P<unit>{UNIT}|night|morning|evening))"
    r"\b"
)
_QUANTITY = re.compile(
    rf"(?i)(?<![\w./\[-])(?P<sign>[$€£])?(?:(?:between )(?P<first>{NUMBER}) and "
    rf"|(?<!from )(?P<from>{NUMBER})(?: to | ?[–-] ?)(?=\d))?(?P<number>{NUMBER}|an?(?= {UNIT}\b))"
    rf"(?:[ -]?(?P<unit>{UNIT}))?(?![\w%]|\.\d)"
)
_RATE = re.compile(rf"(?i)(?: ?[a-z]++){{0,2}}?(?: ?/ ?| per | an? | each | every )({UNIT})\b")
_BEFORE = {
    "most": r"at most|up to|no more than|not more than|(?:not|never|n't) exceed|a maximum of|<=|≤",
    "least": r"at least|no (?:fewer|less) than|a minimum of|>=|≥",
    "under": r"under|below|within|(?:less|fewer|smaller|shorter|lower) than|<",
    "over": r"over|above|beyond|exceed(?:s|ing|ed)?|(?:more|larger|bigger|longer|greater|older"
    r"|higher) than|(?<![-=])>",
    "about": r"about|around|roughly|approximately|approx\.|nearly|almost|some|~|≈",
}
_BOUND_BEFORE = re.compile(
    "(?i)(?<![a-z])(?:" + "|".join(f"(?P<{k}>{v})" for k, v in _BEFORE.items()) + ") ?$"
)
_BOUND_AFTER = re.compile(
    r"(?i)(?P<least>\+| (?:or|and) (?:later|newer|higher|above|more|up|greater)\b| onwards?\b)"
    r"|(?P<most> (?:or|and) (?:earlier|older|lower|below|less|fewer)\b| at most\b)"
)
_PRONOUN_ONE = re.compile(
    r"(?i)(?:\b(?:the|this|that|no|which|each|any|new|old|\w+ed) one|one of|one[ -]way)\b"
)
_VERSIONED = frozenset(
    {
        "version",
        "release",
        "go",
        "python",
        "java",
        "node",
        "react",
        "ruby",
        "rust",
        "rails",
        "golang",
    }
)
_NUMBERED = frozenset({"http", "status", "error", "code", "port", "pr", "rfc", "pep", "exit"})


def find_values(text: str) -> list[Value]:
    found: list[Value] = []
    taken = bytearray(len(text))
    for finder in (_dates, _clocks, _periods, _fractions, _measures, _versions, _counts):
        for value in finder(text):
            if not any(taken[value.start : value.end]):
                taken[value.start : value.end] = b"\1" * (value.end - value.start)
                found.append(_with_bound(value, text))
    return sorted(found, key=lambda value: value.start)


def is_product(lower: str) -> bool:
    """Whether a number after this word is its version."""
    is_unknown = lower.isalpha() or lower.endswith(".js")
    return lower in _VERSIONED or (is_unknown and lower not in _NUMBERED and not is_ordinary(lower))


def _with_bound(value: Value, text: str) -> Value:
    value = replace(value, first=value.start, last=value.end)
    if after := _BOUND_AFTER.match(text, value.last):
        return replace(value, bound=after.lastgroup or "", last=after.end())
    if before := _BOUND_BEFORE.search(text, max(0, value.start - 20), value.start):
        return replace(value, bound=before.lastgroup or "", first=before.start())
    return value


def _dates(text: str) -> Iterator[Value]:
    for match in (match for pattern in _DATES for match in pattern.finditer(text)):
        year, month, day = (match.groupdict().get(name) for name in ("year", "month", "day"))
        if month and not month.isdigit():
            month = str([name[:3] for name in MONTHS].index(month[:3].lower()) + 1)
        parts = tuple(int(part) if part else None for part in (year, month, day))
        yield Value(*match.span(), "date", parts=parts)
    for match in _WEEKDAY.finditer(text):
        yield Value(*match.span(), "weekday", parts=(WEEKDAYS.index(match[1].lower()),))


def _clocks(text: str) -> Iterator[Value]:
    for match in _CLOCK.finditer(text):
        hour = int(match["hour"] or (12 if match["word"] == "noon" else 0))
        if match["half"]:
            hour = hour % 12 + (12 if match["half"] in "pP" else 0)
        parts = (hour, int(match["minute"] or 0))
        yield Value(*match.span(), "clock", parts=parts, zone=match["zone"] or "")


def _periods(text: str) -> Iterator[Value]:
    for match in _WEEKLY.finditer(text):
        yield Value(*match.span(), "period", PERIODS["weekly"], PERIODS["weekly"])
    for match in _PERIOD.finditer(text):
        kind, scale = UNITS.get((match["unit"] or "").lower(), ("time", PERIODS["daily"]))
        if match["word"]:
            scale = PERIODS[match["word"].lower()]
        times = number_in((match["times"] or "1").lower().removesuffix(" times"))
        if kind == "time" and times:
            seconds = scale * number_in(match["number"] or "1") / times
            yield Value(*match.span(), "period", seconds, seconds, scale=scale)


def _versions(text: str) -> Iterator[Value]:
    for match in _VERSION.finditer(text):
        parts = tuple(int(part) for part in match[2].split("."))
        named = _OWNER.search(text, max(0, match.start() - 40), match.start())
        owner = named[1].lower() if named else ""
        is_counting = re.match(r" [a-z]+s\b", text[match.end() :]) and owner not in _VERSIONED
        is_owned = (
            is_product(owner)
            and parts[0] < 100
            and not (is_counting and named and named[1].islower())
        )
        is_bare = len(parts) == 2 and not re.match(r" ?[a-z]+s\b", text[match.end() :])
        if match[1] or match[3] or len(parts) > 2 or is_owned or is_bare:
            yield Value(*match.span(), "version", parts=parts)


def _fractions(text: str) -> Iterator[Value]:
    for match in _FRACTION.finditer(text):
        share = 100 / PARTS[(match["part"] or "half").lower()]
        yield Value(*match.span(), "percent", round(share), round(share))


def _measures(text: str) -> Iterator[Value]:
    return (value for value in _quantities(text) if value.kind != "count")


def _counts(text: str) -> Iterator[Value]:
    for value in _quantities(text):
        is_one = text[value.start : value.end].lower() == "one"
        if not (is_one and _PRONOUN_ONE.search(text, max(0, value.start - 12), value.end + 4)):
            yield value


def _quantities(text: str) -> Iterator[Value]:
    read_to = 0
    for match in _QUANTITY.finditer(text):
        if match.start() < read_to:
            continue
        unit = (match["unit"] or "").lower()
        is_article = match["number"].lower() in ("a", "an")
        if match["unit"] == "Second":
            continue
        if is_article and (len(unit) < 3 or unit == "second" or UNITS[unit][0] != "time"):
            continue
        kind, scale = UNITS.get(unit, ("count", 1))
        if match["sign"]:
            kind, scale = match["sign"], {"k": 1e3, "m": 1e6}.get(unit, 1)
        high = number_in(match["number"]) * scale
        lower = match["first"] or match["from"]
        low = number_in(lower) * scale if lower else high
        value = Value(*match.span(), kind, min(low, high), max(low, high), scale=scale)
        if unit in ("rps", "qps"):
            value = replace(value, per=1)
        elif kind != "time" and (rate := _RATE.match(text, match.end())):
            over, seconds = UNITS[rate[1].lower()]
            if over == "time":
                value, read_to = replace(value, per=seconds), rate.end()
        yield value
