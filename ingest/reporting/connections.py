"""How a source's pages meet the rest of their space."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from ingest.reporting.likeness import Likeness
from ingest.reporting.mentions import TitleFinder
from kb.access import Actor
from kb.contracts.definitions import kinds_outside_library
from kb.jobs.progress import Progress
from kb.markup.wikilinks import normal_name
from kb.models import Artifact, Link, Source, Status

MOST_LISTED = 200
_PAGES_AT_ONCE = 100


@dataclass(frozen=True)
class Pair:
    """A page of the source, and another."""

    id: str
    title: str
    other_id: str
    other_title: str
    how: str


@dataclass
class Pairs:
    count: int = 0
    listed: list[Pair] = field(default_factory=list)


@dataclass
class Meeting:
    duplicates: Pairs = field(default_factory=Pairs)
    connections: Pairs = field(default_factory=Pairs)


def meet_library(actor: Actor, source: Source, progress: Progress) -> Meeting:
    pages = (
        Artifact.objects.visible_to(actor)
        .without_folders()
        .filter(space=source.space)
        .exclude(kind__in=kinds_outside_library())
        .exclude(status__in=[Status.REJECTED, Status.RETIRED])
        .order_by("created_at", "pk")
    )
    library = pages.exclude(source=source).exclude(status=Status.STAGED)
    return _Comparison(pages.filter(source=source), library).run(progress)


class _Comparison:
    def __init__(self, ours: QuerySet[Artifact], theirs: QuerySet[Artifact]) -> None:
        self._ours, self._theirs = ours, theirs
        self._our_titles = dict(ours.values_list("pk", "title"))
        self._their_titles = dict(theirs.values_list("pk", "title"))
        self._titles = self._our_titles | self._their_titles
        self._meeting = Meeting()
        self._paired: set[tuple[str, str]] = set()

    def run(self, progress: Progress) -> Meeting:
        stage, total = "Comparing with the library", len(self._titles)
        likeness = Likeness()
        for done, (page_id, body) in enumerate(_bodies(self._theirs)):
            progress.report(stage, done, total)
            likeness.add(page_id, body)
        self._add_links()
        by_title = {normal_name(title): pk for pk, title in self._their_titles.items()}
        shared = {by_title.get(normal_name(title)) for title in self._our_titles.values()}
        # Where the source has a page of that name too, that is the one it means.
        finder = TitleFinder({pk: t for pk, t in self._their_titles.items() if pk not in shared})
        duplicates = self._meeting.duplicates
        for done, (page_id, body) in enumerate(_bodies(self._ours), len(self._their_titles)):
            progress.report(stage, done, total)
            if alike := likeness.add(page_id, body):
                self._add(duplicates, page_id, alike[0], f"shares {alike[1]:.0%} of its text with")
            elif namesake := by_title.get(normal_name(self._titles.get(page_id, ""))):
                self._add(duplicates, page_id, namesake, "has the same title as")
            for named in finder.pages_named_in(body):
                self._connect(page_id, named, "mentions")
        return self._meeting

    def _add_links(self) -> None:
        ours, theirs = self._ours.values("pk"), self._theirs.values("pk")
        crossing = Q(artifact__in=ours, target__in=theirs) | Q(artifact__in=theirs, target__in=ours)
        links = Link.objects.current().filter(crossing).order_by("pk")
        for page_id, target_id in links.values_list("artifact", "target"):
            if page_id in self._our_titles:
                self._connect(page_id, target_id, "links to")
            else:
                self._connect(target_id, page_id, "is linked from")

    def _connect(self, page_id: str, other_id: str, how: str) -> None:
        if (page_id, other_id) not in self._paired:
            self._paired.add((page_id, other_id))
            self._add(self._meeting.connections, page_id, other_id, how)

    def _add(self, pairs: Pairs, page_id: str, other_id: str, how: str) -> None:
        titles = self._titles
        # Someone may have added a page since the titles were read.
        if page_id in titles and other_id in titles:
            pairs.count += 1
            if len(pairs.listed) < MOST_LISTED:
                pairs.listed.append(Pair(page_id, titles[page_id], other_id, titles[other_id], how))


def _bodies(pages: QuerySet[Artifact]) -> Iterator[tuple[str, str]]:
    return pages.values_list("pk", "body").iterator(chunk_size=_PAGES_AT_ONCE)
