from django.db import models

from kb.models.accounts import Space, User
from kb.models.artifacts import Artifact
from kb.models.base import PublicModel, SpaceQuerySet


class SavedQuestion(PublicModel):
    """A question with the pages that answer it, to measure search by."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="saved_questions")
    text = models.TextField()
    answers = models.ManyToManyField(Artifact, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    objects = SpaceQuerySet.as_manager()
