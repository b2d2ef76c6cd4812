"""How the health screen sets its figures out: questions, each answered by a few charts."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from dreaming.health.charts import Box, Chart, Mark, bar_chart, line_chart
from dreaming.health.history import Course
from dreaming.health.periods import Period
from kb.texts import counted

# The title, the figures, and what to say while they have all been zero.
_PANELS = {
    "Is it true?": [
        (
            "Cited claims",
            "supported-claims unclear-claims withdrawn-claims",
            "A sentence that quotes its source in a footnote gets a verdict here.",
        ),
        (
            "Cited claims in trouble",
            "contradicted-claims stale-claims missing-claims",
            "None. A claim shows here when its source changes, lacks its quotation or disagrees.",
        ),
        (
            "Pages in doubt",
            "suspended flagged stale",
            "None. A page shows here when later runs or sources speak against it.",
        ),
    ],
    "Does it help?": [
        (
            "Tokens injected",
            "tokens",
            "No cue has fired in this period. Approve one, and connect an agent with hooks.",
        ),
        (
            "Cues followed",
            "followed ignored undecided",
            "Once a cue fires and the run’s transcript arrives, a dream reads what the agent did.",
        ),
        (
            "Repeated mistakes",
            "repeated avoided",
            "For a cue on a command or an error, a dream looks for its mistake later in the run.",
        ),
    ],
    "Is it small and tidy?": [
        ("Library size", "library approved", "Write a page, or import a wiki or a repository."),
        (
            "Clutter",
            "conflicts duplicates orphans",
            "None. Dreams look for pages that disagree, repeat each other or have no links.",
        ),
    ],
    "Is review keeping up?": [
        ("Queue length", "queue overdue", "Nothing waits. Proposals by agents and dreams will."),
        ("Queue age", "queue-age", "Nothing has waited for as long as a day."),
    ],
}
# Of the lines or the bars of one chart, so that none is told apart by colour alone.
_PATTERNS = ("solid", "dashed", "dotted")


@dataclass(frozen=True)
class Series:
    course: Course
    mark: Mark
    pattern: str


@dataclass(frozen=True)
class Column:
    label: str
    box: Box
    cells: list[str]
    tip: str


@dataclass(frozen=True)
class Panel:
    title: str
    courses: list[Course]
    when_empty: str
    period: Period
    remark: str

    @property
    def is_bars(self) -> bool:
        return self.courses[0].figure.total is not None

    @property
    def is_empty(self) -> bool:
        return not any(value for course in self.courses for value in course.values)

    @cached_property
    def chart(self) -> Chart:
        return (bar_chart if self.is_bars else line_chart)([one.values for one in self.courses])

    @cached_property
    def series(self) -> list[Series]:
        return list(map(Series, self.courses, self.chart.marks, _PATTERNS))

    @cached_property
    def columns(self) -> list[Column]:
        """Those that have any value."""
        stacks = zip(*(course.values for course in self.courses), strict=True)
        return [
            self._column(day, box, values)
            for day, box, values in zip(
                self.period.last_days, self.chart.columns, stacks, strict=True
            )
            if any(value is not None for value in values)
        ]

    def _column(self, day: date, box: Box, values: tuple[int | None, ...]) -> Column:
        label = f"{day.day} {day:%b %Y}"
        cells = ["" if value is None else f"{value:,}" for value in values]
        named = zip(self.courses, cells, strict=True)
        lines = [f"{course.figure.label}: {cell}" for course, cell in named if cell]
        when = label if self.period.days_each == 1 else f"Week to {label}"
        return Column(label, box, cells, "\n".join([when, *lines]))


def panels_by_question(courses: dict[str, Course], period: Period) -> dict[str, list[Panel]]:
    def panel(title: str, names: str, when_empty: str) -> Panel:
        own = [courses[name] for name in names.split()]
        return Panel(title, own, when_empty, period, _remark(own[0], courses, period))

    return {question: [panel(*one) for one in panels] for question, panels in _PANELS.items()}


def _remark(first: Course, courses: dict[str, Course], period: Period) -> str:
    """The one thing that a chart is there to say."""
    followed = courses["followed"].value
    match first.figure.name:
        case "tokens" if followed:
            return f"{counted(round(first.value / followed), 'token')} for each cue followed."
        case "tokens":
            return "No cue is known to have been followed."
        case "followed":
            return _share(first, courses["ignored"], "followed, where the run shows which.")
        case "repeated":
            return _share(first, courses["avoided"], "came back after their cue had fired.")
    days = zip(period.last_days, first.values, strict=True)
    day, then = next((day, value) for day, value in days if value is not None)
    if day == period.today:
        return "A line starts once dreams have recorded a second " + (
            "day." if period.days_each == 1 else "week."
        )
    change = first.value - then
    moved = f"{'up' if change > 0 else 'down'} {abs(change):,}" if change else "the same as"
    return f"{first.figure.label}: {moved} {'since' if change else 'on'} {day.day} {day:%B}."


def _share(part: Course, rest: Course, words: str) -> str:
    whole = part.value + rest.value
    return f"{part.value / whole:.0%} {words}" if whole else "No transcript shows it yet."
