"""Better kinds and descriptions, as proposals that one review decides together."""

import posixpath
from contextlib import suppress
from typing import Any

from django.db.models import QuerySet

from ingest.reporting.descriptions import better_description
from ingest.reporting.kinds import better_kind
from kb.access import Actor
from kb.actions.proposals import propose
from kb.actions.rejections import AlreadyRejected
from kb.content import MOST_TAGS
from kb.models import Artifact, Proposal, Source, Status, Via
from kb.models.proposals import SUGGESTED

# What one screen of the review holds. Reconnecting offers the next ones.
MOST_WAITING = 300


def suggestions_for(source: Source) -> QuerySet[Proposal]:
    proposals = source.space.proposals.filter(via=Via.IMPORT, reason__startswith=SUGGESTED)
    return proposals.filter(artifact__source=source)


def count_waiting(source: Source) -> int:
    waiting = suggestions_for(source).filter(state=Proposal.State.OPEN, artifact__trashed_at=None)
    return waiting.count()


def suggest(actor: Actor, source: Source) -> None:
    """A page gets one suggestion in its life, so that no answer is ever asked for again."""
    asked = suggestions_for(source).exclude(state=Proposal.State.WITHDRAWN).values("artifact")
    notes = source.artifacts.filter(kind="note", status=Status.ACCEPTED, trashed_at=None)
    unasked = notes.filter(approved=None).exclude(pk__in=asked)
    titles = dict(source.artifacts.values_list("pk", "title"))
    pages = unasked.defer("names").order_by("path", "pk")
    found = []
    for page in pages.iterator(chunk_size=100):
        changes, reason = _suggestion(page, titles.get(page.parent_id or "", ""))
        if changes:
            found.append((page.pk, page.version, changes, reason))
    found.sort(key=lambda suggestion: "kind" not in suggestion[2])
    room = max(0, MOST_WAITING - count_waiting(source))
    for page_id, version, changes, reason in found[:room]:
        with suppress(AlreadyRejected):
            propose(
                actor=actor,
                artifact_id=page_id,
                base_version=version,
                changes=changes,
                reason=f"{SUGGESTED} {reason}",
            )


def _suggestion(page: Artifact, parent_title: str) -> tuple[dict[str, Any], str]:
    changes: dict[str, Any] = {}
    reason = "the page has a sentence that says what it is."
    if found := better_description(title=page.title, body=page.body, description=page.description):
        changes["description"] = found
    labels = [*page.tags, parent_title, posixpath.basename(posixpath.dirname(page.path))]
    if better := better_kind(title=page.title, body=page.body, labels=labels):
        changes |= {"kind": better.kind, "fields": page.fields | better.fields}
        if better.name != better.kind and len(page.tags) < MOST_TAGS:
            changes["tags"] = [*page.tags, better.name]
        reason = f"it reads as a {better.name}, since {better.why}."
    return changes, reason
