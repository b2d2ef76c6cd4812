"""How much a page has earned a place in agents' memory, and why. No database and no clock."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from math import log2

from kb.texts import counted

# In weeks in which agents were at work.
HALF_LIFE, RECURRING_HALF_LIFE, GRAVE_HALF_LIFE = 13, 26, 78
HELPS_PER_HARM = 3
# So many reports of help double a weight, and more add nothing, so that none can bury a harm.
_MOST_HELP = 6


class Level(IntEnum):
    LOW = -1
    ORDINARY = 0
    HIGH = 1
    VERY_HIGH = 2

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


_FLOORS = {Level.VERY_HIGH: 3, Level.HIGH: 1.5, Level.ORDINARY: 0.5}


@dataclass(frozen=True, kw_only=True)
class Record:
    # Independent support: the distinct runs that it cites, and the distinct people behind those
    # and behind its being learned again.
    runs: int = 0
    people: int = 0
    days_used: int = 0
    # A reporter counts once in each.
    helped: int = 0
    harmed: int = 0
    # Weeks in which agents used other pages and not this one. None where use leaves no trace.
    idle_weeks: int | None = None
    is_grave: bool = False

    @property
    def is_recurring(self) -> bool:
        return max(self.runs, self.people) > 1

    @property
    def half_life(self) -> int:
        if self.is_grave:
            return GRAVE_HALF_LIFE
        return RECURRING_HALF_LIFE if self.is_recurring else HALF_LIFE


@dataclass(frozen=True)
class Weighed:
    # 1 for a new page of which nothing is known.
    value: float
    level: Level
    reasons: list[str]


def weigh(record: Record) -> Weighed:
    support = log2(max(record.runs, 1)) + log2(max(record.people, 1))
    earned = 1 + support / 2 + log2(1 + record.days_used) / 4
    balance = min(record.helped, _MOST_HELP) - HELPS_PER_HARM * record.harmed
    faded = (record.idle_weeks or 0) / record.half_life
    value = round(earned * 2 ** (balance / _MOST_HELP - faded), 2)
    level = next((one for one, floor in _FLOORS.items() if value >= floor), Level.LOW)
    return Weighed(value, level, list(_reasons(record)))


def _reasons(record: Record) -> Iterator[str]:
    people = counted(record.people, "person,people")
    if record.runs:
        yield f"Seen in {counted(record.runs, 'run')}, by {people}."
    elif record.people:
        yield f"Learned again by {people}."
    if record.days_used:
        yield f"Agents used it on {counted(record.days_used, 'day')}."
    if record.helped:
        yield f"It helped {counted(record.helped, 'person,people')} or their agents."
    if record.harmed:
        yield (
            f"{counted(record.harmed, 'person,people')} or their agents found it wrong, "
            f"which counts {HELPS_PER_HARM} times as much as help."
        )
    if record.idle_weeks is None:
        yield "It does not fade with disuse."
    elif record.idle_weeks:
        yield f"Unused for {counted(record.idle_weeks, 'week')} in which agents were at work."
        why = "as it is grave" if record.is_grave else "as it has recurred"
        slowly = f", slowly, {why}" if record.half_life > HALF_LIFE else ""
        yield f"Its weight halves in {record.half_life} such weeks{slowly}."
    elif not record.days_used:
        yield "No agent has used it yet."
