"""A claim that evidence speaks against. These rows hold places, never words, so what is redacted
or expires at its source is gone from here too."""

from typing import TYPE_CHECKING, Self

from django.db import models
from django.urls import reverse

from kb.models.accounts import Space, User
from kb.models.artifacts import LIVE, Artifact, Revision
from kb.models.base import PublicModel
from kb.models.evidence import Snapshot
from kb.models.governance import ChangeSet
from kb.models.proposals import Proposal
from kb.models.transcripts import TranscriptStep

if TYPE_CHECKING:
    from kb.access import Actor


class Spanned(models.Model):
    """Some words of a text. See kb.contradictions.places."""

    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    checksum = models.BigIntegerField()

    class Meta:
        abstract = True


class ContradictionQuerySet(models.QuerySet["Contradiction"]):
    def visible_to(self, actor: "Actor") -> Self:
        return self.filter(
            actor.on_visible_page(), actor.sparing_hidden("space", revision="revision")
        )

    def standing(self) -> Self:
        """Open, on a page that people or agents still use."""
        return self.filter(
            state=Contradiction.State.OPEN,
            artifact__status__in=LIVE,
            artifact__trashed_at=None,
        )

    def suspending(self) -> Self:
        """Those that keep their page out of cues and compiled files, whenever it is approved."""
        return self.filter(state=Contradiction.State.OPEN, suspends=True)


class Contradiction(PublicModel, Spanned):
    class Grounds(models.TextChoices):
        OWN_SOURCE = "own-source", "Its own source says otherwise"
        RUNS = "runs", "Agents’ runs show otherwise"
        LATER_SOURCE = "later-source", "A later source gives another value"
        PATH_GONE = "path-gone", "A path that it names is gone"
        VERSION_PASSED = "version-passed", "The version that it was tied to has been passed"
        MODEL = "model", "A model thinks that it is wrong"

    class State(models.TextChoices):
        OPEN = "open"
        # The version in use no longer makes the claim.
        FIXED = "fixed"
        # A person says that the page is right.
        DISMISSED = "dismissed"
        # Its evidence no longer holds.
        LAPSED = "lapsed"
        UNDONE = "undone"

    space = models.ForeignKey(Space, models.CASCADE, related_name="contradictions")
    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="contradictions")
    # The latest version in use that makes the claim. It moves on with edits that keep the claim.
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    # Which text of that version the claim is in: an index into `places.parts_of`.
    part = models.PositiveIntegerField()
    grounds = models.CharField(max_length=20, choices=Grounds)
    is_proved = models.BooleanField(default=False)
    # It is proved, and the page is not a block, which only a person lifts.
    suspends = models.BooleanField(default=False)
    proposal = models.ForeignKey(
        Proposal, models.SET_NULL, null=True, related_name="contradictions"
    )
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # The dreams that found it and that proved it.
    changeset = models.ForeignKey(
        ChangeSet, models.SET_NULL, null=True, related_name="contradictions"
    )
    proved_in = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True)
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    closed_in = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")

    objects = ContradictionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["space"], condition=models.Q(state="open"), name="contradiction_open"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("contradiction", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def is_suspension(self) -> bool:
        return self.is_open and self.suspends and self.artifact.approved_id is not None


class Disproof(Spanned):
    """One passage that speaks against a claim."""

    contradiction = models.ForeignKey(Contradiction, models.CASCADE, related_name="disproofs")
    # The pin: one of these three, until its source is removed.
    revision = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="+")
    snapshot = models.ForeignKey(Snapshot, models.SET_NULL, null=True, related_name="+")
    step = models.ForeignKey(TranscriptStep, models.SET_NULL, null=True, related_name="+")
    # A digest of its run, or of its source and words. It is the same when they are sent again.
    witness = models.CharField(max_length=32)
    # A person has overruled it, or undone the dream that brought it. It counts for nothing again.
    is_spent = models.BooleanField(default=False)
    changeset = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["id"]
