"""A revision's links and citations, resolved. Bodies are exact and titles repeat, so these rows
are what keeps a link on its page through renames and moves."""

from typing import TYPE_CHECKING, Self, TypeVar

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.urls import reverse

from kb.models.artifacts import Artifact, Revision
from kb.models.evidence import Attachment, Snapshot
from kb.models.transcripts import TranscriptStep

if TYPE_CHECKING:
    from kb.access import Actor

_Model = TypeVar("_Model", bound=models.Model, covariant=True)

# The columns that say where a link leads.
TARGET_COLUMNS = ("target_id", "target_version", "attachment_id", "snapshot_id", "step_id")


class Verdict(models.TextChoices):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNCLEAR = "unclear"
    MISSING = "missing"
    STALE = "stale"
    WITHDRAWN = "withdrawn"


class JudgedBy(models.TextChoices):
    RULES = "rules"
    MODEL = "model"
    # Someone dismissed the contradiction.
    PERSON = "person"


_PLAIN_REASONS: dict[str, str] = {
    Verdict.SUPPORTED: "The source says the same.",
    Verdict.CONTRADICTED: "The source says otherwise.",
    Verdict.UNCLEAR: "Whether the source proves the claim has not been checked.",
    Verdict.MISSING: "The quotation was not found in its source.",
    Verdict.STALE: "The source has since changed at this place.",
    Verdict.WITHDRAWN: "The quotation was redacted, or has expired.",
}


class ReferenceQuerySet(models.QuerySet[_Model]):
    def current(self) -> Self:
        """Those in the head revision of a page that is not in the trash."""
        return self.filter(artifact__head=models.F("revision"), artifact__trashed_at=None)

    def in_use(self) -> Self:
        """Those of each page's head revision, and of the approved one, which agents read."""
        revision = models.F("revision")
        return self.filter(
            models.Q(artifact__head=revision) | models.Q(artifact__approved=revision)
        )

    def visible_to(self, actor: "Actor") -> Self:
        return self.filter(actor.on_visible_page())


class Link(models.Model):
    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="+")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="links")
    # See kb.markup.wikilinks.
    key = models.TextField()
    written = models.TextField()
    # The names that would satisfy it, best first, so that a page made later can be found.
    lookups = ArrayField(models.TextField(), default=list)
    sentence = models.TextField(blank=True)
    # Empty for a plain mention.
    relation = models.CharField(max_length=20, blank=True)
    inverse = models.BooleanField(default=False)
    reason = models.TextField(blank=True)

    target = models.ForeignKey(Artifact, models.SET_NULL, null=True, related_name="+")
    target_version = models.PositiveIntegerField(null=True)
    attachment = models.ForeignKey(Attachment, models.SET_NULL, null=True, related_name="+")
    snapshot = models.ForeignKey(Snapshot, models.SET_NULL, null=True, related_name="+")
    step = models.ForeignKey(TranscriptStep, models.SET_NULL, null=True, related_name="+")

    objects = ReferenceQuerySet.as_manager()

    class Meta:
        indexes = [
            GinIndex(fields=["lookups"], name="link_lookups"),
            models.Index(
                fields=["revision"],
                condition=models.Q(relation="derived-from"),
                name="link_origins",
            ),
        ]

    @property
    def destination(self) -> Artifact | Attachment | Snapshot | TranscriptStep | None:
        """None for a red link."""
        if self.target and not self.target.trashed_at:
            return self.target
        return self.attachment or self.snapshot or self.step


class Citation(models.Model):
    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="+")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="citations")
    label = models.TextField()
    number = models.PositiveIntegerField()
    claim = models.TextField()
    quote = models.TextField(blank=True)
    key = models.TextField()
    written = models.TextField()
    verdict = models.CharField(max_length=12, choices=Verdict)
    # Both are empty until a dream has judged it. The reason quotes only the citing page.
    reason = models.TextField(blank=True, default="")
    judged_by = models.CharField(max_length=6, choices=JudgedBy, blank=True, default="")
    # Changes, to it or to its source, that no dream has audited. A count, so that one made during
    # an audit is not lost.
    unaudited = models.PositiveIntegerField(default=1)

    # The pin: one of these three, and the quotation's span in its text.
    cited_revision = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="+")
    snapshot = models.ForeignKey(Snapshot, models.SET_NULL, null=True, related_name="+")
    step = models.ForeignKey(TranscriptStep, models.SET_NULL, null=True, related_name="+")
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    # Its source was purged under a policy that keeps excerpts. It keeps its verdict.
    outlived_source = models.BooleanField(default=False)

    objects = ReferenceQuerySet.as_manager()

    class Meta:
        ordering = ["number", "id"]
        indexes = [
            models.Index(
                fields=["artifact"], condition=models.Q(unaudited__gt=0), name="citation_unaudited"
            )
        ]

    def get_absolute_url(self) -> str:
        args = [self.artifact_id, self.revision.version, self.number]
        return reverse("citation", args=args) + "#cited"

    @property
    def explanation(self) -> str:
        return (self.judge and self.reason) or _PLAIN_REASONS[self.verdict]

    @property
    def judge(self) -> str:
        """Who gave the verdict that it has now, if that took judgement."""
        is_gone = self.verdict in (Verdict.MISSING, Verdict.WITHDRAWN)
        return "" if is_gone else self.judged_by

    @property
    def is_loose(self) -> bool:
        """It waits for a source to be pinned to."""
        return not (self.is_pinned or self.outlived_source or self.verdict == Verdict.WITHDRAWN)

    @property
    def is_pinned(self) -> bool:
        return any((self.cited_revision_id, self.snapshot_id, self.step_id))

    @property
    def evidence(self) -> Revision | Snapshot | TranscriptStep | None:
        return self.cited_revision or self.snapshot or self.step
