import re
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from kb.models.accounts import Space, User
from kb.models.artifacts import LIVE, Artifact, Status
from kb.models.base import PublicModel
from kb.models.governance import ChangeSet

if TYPE_CHECKING:
    from kb.access import Actor

_MARKER = re.compile(r"\[\^[^\]\s]{1,200}\]")


@dataclass(frozen=True)
class Side:
    page: Artifact
    passage: str
    written_at: datetime

    @property
    def text(self) -> str:
        # Imported late, since every command loads the models and few need the parser.
        from kb.markup.plain import inline_text

        return inline_text(_MARKER.sub("", self.passage))

    @property
    def is_verified(self) -> bool:
        return self.page.verified_version == self.page.version

    @property
    def is_accepted(self) -> bool:
        return self.page.status == Status.ACCEPTED


class ConflictQuerySet(models.QuerySet["Conflict"]):
    def visible_to(self, actor: "Actor") -> Self:
        spared = (actor.sparing_private(side, "artifact") for side in ("first", "second"))
        return self.filter(actor.visibility("space"), *spared)

    def still_said(self) -> Self:
        return self.filter(_still_says("first"), _still_says("second"))

    def current(self) -> Self:
        """Both pages are live and still say it, so an edit ends a conflict without a dream."""
        return self.still_said().filter(
            Q(first__status__in=LIVE, first__trashed_at=None),
            Q(second__status__in=LIVE, second__trashed_at=None),
            is_undone=False,
        )

    def standing(self) -> Self:
        return self.current().filter(dismissed_at=None)

    def about(self, page: Artifact) -> Self:
        return self.filter(Q(first=page) | Q(second=page))


class Conflict(PublicModel):
    """Two pages that cannot both be right. Neither is evidence against the other."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="+")
    first = models.ForeignKey(Artifact, models.CASCADE, related_name="+")
    second = models.ForeignKey(Artifact, models.CASCADE, related_name="+")
    # Each exactly as its page has it: in the title, the description or the body.
    first_passage = models.TextField()
    second_passage = models.TextField()
    # When each passage was first written, which an edit elsewhere on its page does not change.
    first_written_at = models.DateTimeField()
    second_written_at = models.DateTimeField()
    changeset = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="conflicts")
    # These rows stay, so that the same two passages are not raised again.
    is_undone = models.BooleanField(default=False)
    dismissed_at = models.DateTimeField(null=True)
    dismissed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    objects = ConflictQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("conflict", args=[self.pk])

    @property
    def sides(self) -> list[Side]:
        """The favoured one first: the verified, then the accepted, then the newer."""
        both = [
            Side(self.first, self.first_passage, self.first_written_at),
            Side(self.second, self.second_passage, self.second_written_at),
        ]
        return sorted(both, key=lambda s: (s.is_verified, s.is_accepted, s.written_at))[::-1]

    @property
    def favoured_as(self) -> str:
        """Empty where nothing tells the two apart, as with two pages of one import."""
        better, worse = self.sides
        if better.is_verified != worse.is_verified:
            return "verified"
        if better.is_accepted != worse.is_accepted:
            return "accepted"
        return "newer" if better.written_at != worse.written_at else ""


def _still_says(side: str) -> Q:
    passage = F(f"{side}_passage")
    says = Q()
    for version in (side, f"{side}__approved"):
        for part in ("title", "description", "body"):
            says |= Q(**{f"{version}__{part}__contains": passage})
    return says
