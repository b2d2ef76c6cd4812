from typing import TYPE_CHECKING, Any, Self

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from kb.content import Content
from kb.errors import InvalidInput, NotAllowed
from kb.models.accounts import Role, Space, Token, User
from kb.models.base import PublicModel, StampedModel, Via
from kb.models.evidence import Snapshot, Source

if TYPE_CHECKING:
    from kb.access import Actor


class Status(models.TextChoices):
    CANDIDATE = "candidate"
    ACCEPTED = "accepted"
    SUPERSEDED = "superseded"
    REJECTED = "rejected"
    RETIRED = "retired"
    # Imported into a workshop item, and not yet in the library.
    STAGED = "staged"


LIVE = (Status.ACCEPTED, Status.CANDIDATE)
OUT_OF_FORCE = (Status.SUPERSEDED, Status.RETIRED, Status.REJECTED)
# Those whose contract `steers`. An index is made of them, so a change takes a migration.
STEERING_KINDS = ["decision", "instruction", "cue", "lesson"]
# The few pages that may wait for review. Every page view counts them, through a partial index.
UNSETTLED = models.Q(
    models.Q(status="candidate")
    | models.Q(status="accepted", approved__lt=models.F("head"))
    | models.Q(status="accepted", approved=None, kind__in=STEERING_KINDS),
    trashed_at=None,
)


class ContentModel(models.Model):
    """What a revision covers. An artifact repeats its head's, so that lists need no join."""

    kind = models.CharField(max_length=40)
    title = models.TextField()
    description = models.TextField(blank=True)
    body = models.TextField(blank=True)
    fields = models.JSONField(default=dict)
    tags = ArrayField(models.TextField(), default=list)
    aliases = ArrayField(models.TextField(), default=list)
    version = models.PositiveIntegerField()

    class Meta:
        abstract = True

    @property
    def content(self) -> Content:
        return Content(
            kind=self.kind,
            title=self.title,
            description=self.description,
            body=self.body,
            fields=self.fields,
            tags=self.tags,
            aliases=self.aliases,
        )

    @property
    def is_folder(self) -> bool:
        """An index that stands for a folder of an import, and only holds other pages."""
        return self.kind == "index" and self.fields.get("folder") is True

    @property
    def is_report(self) -> bool:
        """What an import wrote about itself. It names many pages, and is about none of them."""
        return self.kind == "review" and self.fields.get("import_report") is True


class ArtifactQuerySet(models.QuerySet["Artifact"]):
    def visible_to(self, actor: "Actor", *, with_trash: bool = False) -> Self:
        visible = self.filter(actor.visibility("space"), actor.sparing_private("pk", "artifact"))
        return visible if with_trash else visible.filter(trashed_at=None)

    def without_folders(self) -> Self:
        """Import reports are left out too: neither counts as a page."""
        return self.exclude(kind="index", fields__contains={"folder": True}).without_reports()

    def without_reports(self) -> Self:
        return self.exclude(kind="review", fields__contains={"import_report": True})


class Artifact(PublicModel, ContentModel):
    space = models.ForeignKey(Space, models.CASCADE, related_name="artifacts")
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="children")
    position = models.IntegerField(default=0)
    status = models.CharField(max_length=12, choices=Status)
    # Null only inside the transaction that creates the artifact.
    head = models.ForeignKey("Revision", models.SET_NULL, null=True, related_name="+")
    approved = models.ForeignKey("Revision", models.SET_NULL, null=True, related_name="+")
    verified_version = models.PositiveIntegerField(null=True)
    verified_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    verified_at = models.DateTimeField(null=True)
    origin = models.CharField(max_length=10, choices=Via)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # An imported page's relative links are read from its path in its source.
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="artifacts")
    path = models.TextField(blank=True)
    # Its source no longer has it, and nobody has said yet that it should stay.
    left_source = models.BooleanField(default=False)
    # What links can call it; see kb.linking.names.
    names = ArrayField(models.TextField(), default=list)
    updated_at = models.DateTimeField()
    trashed_at = models.DateTimeField(null=True)

    objects = ArtifactQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["space", "parent", "position"], name="artifact_tree"),
            models.Index(fields=["space", "kind", "status"], name="artifact_kind"),
            models.Index(fields=["space"], condition=UNSETTLED, name="artifact_unsettled"),
            models.Index(fields=["space", "-updated_at"], name="artifact_recent"),
            models.Index("space", Lower("title"), "id", name="artifact_by_title"),
            GinIndex(fields=["names"], name="artifact_names", fastupdate=False),
            GinIndex(fields=["tags"], name="artifact_tags"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.pk])

    @property
    def head_revision(self) -> "Revision":
        assert self.head is not None
        return self.head

    @property
    def has_unapproved_edit(self) -> bool:
        return self.approved_id not in (None, self.head_id)

    def revision_for(self, actor: "Actor") -> "Revision":
        """An agent reads the approved revision where there is one; people read the head."""
        return (self.approved if actor.is_agent else None) or self.head_revision


class Revision(ContentModel, StampedModel):
    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="revisions")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    token = models.ForeignKey(Token, models.SET_NULL, null=True, related_name="+")
    via = models.CharField(max_length=10, choices=Via)
    summary = models.TextField(blank=True)
    # The file that an import converted.
    snapshot = models.ForeignKey(Snapshot, models.SET_NULL, null=True, related_name="revisions")
    # From the source's own history. It was never the head here, so has no link rows.
    is_from_history = models.BooleanField(default=False)
    # Only maintainers can read it. Unlike a redaction, that can be undone.
    is_hidden = models.BooleanField(default=False, db_default=False)
    changeset = models.ForeignKey("ChangeSet", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["artifact", "version"], name="one_revision_per_version")
        ]
        indexes = [
            models.Index(
                fields=["id", "snapshot"],
                condition=models.Q(is_hidden=True),
                name="revision_hidden",
            ),
            models.Index(
                fields=["id"], condition=models.Q(kind__in=["cue", "lesson"]), name="revision_cues"
            ),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise NotAllowed("A revision never changes; write a new one.")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("revision", args=[self.artifact_id, self.version])

    def is_hidden_from(self, actor: "Actor") -> bool:
        return self.is_hidden and not actor.has_role(self.artifact.space_id, Role.MAINTAINER)

    def require_readable(self, actor: "Actor") -> Self:
        if self.is_hidden_from(actor):
            raise NotAllowed(f"A maintainer has hidden version {self.version}.")
        return self

    def require_not_hidden(self) -> Self:
        """Before it is restored, approved or built on, which would show its text again."""
        if self.is_hidden:
            raise InvalidInput(f"Version {self.version} is hidden. A maintainer can show it again.")
        return self


class SpaceContract(models.Model):
    """A space's additions to a built-in contract, or a kind of its own."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="contracts")
    kind = models.CharField(max_length=40)
    definition = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space", "kind"], name="one_contract")]
