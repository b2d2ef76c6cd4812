from typing import Self

from django.db import models
from django.utils import timezone

from kb.models.accounts import Membership, Role, Space, User
from kb.models.base import PublicModel, SpaceQuerySet


class InvitationQuerySet(SpaceQuerySet["Invitation"]):
    def usable(self) -> Self:
        """An invitation is only as good as its issuer's present right to invite."""
        as_maintainer = Membership.objects.filter(
            user=models.OuterRef("issuer"), space=models.OuterRef("space"), role=Role.MAINTAINER
        )
        return self.filter(
            models.Q(issuer__is_admin=True) | models.Exists(as_maintainer),
            issuer__is_active=True,
            revoked_at=None,
            expires_at__gt=timezone.now(),
            uses__lt=models.F("most_uses"),
        )


class Invitation(PublicModel):
    """A link that makes whoever opens it a member."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="invitations")
    issuer = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    # Whom it is for, so that maintainers can tell their links apart.
    note = models.CharField(max_length=100, blank=True)
    secret_hash = models.CharField(max_length=64, unique=True)
    most_uses = models.PositiveSmallIntegerField(default=1)
    uses = models.PositiveSmallIntegerField(default=0)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)

    objects = InvitationQuerySet.as_manager()
