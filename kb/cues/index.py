"""A space's cues in force, kept in this process until one of them changes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from django.db.models import FilteredRelation, Q, QuerySet
from django.db.models.functions import Coalesce, Left

from kb.caching import while_same
from kb.cues.commands import Call, read_pattern
from kb.cues.cue import OPENING, Cue
from kb.cues.kinds import fires
from kb.cues.meaning import Meanings
from kb.cues.staleness import changed_origins
from kb.cues.trials import Draw
from kb.models import Artifact, Contradiction, Space, Status


class Index:
    """Each part is built when an event first needs it."""

    def __init__(self, space: Space, cues: Sequence[Cue]) -> None:
        self.space, self.cues = space, cues

    @cached_property
    def by_id(self) -> dict[str, Cue]:
        return {cue.id: cue for cue in self.cues}

    def commands_for(self, calls: Mapping[str, list[Call]]) -> Iterator[tuple[Cue, str]]:
        """The patterns that could match these calls, which are by program."""
        for program, same in calls.items():
            operands = " ".join(one.text for call in same for one in call.operands).lower()
            for telltale, cue, pattern in self._by_program.get(program, ()):
                if telltale in operands:
                    yield cue, pattern

    def cues_for(self, files: Sequence[str]) -> list[Cue]:
        """Those with a glob that could cover one of the files."""
        paths = "\n".join(files)
        return [*{cue: None for literal, cue in self._by_literal if literal in paths}]

    @cached_property
    def _by_program(self) -> dict[str, list[tuple[str, Cue, str]]]:
        found: dict[str, list[tuple[str, Cue, str]]] = {}
        for cue in self.cues:
            for pattern in cue.commands:
                for first in read_pattern(pattern)[:1]:
                    found.setdefault(first.program, []).append((first.telltale, cue, pattern))
        return found

    @cached_property
    def _by_literal(self) -> list[tuple[str, Cue]]:
        return [(one, cue) for cue in self.cues for glob in cue.globs for one in glob.literals]

    @cached_property
    def meanings(self) -> Meanings:
        return Meanings(self.space, self.cues)


def index_of(space: Space) -> Index:
    """For a caller that may see the space. Cues are the same for all of its members."""
    key = ("cues", space.language, space.allows_outside_models)
    return while_same(space, key, lambda: _rows(space.pk), lambda rows: Index(space, _cues(rows)))


def in_force(space_id: int) -> QuerySet[Artifact]:
    accepted = Artifact.objects.filter(space_id=space_id, status=Status.ACCEPTED, trashed_at=None)
    suspended = Contradiction.objects.suspending().filter(space_id=space_id).values("artifact")
    return accepted.filter(fires("approved__")).exclude(pk__in=suspended)


def load_cues(space_id: int) -> list[Cue]:
    return _cues(_rows(space_id))


def _rows(space_id: int) -> list[tuple[Any, ...]]:
    rows = (
        in_force(space_id)
        .annotate(trial=FilteredRelation("trials", condition=Q(trials__ended_at=None)))
        .order_by("created_at", "pk")
        .values_list(
            "pk",
            "approved__id",
            "approved__title",
            "approved__description",
            Left("approved__body", OPENING),
            "approved__fields",
            Coalesce("weight__level", 0),
            "trial__id",
            "trial__share",
        )
    )
    stale = changed_origins(space_id)
    return [(*row, stale.get(row[0], "")) for row in rows]


def _cues(rows: list[tuple[Any, ...]]) -> list[Cue]:
    return list(map(_cue, rows))


def _cue(row: tuple[Any, ...]) -> Cue:
    pk, revision_id, title, description, opening, fields, level, trial_id, share, origin = row
    draw = Draw(trial_id, share) if trial_id else None
    return Cue(pk, revision_id, title, description, opening, fields, origin, level, draw)
