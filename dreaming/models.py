from django.db import models

from kb.models import Artifact, ChangeSet, Space


class EntityRecord(models.Model):
    """Ties an entity to its page whatever the page is called, and remembers the last write."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="+")
    # A digest of the entity's key, so that this table holds no text.
    identity = models.CharField(max_length=64)
    artifact = models.OneToOneField(Artifact, models.CASCADE, related_name="+")
    # If this change set is undone, the page is left alone until its evidence has another digest.
    changeset = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")
    evidence = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["space", "identity"], name="one_page_per_entity")
        ]


class Checkpoint(models.Model):
    """How a space stood when a pass last finished there."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="+")
    pass_name = models.CharField(max_length=20)
    fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["space", "pass_name"], name="one_checkpoint_per_pass")
        ]
