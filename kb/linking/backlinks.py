from dataclasses import dataclass

from django.db.models import F
from django.db.models.functions import Coalesce

from kb.access import Actor
from kb.markup.relations import Relation
from kb.models import Artifact, Link, Status

MOST_BACKLINKS = 200


@dataclass(frozen=True)
class Backlink:
    id: str
    title: str
    kind: str
    sentence: str
    # How the linked page stands to this one, such as "superseded by"; empty for a mention.
    relation: str


def backlinks_of(actor: Actor, artifact: Artifact) -> list[Backlink]:
    """One for each page that links here, in the revision that the actor reads. Typed ones first."""
    head = F("artifact__head")
    read = Coalesce("artifact__approved", head) if actor.is_agent else head
    links = (
        Link.objects.visible_to(actor)
        .filter(target=artifact, revision=read)
        .exclude(artifact=artifact)
        .exclude(artifact__status__in=[Status.REJECTED, Status.RETIRED, Status.STAGED])
        .order_by("-relation", "revision__title", "pk")
    )
    columns = (
        "artifact_id",
        "revision__title",
        "revision__kind",
        "sentence",
        "relation",
        "inverse",
    )
    backlinks: dict[str, Backlink] = {}
    for page_id, title, kind, sentence, name, inverse in links.values_list(*columns)[
        :MOST_BACKLINKS
    ]:
        relation = Relation(name, inverse=not inverse).label if name else ""
        backlinks.setdefault(page_id, Backlink(page_id, title, kind, sentence, relation))
    return list(backlinks.values())
