from django.urls import reverse

from kb.caching import while_same
from kb.markup.entity_mentions import EntityNames, NamedEntity
from kb.models import Space, Status

# In an entity page's fields: its name is an everyday word unless it is written as code.
CODE_ONLY = "code_only"

_Row = tuple[str, str, list[str], object]


def entity_names(space: Space) -> EntityNames:
    """For a caller who may see the space."""
    return while_same(space, "entity names", lambda: _rows_of(space), _names_in)


def _rows_of(space: Space) -> list[_Row]:
    pages = space.artifacts.filter(kind="entity", status=Status.ACCEPTED, trashed_at=None)
    return list(pages.order_by("pk").values_list("pk", "title", "aliases", f"fields__{CODE_ONLY}"))


def _names_in(rows: list[_Row]) -> EntityNames:
    return EntityNames(
        NamedEntity(reverse("page", args=[pk]), (title, *aliases), bool(is_code_only))
        for pk, title, aliases, is_code_only in rows
    )
