"""Workshop questions from the searches that keep finding nothing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from dreaming import records
from dreaming.consolidating.listing import live_pages
from dreaming.consolidating.reading import Said, overlap
from dreaming.dream import Dream
from dreaming.entities.lexicon import AUXILIARIES, word_set
from dreaming.lessons.page import escaped
from kb.actions.workshop import open_item
from kb.actions.workshop_closing import close_item
from kb.content import Content
from kb.errors import InvalidInput, NotAllowed
from kb.models import Artifact, MissedSearch, Revision, Status, Via
from kb.models.artifacts import LIVE
from kb.recall.relevance import is_answered
from kb.retention.missed_searches import DAYS
from kb.search.query import Hit, search
from kb.search.terms import text_terms
from kb.workshop.drafts import Outcome
from kb.workshop.items import CLOSED, KIND

FEWEST_OCCASIONS = 3
MOST_OPEN = 10
MOST_SEARCHES_READ = 5_000
_MOST_WORDINGS = 5
_SAME_QUESTION = 0.6
# To close a question, a page must have nearly all its words, or be very near it in meaning.
_ANSWERING_COVERAGE, _ANSWERING_COSINE = 0.8, 0.6
_ASKING = word_set("how what where when why who which") | AUXILIARIES
_ASKING_TERMS = frozenset(text_terms(" ".join(_ASKING) + " way howto guide docs procedure process"))


@dataclass
class _Gap:
    first: Said
    is_asked: bool = False
    searches: list[MissedSearch] = field(default_factory=list)

    @property
    def occasions(self) -> int:
        return len({one.occasion for one in self.searches})

    @property
    def wordings(self) -> list[str]:
        """A question first, then the commonest."""
        counts = Counter(one.query for one in self.searches)
        return sorted(counts, key=lambda query: (not _is_question(query), -counts[query], query))


def ask_questions(dream: Dream) -> None:
    room = MOST_OPEN - _untouched(dream).count()
    for gap in sorted(_gaps(dream), key=lambda gap: -gap.occasions):
        if not gap.is_asked and gap.occasions < FEWEST_OCCASIONS:
            continue
        is_needed = not gap.is_asked and not any(
            is_answered(_hits(dream, query), query, dream.space.language)
            for query in gap.wordings[:_MOST_WORDINGS]
        )
        if is_needed and room <= 0:
            continue
        actor = dream.writer() if is_needed else None
        with transaction.atomic():
            if actor:
                open_item(actor=actor, space=dream.space, content=_question(gap))
                records.count("question opened,questions opened")
                room -= 1
            MissedSearch.objects.filter(pk__in=[one.pk for one in gap.searches]).delete()


def close_answered(dream: Dream) -> None:
    for item in _untouched(dream):
        if answer := next(filter(_answers, _hits(dream, item.title)), None):
            said = f"The library now has a page on this: “{answer.title}” ({answer.url})."
            actor = dream.writer()
            try:
                close_item(actor=actor, artifact_id=item.pk, outcome=Outcome(said))
            except (InvalidInput, NotAllowed):
                # A person has just taken it in hand.
                continue
            records.count("question closed,questions closed")


def _untouched(dream: Dream) -> QuerySet[Artifact]:
    """Dreaming's open questions. One that has a second version is someone else's to close."""
    items = dream.space.artifacts.filter(kind=KIND, origin=Via.DREAM, trashed_at=None)
    return items.filter(version=1, status__in=LIVE).exclude(fields__state=CLOSED)


def _gaps(dream: Dream) -> list[_Gap]:
    """Each search joins the first gap that is like it, so that rewordings cannot drift."""
    space = dream.space
    recent = MissedSearch.objects.filter(
        space=space, created_at__gte=timezone.now() - timedelta(days=DAYS)
    )
    searches = list(recent.order_by("-pk")[:MOST_SEARCHES_READ])[::-1]
    if not searches:
        return []
    questions = Revision.objects.filter(artifact__space=space, kind=KIND, fields__type="question")
    gaps: list[_Gap] = []
    by_term: dict[str, list[_Gap]] = defaultdict(list)

    def opened(text: str, *, is_asked: bool) -> _Gap:
        gaps.append(gap := _Gap(Said(text, space.language), is_asked))
        for term in _subject(gap.first):
            by_term[term].append(gap)
        return gap

    for title in set(questions.values_list("title", flat=True)):
        opened(title, is_asked=True)
    for missed in searches:
        said = Said(missed.query, space.language)
        near = (gap for term in sorted(_subject(said)) for gap in by_term[term][:100])
        alike = (gap for gap in near if _ask_the_same(said, gap.first))
        gap = max(alike, key=lambda gap: gap.is_asked, default=None)
        (gap or opened(missed.query, is_asked=False)).searches.append(missed)
    return [gap for gap in gaps if gap.searches]


def _subject(said: Said) -> frozenset[str]:
    return said.terms - _ASKING_TERMS


def _ask_the_same(one: Said, other: Said) -> bool:
    if one.numbers != other.numbers or one.places != other.places:
        return False
    ours, theirs = _subject(one), _subject(other)
    # "Rotate the Stripe key" is not "Rotate the Okta key", however many words follow.
    return overlap(ours, theirs) >= _SAME_QUESTION and (ours <= theirs or theirs <= ours)


def _hits(dream: Dream, query: str) -> list[Hit]:
    hits = search(actor=dream.reader, space=dream.space, query=query, literal=True)
    shared = set(
        live_pages(dream.space).filter(pk__in=[h.id for h in hits]).values_list("pk", flat=True)
    )
    return [hit for hit in hits if hit.id in shared]


def _answers(hit: Hit) -> bool:
    is_near = hit.coverage >= _ANSWERING_COVERAGE or (hit.similarity or 0) >= _ANSWERING_COSINE
    return is_near and hit.status == Status.ACCEPTED


def _is_question(query: str) -> bool:
    return query.endswith("?") or query.partition(" ")[0].lower() in _ASKING


def _question(gap: _Gap) -> Content:
    best, *_ = wordings = gap.wordings[:_MOST_WORDINGS]
    title = best[0].upper() + best[1:] if best.partition(" ")[0].isalpha() else best
    lines = "".join(f"- {escaped(wording)}\n" for wording in wordings)
    return Content(
        kind=KIND,
        title=title.rstrip("?") + "?" if _is_question(best) else title,
        description=f"Searches for this found nothing, on {gap.occasions} occasions.",
        body=f"What they searched for:\n\n{lines}",
        fields={
            "type": "question",
            "goal": "Write down the answer, or add these words to the page that has it.",
            "closes_when": "A search for it finds an accepted page.",
        },
    )
