import secrets
from datetime import datetime
from typing import TYPE_CHECKING, Self, TypeVar

from django.db import models

if TYPE_CHECKING:
    from kb.access import Actor

ID_LENGTH = 12
_ID_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"

_Model = TypeVar("_Model", bound=models.Model, covariant=True)


def new_id() -> str:
    # One draw, since each asks the kernel.
    number, base = secrets.randbelow(len(_ID_ALPHABET) ** ID_LENGTH), len(_ID_ALPHABET)
    return "".join(_ID_ALPHABET[number // base**place % base] for place in range(ID_LENGTH))


class PublicModel(models.Model):
    """Its id appears in URLs and Markdown, so it is short and says nothing about other rows."""

    id = models.CharField(
        primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False, db_collation="C"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class StampedModel(models.Model):
    """Who wrote it in the source that it was imported from, and when."""

    source_author = models.TextField(blank=True, default="")
    source_date = models.DateTimeField(null=True)
    created_at: "models.DateTimeField[datetime, datetime]"

    class Meta:
        abstract = True

    @property
    def written_at(self) -> datetime:
        return self.source_date or self.created_at


class SpaceQuerySet(models.QuerySet[_Model]):
    """For rows that belong to a space."""

    def visible_to(self, actor: "Actor") -> Self:
        return self.filter(actor.visibility("space"))


class Via(models.TextChoices):
    """What made a change, whoever it was made for."""

    PERSON = "person"
    AGENT = "agent"
    IMPORT = "import"
    DREAM = "dream"
