from django.urls import reverse

from kb.caching import until_changed
from kb.markup.entity_mentions import EntityNames, NamedEntity
from kb.models import Space, Status

# In an entity page's fields: its name is an everyday word unless it is written as code.
CODE_ONLY = "code_only"


def entity_names(space: Space) -> EntityNames:
    """For a caller who may see the space."""

    def gather() -> EntityNames:
        pages = space.artifacts.filter(kind="entity", status=Status.ACCEPTED, trashed_at=None)
        rows = pages.values_list("pk", "title", "aliases", "fields")
        return EntityNames(
            NamedEntity(reverse("page", args=[pk]), (title, *aliases), bool(fields.get(CODE_ONLY)))
            for pk, title, aliases, fields in rows
        )

    return until_changed(space, "entity names", gather)
