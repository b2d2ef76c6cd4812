from typing import TYPE_CHECKING, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from kb.models.base import PublicModel, SpaceQuerySet

if TYPE_CHECKING:
    from kb.access import Actor


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    READER = 10
    CONTRIBUTOR = 20
    EDITOR = 30
    MAINTAINER = 40


class UserManager(BaseUserManager["User"]):
    def people(self) -> models.QuerySet["User"]:
        return self.filter(is_operator=False)


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=150)
    is_active = models.BooleanField(default=True)
    # A site admin, who is also a maintainer of every space.
    is_admin = models.BooleanField(default=False)
    # The account that commands act as. Nobody can sign in to it.
    is_operator = models.BooleanField(default=False)
    # False for an address that someone merely typed in, which may belong to another person.
    is_email_confirmed = models.BooleanField(default=False)
    # Raising it ends every session of the account.
    session_epoch = models.PositiveIntegerField(default=0)
    date_joined = models.DateTimeField(auto_now_add=True)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects = UserManager()

    def __str__(self) -> str:
        return self.name

    def get_session_auth_hash(self) -> str:
        state = f"{self.session_epoch}:{self.password}"
        return salted_hmac("kb.User.session", state, algorithm="sha256").hexdigest()


class SetupLink(models.Model):
    """A one-time link that creates the first admin."""

    secret_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class VisibleSpaces(models.QuerySet["Space"]):
    def visible_to(self, actor: "Actor") -> Self:
        return self.filter(actor.visibility("pk"))


class Space(models.Model):
    slug = models.SlugField(max_length=60, unique=True, allow_unicode=True)
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    # Nobody may approve their own change to what steers agents.
    needs_second_person = models.BooleanField(default=False)
    # Off, none of its text and no question about it goes to a model's endpoint.
    allows_outside_models = models.BooleanField(default=True)
    # On, a transcript and what is drawn from it are for its owner and the maintainers alone.
    has_private_transcripts = models.BooleanField(default=False, db_default=False)
    # How its words are stemmed; see kb.search.languages.
    language = models.CharField(max_length=20, default="english")
    # What matters to the space, in its maintainers' words.
    dreaming_brief = models.TextField(blank=True)
    # The low-risk kinds of a dream's proposal that need no review; see kb.review.low_risk.
    accepts_automatically = ArrayField(models.CharField(max_length=20), default=list, db_default=[])
    is_sample = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    # Moved by every write to anything in the space; see kb.caching.
    changed_at = models.DateTimeField(auto_now=True)
    # The same, except by edits that leave every page its names, status and place.
    reshaped_at = models.DateTimeField(auto_now=True)

    objects = VisibleSpaces.as_manager()

    class Meta:
        ordering = ["name"]

    def get_absolute_url(self) -> str:
        return reverse("space", args=[self.slug])

    @property
    def forbids_outside_models(self) -> bool:
        return not self.allows_outside_models


class Membership(models.Model):
    space = models.ForeignKey(Space, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "space"], name="one_membership")]


class TokenQuerySet(SpaceQuerySet["Token"]):
    def live(self) -> Self:
        unexpired = models.Q(expires_at=None) | models.Q(expires_at__gt=timezone.now())
        return self.filter(unexpired, revoked_at=None)


class Token(PublicModel):
    """Acts for its owner in one space, at or below the owner's role there."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    space = models.ForeignKey(Space, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    role = models.PositiveSmallIntegerField(choices=Role)
    is_agent = models.BooleanField(default=False)
    secret_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    objects = TokenQuerySet.as_manager()

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
