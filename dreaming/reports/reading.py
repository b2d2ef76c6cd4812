"""A dream's report, as one actor may see it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Count, QuerySet
from django.urls import reverse

from dreaming.records import PassRecord, records_of
from dreaming.reports.groups import GROUPS, Group
from dreaming.reports.wording import duration, money, pass_label
from kb.access import Actor, get_visible
from kb.errors import InvalidInput
from kb.models import Job
from kb.texts import counted


@dataclass(frozen=True)
class Found:
    group: Group
    count: int

    @property
    def words(self) -> str:
        return counted(self.count, self.group.noun)

    @property
    def noun(self) -> str:
        return self.words.partition(" ")[2]


@dataclass(frozen=True)
class PassReport:
    record: PassRecord
    did: list[str]
    left: list[str]

    @property
    def label(self) -> str:
        return pass_label(self.record.name)

    @property
    def time(self) -> str:
        return duration(self.record.seconds)

    @property
    def is_idle(self) -> bool:
        return not (self.did or self.record.calls or self.record.error)

    def as_json(self) -> dict[str, Any]:
        """Counts go by their plurals."""
        counts, left = (
            {counted(0, noun).partition(" ")[2]: count for noun, count in numbers.items()}
            for numbers in (self.record.counts, self.record.left)
        )
        return vars(self.record) | {"label": self.label, "counts": counts, "left": left}


@dataclass(frozen=True)
class Report:
    actor: Actor
    job: Job
    # The groups that have anything in them.
    found: list[Found]

    def rows(self, group: Group) -> QuerySet[Any]:
        rows = group.rows(self.actor)
        changeset_id = self.job.changeset_id
        return rows.filter(**{group.changeset: changeset_id}) if changeset_id else rows.none()

    @cached_property
    def is_narrowed(self) -> bool:
        """Passes read every transcript, so their counts and cost tell of other people's."""
        return self.actor.audience_in(self.job.in_space) is not None

    @cached_property
    def passes(self) -> list[PassReport]:
        records = [] if self.is_narrowed else records_of(self.job)
        return [PassReport(one, _in_words(one.counts), _in_words(one.left)) for one in records]

    @property
    def failures(self) -> list[tuple[str, str]]:
        """Each pass that raised, and the class of its error."""
        return [(pass_label(one.name), one.error) for one in records_of(self.job) if one.error]

    @property
    def is_partly_failed(self) -> bool:
        return self.job.state == Job.State.FAILED and 0 < len(self.failures) < len(self.job.parts)

    @property
    def url(self) -> str:
        return reverse("dream", args=[self.job.pk])

    @property
    def is_undone(self) -> bool:
        return bool(self.job.changeset and self.job.changeset.undone_by_id)

    @property
    def headline(self) -> str:
        if self.found:
            return ", ".join(one.words for one in self.found)
        if self.job.state == Job.State.DONE:
            return "Nothing to change" if self.did else "Nothing new"
        return "Stopped early" if self.job.is_over else "Under way"

    @property
    def did(self) -> list[str]:
        return [words for one in self.passes for words in one.did]

    @property
    def left(self) -> list[str]:
        return [words for one in self.passes for words in one.left]

    @cached_property
    def cost(self) -> PassRecord:
        records = [one.record for one in self.passes]
        priced = [one.dollars for one in records if one.dollars is not None]
        return PassRecord(
            seconds=round(sum(one.seconds for one in records), 3),
            calls=sum(one.calls for one in records),
            cached_calls=sum(one.cached_calls for one in records),
            tokens=sum(one.tokens for one in records),
            dollars=sum(priced) if priced else None,
        )

    @property
    def time(self) -> str:
        return duration(self.cost.seconds) if self.passes else ""

    @property
    def money(self) -> str:
        return "" if self.cost.dollars is None else money(self.cost.dollars)

    @property
    def cost_in_words(self) -> str:
        cost, parts = self.cost, [self.time]
        if cost.calls:
            parts += [counted(cost.calls, "model call"), counted(cost.tokens, "token"), self.money]
        return ", ".join(filter(None, parts))


def dreams_for(actor: Actor) -> QuerySet[Job]:
    dreams = Job.objects.visible_to(actor).filter(kind="dream")
    return dreams.select_related("requested_by", "changeset", "space")


def report_of(actor: Actor, dream_id: str) -> Report:
    [report] = reports_of(actor, [get_visible(dreams_for(actor), "dream", pk=dream_id)])
    return report


def reports_of(actor: Actor, jobs: Sequence[Job]) -> list[Report]:
    """A query for each group, however many dreams there are."""
    ids = [job.changeset_id for job in jobs if job.changeset_id]
    found: dict[str | None, list[Found]] = defaultdict(list)
    for group in GROUPS:
        rows = group.rows(actor).filter(**{f"{group.changeset}__in": ids}).order_by()
        for changeset_id, count in rows.values_list(group.changeset).annotate(Count("pk")):
            found[changeset_id].append(Found(group, count))
    return [Report(actor, job, found[job.changeset_id]) for job in jobs]


def group_named(name: str) -> Group:
    for group in GROUPS:
        if group.name == name:
            return group
    raise InvalidInput(f"The group must be one of: {', '.join(one.name for one in GROUPS)}.")


def _in_words(counts: dict[str, int]) -> list[str]:
    return [counted(count, noun) for noun, count in counts.items()]
