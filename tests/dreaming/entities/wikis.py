"""Entity wikis built without a database."""

from dataclasses import dataclass

from dreaming.entities.corpus import Corpus, long_names
from dreaming.entities.discovery import Entity
from dreaming.entities.page import body_of
from dreaming.entities.phrases import KnownNames
from dreaming.entities.reading import read_page
from dreaming.entities.relations import relations_of
from dreaming.entities.sources import SourcePage
from dreaming.entities.wiki import Bid, entities_among, expected_size, promising, with_room
from dreaming.entities.wishes import Wishes


@dataclass
class Written:
    entity: Entity
    related: list[str]
    markdown: str

    @property
    def texts(self):
        return sorted(fact.text for fact in self.entity.outline.facts)


def source(title, body="", **more):
    return SourcePage(**{"id": title, "title": title, "size": len(body.encode()), **more}), body


def wiki_of(*sources, **wishes):
    """Entity pages by title. Takes sources, or bodies that get titles of no interest."""
    wishes = Wishes(**wishes)
    bodies = dict(
        source(f"Note {number}", one) if isinstance(one, str) else one
        for number, one in enumerate(sources, start=1)
    )
    titles = [name for page in bodies for name in (page.title, *page.aliases)]
    known = KnownNames(long_names(titles, as_typed=wishes.pinned.values()))
    readings = {page.id: read_page(page.title, body, known) for page, body in bodies.items()}
    corpus = Corpus(
        list(bodies),
        {page_id: reading.index for page_id, reading in readings.items()},
        lambda ids: {page_id: readings[page_id].passages for page_id in ids},
    )
    entities = entities_among(promising(corpus, wishes), corpus, wishes)
    bids = {e.identity: Bid(e.worth, expected_size(e), has_page=False) for e in entities}
    has_room = with_room(bids, corpus.size)
    entities = [entity for entity in entities if entity.identity in has_room]
    return {entity.title: _written(entity, entities) for entity in entities}


def _written(entity, entities):
    titles = {one.candidate: one.title for one in entities}
    relations = relations_of(entity, {key: one for one in titles for key in one.keys})
    related = [(f"[[{titles[relation.other]}]]", "", relation.fact) for relation in relations]
    markdown = body_of(entity, link_to=lambda page: f"[[{page.title}]]", related=related)
    return Written(entity, [titles[relation.other] for relation in relations], markdown)
