"""Compares each new or changed page with its neighbours, and notes what is untidy."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from dreaming import records
from dreaming.attention import most_urgent_first
from dreaming.consolidating import chores
from dreaming.consolidating.conflicts import raise_conflicts
from dreaming.consolidating.differences import unshared
from dreaming.consolidating.disagreeing import (
    are_of_a_series,
    disagreements,
    have_one_subject,
    statements_of,
)
from dreaming.consolidating.duplicates import SHORT, likeness
from dreaming.consolidating.listing import live_pages, orphans
from dreaming.consolidating.mentions import Titles
from dreaming.consolidating.neighbours import Neighbours
from dreaming.consolidating.reader import Reader, passing_over
from dreaming.consolidating.reading import Reading, Said, overlap
from dreaming.consolidating.sketches import sketch_of, unsketched
from dreaming.dream import Dream
from dreaming.models import Chore, Sketch
from kb.models import Artifact, SearchEntry, Space, Via
from kb.review import scores

PAGES_PER_DREAM = 2_000
_BATCH = 25
# These rest on the text of both their pages.
_MUTUAL = (Chore.Kind.MERGE, Chore.Kind.SUPERSEDE)
_RELATED_WORDS, _RELATED_MEANING = 0.3, 0.7


def compare_pages(dream: Dream, model: int) -> bool:
    """Says whether it got through them all."""
    space, reader = dream.space, Reader(dream.space)
    Sketch.objects.filter(space=space).exclude(artifact__in=live_pages(space)).delete()
    unread = _due(dream, unsketched(space))
    for page_ids in dream.progress.in_batches("Reading pages to consolidate", unread, _BATCH):
        _sketch(reader, page_ids)
    if due := _due(dream, _uncompared(space, model)):
        comparison = _Comparison(dream, reader, model)
        embedded = set(_embedded(space, model).values_list("artifact", flat=True))
        stage = "Looking for duplicates and conflicts"
        for page_ids in dream.progress.in_batches(stage, due, _BATCH):
            reader.fetch(page_ids)
            for page_id in page_ids:
                with passing_over(page_id):
                    comparison.compare(page_id)
            with_vectors = embedded.intersection(page_ids)
            Sketch.objects.filter(artifact__in=with_vectors).update(compared_with=model)
            Sketch.objects.filter(artifact__in={*page_ids} - with_vectors).update(compared_with=0)
        records.count("page compared with its likes,pages compared with their likes", len(due))
    left = unsketched(space).count() + _uncompared(space, model).count()
    records.leave("page to compare,pages to compare", left)
    return not left


def _due(dream: Dream, pages: QuerySet[Artifact]) -> list[str]:
    ids = most_urgent_first(pages).values_list("pk", flat=True)
    return list(ids if dream.is_thorough else ids[:PAGES_PER_DREAM])


def _embedded(space: Space, model: int) -> QuerySet[SearchEntry]:
    entries = SearchEntry.objects.filter(space=space, embedded_by=model, for_agents=True)
    return entries if model else entries.none()


def _uncompared(space: Space, model: int) -> QuerySet[Artifact]:
    """Vectors arrive after a page does, and it is then compared again."""
    is_due = Q(sketch__compared_with=None)
    if model:
        has_vector = Exists(_embedded(space, model).filter(artifact=OuterRef("pk")))
        is_due |= ~Q(sketch__compared_with=model) & Q(has_vector)
    return live_pages(space).filter(is_due, sketch__isnull=False)


def _sketch(reader: Reader, page_ids: Sequence[str]) -> None:
    sketches = []
    for page, reading in reader.fetch(page_ids):
        version = (page.approved or page).version
        sketches.append(Sketch(space_id=page.space_id, artifact=page, version=version, keys=b""))
        with passing_over(page.pk):
            sketches[-1].keys = sketch_of(reading)
    is_outdated = Q(page__in=page_ids) | Q(other__in=page_ids, kind__in=_MUTUAL)
    chores.forget(Chore.objects.filter(is_outdated))
    # If one was purged meanwhile, the others wait for the next dream.
    with suppress(IntegrityError), transaction.atomic():
        Sketch.objects.bulk_create(
            sketches,
            update_conflicts=True,
            unique_fields=["artifact"],
            update_fields=["version", "keys", "compared_with"],
        )


class _Comparison:
    def __init__(self, dream: Dream, reader: Reader, model: int) -> None:
        self._dream, self._read = dream, reader.read
        self._neighbours = Neighbours(dream.space, model)
        self._titles = Titles(live_pages(dream.space).values_list("pk", "title"))
        self._orphans = set(orphans(dream.space).values_list("pk", flat=True))
        self._judged: set[frozenset[str]] = set()

    def compare(self, page_id: str) -> None:
        page, ours = self._read(page_id)
        others = self._neighbours.of(page_id, is_short=len(ours.said) <= SHORT)
        found = {other: disagreements(ours, self._read(other)[1]) for other in others}
        blanks = self._blanks(ours, found)
        for other_id in others:
            if (pair := frozenset((page_id, other_id))) in self._judged:
                continue
            self._judged.add(pair)
            other, theirs = self._read(other_id)
            if found[other_id]:
                disputed = [one for one in found[other_id] if one[0] not in blanks]
                raise_conflicts(self._dream, page, other, disputed)
            else:
                self._weigh(page, ours, other, theirs)
        if page.kind == "note" and self._orphans:
            for named_id, _, _ in self._titles.named_in(ours):
                if named_id != page_id and not self._orphans.isdisjoint((page_id, named_id)):
                    chores.note(Chore.Kind.CONNECT, page, named_id, scores.LINK.at(0.5))

    def _blanks(self, ours: Reading, found: dict[str, list[tuple[Said, Said]]]) -> set[Said]:
        """Statements that pages on other subjects each fill in their own way."""
        answers: dict[Said, set[frozenset[str]]] = defaultdict(set)
        for other_id, pairs in found.items():
            if pairs and not have_one_subject(ours, self._read(other_id)[1]):
                for one, other in pairs:
                    answers[one].add(other.terms)
        return {one for one, others in answers.items() if len(others) > 1}

    def _weigh(self, page: Artifact, ours: Reading, other: Artifact, theirs: Reading) -> None:
        cosine = self._neighbours.cosine(page.pk, other.pk)
        if alike := likeness(ours, theirs, cosine):
            first, second = sorted((page, other), key=lambda one: one.pk)
            chores.note(Chore.Kind.MERGE, first, second.pk, scores.MERGE.at(alike))
        elif related := _relatedness(ours, theirs, cosine):
            for one, partner in ((page, other), (other, page)):
                # Among imported pages, likeness mostly finds the others of a series.
                if one.pk in self._orphans and one.origin != Via.IMPORT:
                    chores.note(Chore.Kind.CONNECT, one, partner.pk, scores.LINK.at(related / 2))


def _relatedness(ours: Reading, theirs: Reading, cosine: float) -> float:
    """Two of a series have their words in common too, and nothing to say to each other."""
    one, other = ours.title, theirs.title
    if len(one.frame & other.frame) < 2:
        return 0
    has_its_own_text = len(unshared(ours, theirs)) == len(ours.said)
    if not (has_its_own_text and statements_of(ours) and statements_of(theirs)):
        return 0
    words = overlap(ours.terms, theirs.terms)
    is_related = words >= _RELATED_WORDS or cosine >= _RELATED_MEANING
    return max(words, cosine) if is_related and not are_of_a_series(ours, theirs) else 0
