"""All that one source has brought for review, on one screen."""

from dataclasses import dataclass
from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from kb.access import Actor, get_visible
from kb.diffs import PartDiff, diff_content
from kb.models import Artifact, Proposal, Role, Source
from kb.review.outcomes import Outcome
from kb.review.queue import Item, queue_of
from kb.tree import in_reading_order
from kb.views.base import paged, screen
from kb.views.review.cases import proposal_obstacle
from kb.views.review.deciding import decide_posted, go_on, next_address
from kb.views.review.frame import place_of, render_review
from kb.views.review.rows import Row, rows_of

_ROWS_PER_SCREEN = 300
_GROUPS = (
    "Edited on both sides",
    "Ended at the source",
    "Rules",
    "Decisions and other pages",
    "Better kinds",
    "Better descriptions",
)


@dataclass(frozen=True)
class Entry:
    row: Row
    page: Artifact
    diffs: list[PartDiff]
    proposal: Proposal | None = None
    obstacle: str = ""

    @property
    def is_ticked(self) -> bool:
        """What would overwrite someone's edit, end a rule or change a kind takes a tick."""
        is_harmless = self.proposal is None or (
            self.proposal.is_suggestion and "kind" not in self.proposal.payload
        )
        return self.row.may_decide and not self.row.is_own and is_harmless


@screen
def approve_import(request: HttpRequest, actor: Actor, source_id: str) -> HttpResponse:
    source = get_visible(Source.objects.visible_to(actor), "source", pk=source_id)
    space = source.space
    if request.method != "POST":
        return show_import(request, actor, source, queue_of(actor, space))
    decided = decide_posted(request, actor, space)
    queue = queue_of(actor, space)
    if place_of(queue, source.pk):
        return go_on(reverse("approve-import", args=[source.pk]), decided.changeset)
    has_approved = decided.changeset and decided.changeset.changes.exclude(artifact__approved=None)
    if queue or not has_approved:
        return go_on(next_address(actor, space, request.POST.get("next", "")), decided.changeset)
    done = len(decided.done)
    messages.success(request, f"Approved: {done:,}. You can undo that under Review, in Decided.")
    return redirect("agent-files", space.slug)


def show_import(
    request: HttpRequest, actor: Actor, source: Source, queue: list[Item]
) -> HttpResponse:
    place = place_of(queue, source.pk)
    waiting = place.item.members if place else []
    numbers = _group_numbers(source, waiting)
    members = paged(request, _in_order(source, waiting, numbers), _ROWS_PER_SCREEN)
    entries = _entries(actor, rows_of(actor, source.space, members))
    rows = [entry.row for entry in entries if entry.row.may_decide]
    groups = groupby(entries, key=lambda entry: numbers[entry.row.item.id])
    context = {
        "source": source,
        "place": place,
        "members": members,
        "groups": [(_GROUPS[number], list(group)) for number, group in groups],
        "only_suggests": all(entry.proposal and entry.proposal.is_suggestion for entry in entries),
        "steers": any(entry.row.item.role == Role.MAINTAINER for entry in entries),
        "may_reject": bool(rows),
        "may_accept": any(not row.is_own for row in rows),
        "has_own": any(row.is_own for row in rows),
        "needs_maintainer": len(rows) < len(entries),
    }
    return render_review(request, actor, source.space, "import.html", context)


def _group_numbers(source: Source, members: list[Item]) -> dict[str, int]:
    """By item id: its place in `_GROUPS`."""
    ids = [item.id for item in members]
    kinds = source.space.artifacts.filter(pk__in=ids).values_list("pk", "kind")
    numbers = {page_id: 2 if kind == "instruction" else 3 for page_id, kind in kinds}
    for proposal in source.space.proposals.filter(pk__in=ids):
        if proposal.is_suggestion:
            numbers[proposal.pk] = 4 if "kind" in proposal.payload else 5
        else:
            numbers[proposal.pk] = 0 if proposal.operation == Proposal.Operation.EDIT else 1
    return numbers


def _in_order(source: Source, members: list[Item], numbers: dict[str, int]) -> list[Item]:
    pages = source.artifacts.filter(pk__in=[item.id for item in members]).only("source")
    ranks = {page.pk: rank for rank, page in enumerate(in_reading_order(source.space_id, pages))}
    return sorted(members, key=lambda item: (numbers[item.id], ranks.get(item.id, 0), item.since))


def _entries(actor: Actor, rows: list[Row]) -> list[Entry]:
    ids = [row.item.id for row in rows]
    pages = Artifact.objects.select_related("approved").in_bulk(ids)
    proposals = Proposal.objects.select_related("artifact__space", "base").in_bulk(ids)
    entries = []
    for row in rows:
        if page := pages.get(row.item.id):
            diffs = diff_content(page.approved.content, page.content) if page.approved else []
            entries.append(Entry(row, page, diffs))
            continue
        proposal = proposals[row.item.id]
        if proposal.is_suggestion:
            entries.append(Entry(row, proposal.artifact, [], proposal))
            continue
        outcome = Outcome(proposal, proposal.artifact)
        before = outcome.page if outcome.content else proposal.base
        diffs = diff_content(before.content, outcome.content or outcome.proposed)
        obstacle = "" if row.is_own else proposal_obstacle(actor, outcome)
        entries.append(Entry(row, outcome.page, diffs, proposal, obstacle))
    return entries
