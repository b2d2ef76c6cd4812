from django.db import models

from kb.models.accounts import User


class PasswordLink(models.Model):
    """A one-time link that sets an account's password."""

    user = models.ForeignKey(User, models.CASCADE, related_name="password_links")
    # The site admin who handed it out. Null where it was mailed to the account's address.
    issuer = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    secret_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class Identity(models.Model):
    """Who an account is at an OpenID Connect provider. A subject means nothing at another one."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_per_identity"),
            models.UniqueConstraint(fields=["issuer", "user"], name="one_identity_per_account"),
        ]


class CacheEntry(models.Model):
    """The table of Django's database cache, where every process counts attempts to sign in.

    As a model it is created by the migrations and seen by the registry of text holders.
    """

    cache_key = models.CharField(primary_key=True, max_length=255)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)
