from django.db import models
from django.urls import reverse

from kb.models import Artifact, ChangeSet, Job, Source, Space
from kb.models.base import PublicModel, SpaceQuerySet


class ImportRun(PublicModel):
    """One reading of a source, and its report."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE, related_name="import_run")
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="runs")
    name = models.TextField()
    # What the browser sent, encrypted, until a worker has read it; see ingest.sealing.
    sealed = models.FileField(max_length=200, blank=True)
    sealed_is_url = models.BooleanField(default=False)
    report = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    objects = SpaceQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("import-run", args=[self.pk])


class ImportedPage(models.Model):
    """What an import made of one document: the base for merging the next import with any edits.

    Each import that changes a page adds a row, so undoing one brings the earlier base back.
    """

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    key = models.TextField()
    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="+")
    changeset = models.ForeignKey(ChangeSet, models.CASCADE, related_name="+")
    content = models.JSONField()
    status = models.CharField(max_length=12)
    parent_key = models.TextField(blank=True)
    position = models.IntegerField()
    # The date that the source gave it. Versions after that are new to the next import.
    date = models.DateTimeField(null=True)
    # A hash of each remark, by a hash of its key.
    remarks = models.JSONField(default=dict)
    # The import found it gone from the source.
    is_removed = models.BooleanField(default=False)
