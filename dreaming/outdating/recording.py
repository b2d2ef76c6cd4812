"""Turning what the checks found on one page into contradictions, and one proposed fix."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from dreaming.dream import Dream
from dreaming.outdating.findings import Cleared, Examined, Finding, fix_for
from dreaming.outdating.statements import Statement
from dreaming.records import count
from kb.access import Actor
from kb.actions.contradictions import Fix, lapse_contradiction, record_contradiction, witness_of
from kb.actions.dream_limits import has_room
from kb.contradictions.places import place_of
from kb.models import Contradiction, Disproof, Proposal
from kb.review import scores

# Such a fix was never decided, so it may be offered again.
UNOFFERED = (Proposal.State.DISPLACED, Proposal.State.LAPSED)


class Recorder:
    def __init__(self, dream: Dream, examined: Examined) -> None:
        self._dream, self._examined = dream, examined
        self._rows = examined.page.contradictions.select_related("proposal")

    def settle(
        self, found: Sequence[Finding | Cleared], earlier_ids: list[str]
    ) -> list[Contradiction]:
        """`earlier_ids` are the contradictions that this pass had open there. Gives those now."""
        findings = [one for one in found if isinstance(one, Finding) and self._counts(one)]
        standing = {self._checksum(one) for finding in findings for one in finding.statements}
        cleared = {
            self._checksum(one)
            for some in found
            if isinstance(some, Cleared)
            for one in some.statements
        }
        kept = []
        for row in self._rows.filter(pk__in=earlier_ids, state=Contradiction.State.OPEN):
            # Runs that have expired showed it all the same, so only a later success ends theirs.
            is_over = row.checksum in cleared or row.grounds != Contradiction.Grounds.RUNS
            if is_over and row.checksum not in standing:
                lapse_contradiction(actor=self._dream.writer(), contradiction_id=row.pk)
                count("contradiction lapsed,contradictions lapsed")
            else:
                kept.append(row)
        if not any(map(self._is_news, findings)):
            return kept
        actor, fix = self._dream.writer(), fix_for(self._examined.content, findings)
        with transaction.atomic():
            rows = [made for one in findings if (made := self._record(actor, one, fix))]
        new = {row.pk for row in rows} - set(earlier_ids)
        count("outdated claim found,outdated claims found", len(new))
        return list({row.pk: row for row in (*kept, *rows)}.values())

    def _record(self, actor: Actor, finding: Finding, fix: Fix) -> Contradiction | None:
        return record_contradiction(
            actor=actor,
            artifact_id=self._examined.page.pk,
            version=self._examined.revision.version,
            claim=self._claim(finding).text,
            grounds=finding.grounds,
            against=finding.against,
            fix=fix,
        )

    def _counts(self, finding: Finding) -> bool:
        """Unless a person has overruled all of its evidence."""
        return self._open_row(finding) is not None or bool(self._new_witnesses(finding))

    def _is_news(self, finding: Finding) -> bool:
        if (row := self._open_row(finding)) is None or self._new_witnesses(finding):
            return True
        if row.proposal and row.proposal.state == Proposal.State.OPEN:
            return row.proposal.base_id != row.revision_id
        return lacks_fix(row) and has_room(row.space_id, scores.FIX.low)

    def _new_witnesses(self, finding: Finding) -> set[str]:
        known = Disproof.objects.filter(contradiction__in=self._rows_about(finding))
        counted = known.filter(is_spent=True) | known.filter(contradiction__state="open")
        offered = {witness_of(one.source, one.quote) for one in finding.against}
        return offered - set(counted.values_list("witness", flat=True))

    def _open_row(self, finding: Finding) -> Contradiction | None:
        return self._rows_about(finding).filter(state=Contradiction.State.OPEN).first()

    def _rows_about(self, finding: Finding) -> QuerySet[Contradiction]:
        checksum = self._checksum(self._claim(finding))
        return self._rows.none() if checksum is None else self._rows.filter(checksum=checksum)

    def _claim(self, finding: Finding) -> Statement:
        """One that has been flagged before, so that an edit elsewhere does not raise it anew."""
        known = set(self._rows.values_list("checksum", flat=True))
        flagged = (one for one in finding.statements if self._checksum(one) in known)
        return next(flagged, finding.statements[0])

    def _checksum(self, statement: Statement) -> int | None:
        place = place_of(self._examined.content, statement.text)
        return place.checksum if place else None


def lacks_fix(row: Contradiction) -> bool:
    return row.proposal is None or row.proposal.state in UNOFFERED
