from django.db import models

from kb.models.artifacts import Artifact, Revision


class Passage(models.Model):
    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="passages")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    heading = models.TextField(blank=True)
    text = models.TextField()
    length = models.PositiveIntegerField()


class Posting(models.Model):
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="+")
    term = models.TextField()
    count = models.PositiveIntegerField()
