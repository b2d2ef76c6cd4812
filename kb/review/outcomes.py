"""A proposal as it would apply to the pages as they are now."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from kb.actions.permissions import role_to_decide
from kb.content import Content, merge_content
from kb.merging import MergeConflict
from kb.models import Artifact, Proposal, Revision, Role, Status
from kb.models.artifacts import LIVE
from kb.review.combining import combined
from kb.review.writers import unapproved_writers


@dataclass(frozen=True)
class Outcome:
    proposal: Proposal
    page: Artifact

    @cached_property
    def absorbed_then(self) -> list[Revision]:
        if self.proposal.operation != Proposal.Operation.MERGE:
            return []
        return list(self.proposal.absorbed.select_related("artifact__head").order_by("artifact"))

    @property
    def absorbed(self) -> list[Artifact]:
        return [revision.artifact for revision in self.absorbed_then]

    @property
    def versions(self) -> tuple[int, ...]:
        """Of each page that a reviewer reads, the proposal's own first."""
        pages = [self.page, *self.absorbed, self.proposal.successor]
        return tuple(page.version for page in pages if page)

    @property
    def is_outdated(self) -> bool:
        revisions = [self.proposal.base, *self.absorbed_then]
        return any(r.version != now for r, now in zip(revisions, self.versions, strict=False))

    @property
    def role(self) -> Role:
        return max(role_to_decide(page) for page in [self.page, *self.absorbed])

    @property
    def proposed(self) -> Content:
        return self.proposal.base.content.with_changes(self.proposal.payload)

    @cached_property
    def content(self) -> Content | None:
        """None where a later edit changed the same place."""
        try:
            return merge_content(base=self._before, ours=self.proposed, theirs=self._now)
        except MergeConflict:
            return None

    @cached_property
    def donors(self) -> list[Revision]:
        """Where its text comes from: the pages that it merges, or the version that it restores."""
        if self.absorbed:
            return [page.head_revision for page in (self.page, *self.absorbed)]
        if "body" not in self.proposal.payload:
            return []
        earlier = self.page.revisions.filter(version__lt=self.proposal.base.version)
        return list(earlier.filter(body=self.proposed.body).order_by("-version")[:1])

    def draft(self, versions: Sequence[int]) -> Content:
        """Where editing starts: each part of the proposal that applies to those `versions`."""
        own, *others = (
            page.revisions.filter(version=version, is_hidden=False).first() or page.head_revision
            for page, version in zip([self.page, *self.absorbed], versions, strict=False)
        )
        draft = combined(own.content, others) if others else own.content
        for name, value in self.proposed.changes_from(self._before).items():
            with suppress(MergeConflict):
                one_part = self._before.with_changes({name: value})
                draft = merge_content(base=self._before, ours=one_part, theirs=draft)
        return draft

    @property
    def obstacle(self) -> str:
        """Why it cannot be accepted, however it were edited."""
        successor = self.proposal.successor
        for page in [self.page, *self.absorbed] if self.absorbed else [successor]:
            if page and (page.trashed_at or page.status not in LIVE):
                state = "in the trash" if page.trashed_at else page.status
                return f"“{page.title}” is now {state}, so this no longer applies."
        staying = self.page if self.absorbed else successor
        are_all_candidates = {page.status for page in self.absorbed} == {Status.CANDIDATE}
        if staying and staying.status == Status.CANDIDATE and not are_all_candidates:
            return f"“{staying.title}” is still a candidate. Accept it first."
        return ""

    def writers(self) -> set[int]:
        """Whose words accepting it would add, other than those that were approved elsewhere."""
        proposer = {self.proposal.author_id} if self.proposal.author_id else set()
        return proposer.union(*(unapproved_writers(page) for page in self.absorbed))

    @cached_property
    def _before(self) -> Content:
        base = self.proposal.base.content
        return combined(base, self.absorbed_then) if self.absorbed else base

    @cached_property
    def _now(self) -> Content:
        heads = [page.head_revision for page in self.absorbed]
        return combined(self.page.content, heads) if heads else self.page.content
