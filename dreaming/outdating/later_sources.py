"""A thread or a document, newer than a claim, that gives another value for the same thing.

One page against another is a conflict, which consolidating finds, and a claim against the source
that it cites is the audit's.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from django.db.models import Q
from django.db.models.functions import Coalesce

from dreaming.agreement.comparing import compare
from dreaming.agreement.finding import Agreement, Comparison
from dreaming.agreement.statements import sentences_in
from dreaming.outdating.findings import Edit, Examined, Finding
from dreaming.outdating.stance import HISTORY
from dreaming.outdating.statements import Statement
from kb.actions.contradictions import Against
from kb.markup.sentences import FOOTNOTE_MARKER
from kb.models import Contradiction, Snapshot, Space
from kb.search.terms import text_terms

MOST_SOURCES = 5_000
_FEWEST_TERMS = 3
_MOST_COMPARED = 5
# A word in more sentences than this tells none of them from the others.
_COMMONEST = 500
_VALUES = ("number", "version", "date")
_DIGIT = re.compile(r"\d")
# A question, a wish, a plan or a quotation states no value.
_NOT_STATED = re.compile(
    r"(?i)\?|^\W*>|\b(?:if|would|could|might|maybe|perhaps|propos\w+|suggest\w*|let's|will|want|e\.g)\b"
)


@dataclass(frozen=True)
class _Said:
    source_id: str
    at: datetime
    import_id: str | None
    sentence: str


class LaterSources:
    def __init__(self, space: Space) -> None:
        is_prose = ~Q(title="") | Q(path__iregex=r"\.(txt|md)$")
        sources = Snapshot.objects.filter(is_prose, space=space, is_current=True, is_evidence=True)
        self._sources = sources.annotate(at=Coalesce("source_date", "created_at")).order_by("-at")

    def check(self, examined: Examined, clues: set[int]) -> Iterator[Finding]:
        # A decision and a lesson tell what was so at the time.
        if self._newest is None or examined.content.kind not in ("note", "instruction", "cue"):
            return
        if examined.revision.version == 1 and examined.revision.written_at >= self._newest:
            return
        found: dict[str, Finding] = {}
        for statement in examined.statements:
            text = statement.text
            is_fact = _DIGIT.search(text) and not (HISTORY.search(text) or _NOT_STATED.search(text))
            if is_fact and not statement.is_code and (one := self._overtaken(examined, statement)):
                # The title or description often repeats the text, and one passage corrects both.
                if first := found.get(one.against[0].quote):
                    statements, edits = [*first.statements, statement], [*first.edits, *one.edits]
                    one = replace(first, statements=statements, edits=edits)
                found[one.against[0].quote] = one
        yield from found.values()

    def _overtaken(self, examined: Examined, statement: Statement) -> Finding | None:
        claim = FOOTNOTE_MARKER.sub("", statement.text)
        if not (alike := self._about(claim)):
            return None
        first = examined.first_to_say(statement.text)
        cited = set(examined.revision.citations.values_list("snapshot__path", flat=True))
        for said in alike[:_MOST_COMPARED]:
            came_together = said.import_id is not None and said.import_id == first.changeset_id
            if said.at <= first.written_at or (came_together and not first.source_date):
                continue
            comparison = compare(claim, said.sentence)
            if comparison.verdict is Agreement.SUPPORTED:
                return None
            if comparison.verdict is Agreement.CONTRADICTED and comparison.ground in _VALUES:
                source = Snapshot.objects.get(pk=said.source_id)
                if source.path not in cited and comparison.correction:
                    return _finding(statement, comparison, Against(source, said.sentence))
        return None

    def _about(self, claim: str) -> list[_Said]:
        """The sentences that have all of its words, the latest first."""
        terms = _terms(claim)
        if len(terms) < _FEWEST_TERMS:
            return []
        rarest = min((self._index.get(term, []) for term in terms), key=len)
        return [one for one in rarest[:_COMMONEST] if terms <= _terms(one.sentence)]

    @cached_property
    def _newest(self) -> datetime | None:
        return self._sources.values_list("at", flat=True).first()

    @cached_property
    def _index(self) -> dict[str, list[_Said]]:
        index = defaultdict(list)
        rows = self._sources.values_list("pk", "at", "stored_in", "text")[:MOST_SOURCES]
        for source_id, at, import_id, text in rows.iterator(100):
            # In a thread, the last word is the latest.
            for sentence in reversed(sentences_in(text)):
                if _DIGIT.search(sentence) and not _NOT_STATED.search(sentence):
                    said = _Said(source_id, at, import_id, sentence)
                    for term in _terms(sentence):
                        index[term].append(said)
        return index


def _terms(text: str) -> set[str]:
    return {term for term in text_terms(text) if not _DIGIT.search(term)}


def _finding(statement: Statement, comparison: Comparison, against: Against) -> Finding:
    markers = "".join(FOOTNOTE_MARKER.findall(statement.text))
    return Finding(
        statements=[statement],
        grounds=Contradiction.Grounds.LATER_SOURCE,
        against=[against],
        reason=f"The page says “{comparison.claim_words}”, and a later source says "
        f"“{comparison.evidence_words}”.",
        edits=[Edit.within(statement, 0, len(statement.text), comparison.correction + markers)],
        cited=against,
    )
