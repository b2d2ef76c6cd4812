"""What a space already knows, or has turned down, that a draft may be repeating."""

import re
from dataclasses import replace

from django.db.models import Q

from dreaming.lessons.likeness import Gist, are_one, is_said_by
from dreaming.lessons.meaning import Meaning
from kb.access import Actor
from kb.content import Content
from kb.contracts.definitions import steering_kinds
from kb.models import Artifact, Proposal, Revision, Space, Status, Via
from kb.models.artifacts import LIVE
from kb.search.terms import bare_words

_FEWEST_WORDS = 4
_MOST_SENTENCES = 60
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n(?=\s*(?:\n|[-*#]|\d+\.))")


class Shelf:
    def __init__(self, actor: Actor, space: Space, meaning: Meaning) -> None:
        self._meaning = meaning
        # Nobody said no to these, so another run may bring them back.
        lapsed = space.proposals.filter(
            operation=Proposal.Operation.NEW,
            state__in=[Proposal.State.EXPIRED, Proposal.State.DISPLACED],
            artifact__trashed_at__isnull=False,
        )
        pages = Artifact.objects.visible_to(actor, with_trash=True).filter(space=space)
        is_rule = Q(kind__in=steering_kinds(), status=Status.ACCEPTED, trashed_at=None)
        self._pages = pages.filter(Q(kind="lesson") | is_rule).exclude(
            pk__in=lapsed.values("artifact")
        )
        # A reviewer may have reworded a lesson, but what comes again is like its first version.
        is_first = Q(kind="lesson", version=1, via__in=[Via.DREAM, Via.AGENT])
        revisions = Revision.objects.filter(artifact__in=self._pages, is_hidden=False).filter(
            is_first | Q(pk__in=self._pages.values("head"))
        )
        self._known: list[tuple[str, Gist, str]] = []
        self._sentences: list[tuple[str, Gist]] = []
        for revision in revisions.order_by("pk").iterator():
            self.add(revision.artifact_id, revision.content)

    def add(self, page_id: str, content: Content) -> None:
        text = "" if content.kind == "lesson" else f"{content.description} {content.body}"
        self._known.append((page_id, Gist.of(content), _spaced(text)))
        # An imported rule is titled by its heading, such as "Tests". Its advice is in its text.
        if content.kind == "instruction":
            sentences = _SENTENCE_END.split(content.body)[:_MOST_SENTENCES]
            self._sentences += [(page_id, Gist.of_sentence(one)) for one in sentences]
        # A merged lesson answers for those that it took in, whose titles are its aliases.
        for alias in content.aliases if content.kind == "lesson" else ():
            self._known.append((page_id, replace(Gist.of(content), title=alias), " "))

    def twin_of(self, content: Content) -> Artifact | None:
        """One that is live, if there is one. Otherwise one that a person put an end to."""
        gist, words = Gist.of(content), _spaced(content.title)
        is_telling = len(words.split()) >= _FEWEST_WORDS
        ids = [
            page_id
            for page_id, known, text in self._known
            if (is_telling and words in text) or are_one(gist, known, self._meaning)
        ]
        ids += [page_id for page_id, sentence in self._sentences if is_said_by(gist, sentence)]
        twins = list(self._pages.filter(pk__in=ids).order_by("created_at")) if ids else []
        return min(twins, key=lambda page: not is_live(page), default=None)


def is_live(page: Artifact) -> bool:
    return page.status in LIVE and not page.trashed_at


def _spaced(text: str) -> str:
    return f" {' '.join(bare_words(text))} "
