"""The pages that bear on a question, as the actor may read them, each with its labels."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Exists, OuterRef

from kb.access import Actor
from kb.contracts.definitions import steering_kinds
from kb.errors import InvalidInput
from kb.models import Artifact, Revision, Snapshot, Space, Status, Via
from kb.recall.items import Excerpt, Item
from kb.recall.relevance import relevant
from kb.scrubbing.scrubber import Scrubber
from kb.scrubbing.site import site_scrubber
from kb.search.passages import split_passages
from kb.search.query import LONGEST_QUERY, Hit, search
from kb.search.reading import FoundPassage
from kb.search.terms import query_terms, text_terms
from kb.texts import clipped_line

MOST_PAGES = 12
MOST_PASSAGES = 3
LONGEST_TITLE = 120
_LONGEST_DESCRIPTION = 250


def clean_question(question: str) -> str:
    if len(question) > LONGEST_QUERY:
        raise InvalidInput(
            f"The question has {len(question):,} characters; the limit is {LONGEST_QUERY:,}."
        )
    if not (words := "".join(c if c.isprintable() else " " for c in question).split()):
        raise InvalidInput("The question is empty.")
    return " ".join(words)


def find_hits(actor: Actor, space: Space, question: str, *, with_files: bool = False) -> list[Hit]:
    hits = search(
        actor=actor,
        space=space,
        query=question,
        limit=MOST_PAGES * (3 if with_files else 1),
        with_evidence=with_files,
        # A question's quotation marks, dashes and colons are not search syntax.
        literal=True,
    )
    return [
        _from_its_opening(hit, actor) if _is_only_named(hit, question, space.language) else hit
        for hit in relevant(_without_originals(hits)[:MOST_PAGES], question, space.language)
    ]


def _without_originals(hits: list[Hit]) -> list[Hit]:
    """A page speaks for the file that it was made from, which knows nothing of its review."""
    same_file = {"snapshot__source": OuterRef("source"), "snapshot__path": OuterRef("path")}
    files = Snapshot.objects.filter(pk__in=[hit.id for hit in hits if hit.is_evidence])
    converted = files.filter(Exists(Revision.objects.filter(**same_file)))
    originals = set(converted.values_list("pk", flat=True))
    return [hit for hit in hits if hit.id not in originals]


def _is_only_named(hit: Hit, question: str, language: str) -> bool:
    return set(query_terms(question, language)) <= set(text_terms(hit.title, language))


def _from_its_opening(hit: Hit, actor: Actor) -> Hit:
    """For "What is X?", since the passage that repeats X most is often a list of links."""
    body = hit.artifact.revision_for(actor).body if hit.artifact else ""
    first = next((passage for passage in split_passages(body) if passage.text), None)
    if first is None:
        return hit
    opening = FoundPassage(first.heading, first.text)
    return replace(hit, passages=[opening, *(p for p in hit.passages if p.text != first.text)])


def item_for(hit: Hit, actor: Actor) -> Item:
    """Scrubbed, since a person may have typed a secret, and a pack is bound for a prompt."""
    found = hit.artifact or hit.snapshot
    assert found is not None
    scrubber = site_scrubber()
    return Item(
        id=found.pk,
        title=clean_line(hit.title, LONGEST_TITLE, scrubber),
        kind=hit.kind,
        labels=tuple(_labels(hit, hit.artifact, actor)) if hit.artifact else ("unreviewed",),
        url=hit.url,
        date=f"{hit.date:%Y-%m-%d}" if hit.date else "",
        description=clean_line(hit.description, _LONGEST_DESCRIPTION, scrubber),
        passages=tuple(
            Excerpt(
                clean_line(passage.heading, LONGEST_TITLE, scrubber),
                scrubber.scrub(passage.text).text,
            )
            for passage in hit.passages[:MOST_PASSAGES]
            if passage.text
        ),
    )


def clean_line(text: str, longest: int, scrubber: Scrubber | None = None) -> str:
    return clipped_line((scrubber or site_scrubber()).scrub(text).text, longest)


def _labels(hit: Hit, page: Artifact, actor: Actor) -> Iterator[str]:
    if page.status == Status.SUPERSEDED and hit.successor:
        yield f"superseded by {hit.successor.get_absolute_url()}"
    elif page.status != Status.ACCEPTED:
        yield page.status
    elif hit.kind in steering_kinds() and page.approved_id is None:
        yield "unapproved"
    elif page.has_unapproved_edit and not actor.is_agent:
        yield "unapproved edit"
    if hit.flag:
        yield hit.flag.label
    if rival := hit.subjects.rivals.get(page.pk):
        yield f"conflicts with /p/{rival}"
    if page.origin == Via.DREAM:
        yield "generated"
    if hit.kind == "workshop":
        yield "unfinished"
