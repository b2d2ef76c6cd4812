from django.db import models
from django.urls import reverse

from kb.models.accounts import Space, User
from kb.models.artifacts import Artifact, Revision
from kb.models.base import PublicModel, SpaceQuerySet, Via
from kb.models.governance import ChangeSet


class Proposal(PublicModel):
    class Operation(models.TextChoices):
        EDIT = "edit"
        SUPERSEDE = "supersede"
        RETIRE = "retire"

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"

    space = models.ForeignKey(Space, models.CASCADE, related_name="proposals")
    operation = models.CharField(max_length=10, choices=Operation)
    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="proposals")
    base = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    # For an edit: the parts of the content that change.
    payload = models.JSONField(default=dict)
    # A list of {"target": a link key, "quote": its words}, each checked when proposed.
    evidence = models.JSONField(default=list)
    reason = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    via = models.CharField(max_length=10, choices=Via)
    changeset = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="proposals")
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)

    objects = SpaceQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.pk])
