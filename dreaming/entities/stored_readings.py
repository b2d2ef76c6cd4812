"""Keeps a reading of each source page, and parses only the pages that have none."""

import json
from collections.abc import Collection, Mapping

from dreaming.digests import short_digest
from dreaming.dream import Dream
from dreaming.entities.corpus import Corpus
from dreaming.entities.phrases import KnownNames
from dreaming.entities.prose import words_in
from dreaming.entities.reading import Index, Passage, Use, read_page
from dreaming.entities.sources import SourcePage
from dreaming.models import PageReading
from kb.json_text import compact_json
from kb.models import Artifact

# Raise it when the rules change, so that spaces with nothing new are read again.
RULES_VERSION = 3
_BATCH = 50
# Past this many new names, looking for each costs more than reading every page.
_MOST_NAMES_SOUGHT = 100


def read_library(
    dream: Dream,
    versions: Mapping[SourcePage, int],
    names: Mapping[str, str],
    names_before: Collection[str],
) -> Corpus:
    """`names` are the long names by key; `names_before` has the digests of the last dream's."""
    readings = PageReading.objects.filter(space=dream.space)
    read = dict(readings.filter(rules_version=RULES_VERSION).values_list("artifact", "version"))
    current = {page.id for page, version in versions.items() if read.get(page.id) == version}
    new_names = [name for key, name in names.items() if short_digest(key) not in names_before]
    current -= _pages_that_may_have(new_names, current)
    readings.exclude(artifact__in=current).delete()
    unread = [page.id for page in versions if page.id not in current]
    known = KnownNames(names if unread else ())
    for page_ids in dream.progress.in_batches("Reading pages", unread, _BATCH):
        _read(dream, page_ids, known)
    rows = readings.values_list("artifact", "index")
    indexes = {page_id: Index(*json.loads(index)) for page_id, index in rows}

    def passages_of(page_ids: Collection[str]) -> dict[str, list[Passage]]:
        rows = readings.filter(artifact__in=page_ids).values_list("artifact", "passages")
        return {page_id: _passages(text) for page_id, text in rows.iterator(chunk_size=_BATCH)}

    return Corpus([page for page in versions if page.id in indexes], indexes, passages_of)


def _pages_that_may_have(names: list[str], page_ids: set[str]) -> set[str]:
    if not page_ids or len(names) > _MOST_NAMES_SOUGHT:
        return set(page_ids)
    found: set[str] = set()
    for name in names:
        # Each word may have another ending: "policy", "policies".
        stems = (word.lower[: max(3, len(word.key) - 1)] for word in words_in(name))
        pattern = r"\w{0,4}\W{0,9}".join(
            "".join(c if c.isalnum() else "." for c in s) for s in stems
        )
        pages = Artifact.objects.filter(pk__in=page_ids, body__iregex=pattern)
        found.update(pages.values_list("pk", flat=True))
    return found


def _read(dream: Dream, page_ids: Collection[str], known: KnownNames) -> None:
    pages = Artifact.objects.visible_to(dream.reader).filter(pk__in=page_ids)
    rows = []
    for page_id, version, title, body in pages.values_list("pk", "version", "title", "body"):
        reading = read_page(title, body, known)
        rows.append(
            PageReading(
                space=dream.space,
                artifact_id=page_id,
                version=version,
                rules_version=RULES_VERSION,
                index=compact_json(reading.index),
                passages=compact_json(reading.passages),
            )
        )
    PageReading.objects.bulk_create(rows)


def _passages(text: str) -> list[Passage]:
    return [Passage._make([*row[:-1], [*map(Use._make, row[-1])]]) for row in json.loads(text)]
