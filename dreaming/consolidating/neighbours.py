"""The few pages that are worth comparing with a page: by words, by statements and by meaning."""

from collections import Counter
from functools import cached_property

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from dreaming.consolidating.reading import overlap
from dreaming.consolidating.sketches import BANDS, rows_of
from dreaming.models import Sketch
from kb.models import Space
from kb.search.reading import page_terms

MOST_BY_WORDS, MOST_BY_STATEMENTS, MOST_BY_MEANING = 8, 8, 4
_LEAST_COSINE = 0.65
# Of the words of two long pages. Copies share about a half, and related pages 0.3.
_LEAST_SHARED = 0.25
_MOST_IN_A_BAND = 100
# A statement that more pages make, each with its own values, is a line of a template.
_MOST_WITH_A_STATEMENT = 12
# Each page's opening passage, which is embedded with its title.
_OPENINGS = """
    SELECT entry.artifact_id, halfvec_send(vector.embedding) FROM kb_searchentry entry
    JOIN kb_passage passage ON passage.entry_id = entry.id AND passage.position = 0
    JOIN kb_vector vector ON vector.digest = passage.digest AND vector.model = entry.embedded_by
        AND vector.space_id = entry.space_id AND NOT vector.is_evidence
    WHERE entry.space_id = %s AND entry.embedded_by = %s AND entry.for_agents
"""


class Neighbours:
    def __init__(self, space: Space, model: int) -> None:
        """`model` is the embedding model's key, or 0."""
        self._space, self._model = space, model
        sketches = Sketch.objects.filter(space=space).order_by("pk").values_list("artifact", "keys")
        self._rows = {page_id: rows_of(keys) for page_id, keys in sketches}
        self._ids = list(self._rows)
        every = np.concatenate([rows_of(b""), *self._rows.values()])
        owners = np.repeat(np.arange(len(self._ids)), [len(rows) for rows in self._rows.values()])
        order = np.argsort(every[:, 0], kind="stable")
        self._keys, self._values, self._owners = every[order, 0], every[order, 1], owners[order]

    def of(self, page_id: str, *, is_short: bool) -> list[str]:
        by_words: Counter[str] = Counter()
        by_statements: Counter[str] = Counter()
        rows = self._rows[page_id]
        starts = np.searchsorted(self._keys, rows[:, 0], "left")
        ends = np.searchsorted(self._keys, rows[:, 0], "right")
        for row in np.flatnonzero(ends - starts > 1):
            start, end = starts[row], ends[row]
            if row < BANDS:
                owners = self._owners[start:end][:_MOST_IN_A_BAND]
                by_words.update(self._ids[owner] for owner in owners)
            elif end - start <= _MOST_WITH_A_STATEMENT:
                owners = self._owners[start:end][self._values[start:end] != rows[row, 1]]
                by_statements.update(self._ids[owner] for owner in owners)
        del by_words[page_id], by_statements[page_id]
        alike = by_words.most_common(MOST_BY_WORDS)
        found = [
            *(dict(alike) if is_short else self._beyond_chance(page_id, alike)),
            *(one for one, _ in by_statements.most_common(MOST_BY_STATEMENTS)),
            *(self._nearest(page_id) if is_short else ()),
        ]
        return list(dict.fromkeys(found))

    def cosine(self, page_id: str, other_id: str) -> float:
        """0 where either has no vector."""
        slots, vectors = self._meanings
        if page_id not in slots or other_id not in slots:
            return 0
        return float(vectors[slots[page_id]] @ vectors[slots[other_id]])

    def _beyond_chance(self, page_id: str, alike: list[tuple[str, int]]) -> list[str]:
        """Long pages share bands by their common words, and the more often the larger the space.

        The search index tells how many words they really share, at a tenth of the cost of reading.
        """
        if not (others := [other for other, bands in alike if bands > 1]):
            return []
        terms = page_terms([page_id, *others])
        ours = terms.get(page_id)
        return [
            other
            for other in others
            if ours is None or other not in terms or overlap(ours, terms[other]) >= _LEAST_SHARED
        ]

    def _nearest(self, page_id: str) -> list[str]:
        slots, vectors = self._meanings
        if page_id not in slots:
            return []
        cosines = vectors @ vectors[slots[page_id]]
        cosines[slots[page_id]] = 0
        near = np.flatnonzero(cosines >= _LEAST_COSINE)
        return [self._embedded[slot] for slot in near[np.argsort(-cosines[near])][:MOST_BY_MEANING]]

    @cached_property
    def _embedded(self) -> list[str]:
        return list(self._meanings[0])

    @cached_property
    def _meanings(self) -> tuple[dict[str, int], NDArray[np.float32]]:
        found = {}
        if self._model:
            with connection.cursor() as cursor:
                cursor.execute(_OPENINGS, [self._space.pk, self._model])
                # Four bytes of header come first.
                found = {
                    page_id: np.frombuffer(packed, ">f2", offset=4)
                    for page_id, packed in cursor
                    if page_id in self._rows
                }
        slots = {page_id: slot for slot, page_id in enumerate(found)}
        return slots, np.array(list(found.values()), np.float32)
