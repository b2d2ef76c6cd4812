"""Which entities a space has room for. No database, no clock and no language model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dreaming.entities.catalogue import Candidate, find_candidates
from dreaming.entities.corpus import Corpus
from dreaming.entities.discovery import Entity, entity_of
from dreaming.entities.facts import Concordance
from dreaming.entities.merit import is_promising
from dreaming.entities.page import body_of
from dreaming.entities.relations import MAX_RELATED
from dreaming.entities.wishes import Wishes

# New pages are added up to the first share of the sources' bytes, and old ones dropped past the
# second. The gap keeps an edit from pushing some unrelated page in or out.
SHARE_TO_FILL = 0.13
SHARE_AT_MOST = 0.145
# A small wiki may exceed its share, or it would get no entity pages at all.
LEAST_SOURCE_BYTES = 250_000
MOST_PAGES = 400
_BYTES_FOR_A_SENTENCE = 380


class Bid(NamedTuple):
    """An entity's claim to room in the wiki."""

    worth: float
    size: int
    has_page: bool


def promising(corpus: Corpus, wishes: Wishes) -> list[Candidate]:
    candidates = find_candidates(corpus, wishes)
    return [one for one in candidates if is_promising(one, corpus.source_count)]


def entities_among(candidates: Sequence[Candidate], corpus: Corpus, wishes: Wishes) -> list[Entity]:
    page_ids = {page.id for candidate in candidates for page in candidate.signs}
    concordance = Concordance(corpus.passages_of(page_ids))
    found = (entity_of(one, concordance, wishes.brief, corpus.source_count) for one in candidates)
    return [entity for entity in found if entity]


def expected_size(entity: Entity, *, more_sentences: int = 0) -> int:
    """Before it is known which of its relations have pages."""
    body = body_of(entity, link_to=lambda page: f"[[{page.title}]]")
    related = min(MAX_RELATED, max(0, len(entity.facts) - len(entity.outline.facts)))
    return len(body.encode()) + _BYTES_FOR_A_SENTENCE * (related + more_sentences)


def with_room(bids: Mapping[str, Bid], source_bytes: int) -> set[str]:
    """The bids that are met, the worthiest first."""
    whole = max(LEAST_SOURCE_BYTES, source_bytes)
    met: set[str] = set()
    used = 0
    for identity, bid in sorted(bids.items(), key=lambda item: (-item[1].worth, item[0])):
        share, most = (SHARE_AT_MOST, 1.1) if bid.has_page else (SHARE_TO_FILL, 1)
        if used + bid.size <= share * whole and len(met) < most * MOST_PAGES:
            met.add(identity)
        # A page that does not fit still counts, or a lesser one would get in by being short.
        used += bid.size
    return met
