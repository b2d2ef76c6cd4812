"""Bringing link and citation rows into line with a rewritten revision. They keep their targets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from kb.discussion.links import store_links
from kb.discussion.markup import link_keys
from kb.linking.citations import draft_citations
from kb.linking.names import lookups_for
from kb.linking.rows import draft_links, mentions_in_fields
from kb.markup.references import find_references
from kb.models import Artifact, Citation, Comment, Link, Revision, Verdict
from kb.models.links import TARGET_COLUMNS
from kb.redaction.markers import Seeker, redacted
from kb.redaction.spellings import words_of

_Row = TypeVar("_Row", Link, Citation)
_PIN = ("cited_revision_id", "snapshot_id", "step_id", "start", "end", "verdict", "outlived_source")


def rebuild_references(page: Artifact, revision: Revision, seeker: Seeker) -> int:
    """Gives the number of citations that lost their quotation, and so were withdrawn."""
    if revision.is_from_history:
        return 0
    found = find_references(revision.body)
    # With no head, nothing is carried over from the page's latest rows.
    bare = Artifact(pk=page.pk, source_id=page.source_id, path=page.path)
    links = draft_links(bare, [*found.mentions, *mentions_in_fields(revision.fields)])
    old_links = list(revision.links.order_by("pk"))
    for old, new in _paired(old_links, links, seeker, lambda link: link.key):
        _carry(old, new, TARGET_COLUMNS)
    _replace(revision, old_links, links)

    citations, old_citations = draft_citations(bare, found.claims), list(revision.citations.all())
    withdrawn = 0
    for before, after in _paired(old_citations, citations, seeker, lambda one: one.label):
        # The reason is left behind, since it may quote a part of what was redacted.
        _carry(before, after, (*_PIN, "judged_by"))
        if after.quote != before.quote and before.verdict != Verdict.WITHDRAWN:
            after.verdict = Verdict.WITHDRAWN
            withdrawn += 1
    _replace(revision, old_citations, citations)
    return withdrawn


def rebuild_comment_links(comment: Comment, seeker: Seeker) -> None:
    page, keys = comment.artifact, {words_of(key): key for key in link_keys(comment.body)}
    for link in comment.links.all():
        link.key = keys.get(words_of(redacted(link.key, seeker)), link.key)
        link.lookups = lookups_for(link.key, source_id=page.source_id, path=page.path)
        link.save()
    store_links(comment)


def _paired(
    old: Sequence[_Row], new: Sequence[_Row], seeker: Seeker, name_of: Callable[[_Row], str]
) -> Iterable[tuple[_Row, _Row]]:
    waiting: dict[str, list[_Row]] = defaultdict(list)
    for row in old:
        waiting[words_of(redacted(name_of(row), seeker))].append(row)
    for row in new:
        if same := waiting[words_of(name_of(row))]:
            yield same.pop(0), row


def _carry(old: _Row, new: _Row, columns: Sequence[str]) -> None:
    for name in ("pk", *columns):
        setattr(new, name, getattr(old, name))


def _replace(revision: Revision, old: Sequence[_Row], new: Sequence[_Row]) -> None:
    kept = {row.pk for row in new}
    for row in old:
        if row.pk not in kept:
            row.delete()
    for row in new:
        row.revision = revision
        row.save()
