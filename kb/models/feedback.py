from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models.functions import Coalesce

from kb.models.accounts import Token, User
from kb.models.artifacts import LIVE, Artifact
from kb.models.base import PublicModel, Via

if TYPE_CHECKING:
    from kb.access import Actor


class FeedbackQuerySet(models.QuerySet["Feedback"]):
    def visible_to(self, actor: "Actor") -> Self:
        return self.filter(actor.on_visible_page(), actor.sparing_private("pk", "feedback"))

    def unanswered(self) -> Self:
        """Reports of a wrong page that nobody has dismissed, about what agents still read."""
        in_use = Coalesce("artifact__approved__version", "artifact__version")
        # In a filter, the expression would drop the pages that have no approved version.
        return self.alias(in_use=in_use).filter(
            verdict=Feedback.Verdict.WRONG,
            dismissed_by=None,
            version__gte=models.F("in_use"),
            artifact__status__in=LIVE,
        )


class Feedback(PublicModel):
    """What came of using one version of a page. A reporter has one row a day for each verdict."""

    class Verdict(models.TextChoices):
        HELPED = "helped"
        WRONG = "wrong"
        # An agent set out to remember what the page already says.
        REPEATED = "repeated"

    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="feedback")
    version = models.PositiveIntegerField()
    verdict = models.CharField(max_length=10, choices=Verdict)
    note = models.TextField(blank=True)
    # Checked quotations, as a proposal has them.
    evidence = models.JSONField(default=list)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    token = models.ForeignKey(Token, models.SET_NULL, null=True, related_name="+")
    via = models.CharField(max_length=10, choices=Via)
    dismissed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    objects = FeedbackQuerySet.as_manager()
