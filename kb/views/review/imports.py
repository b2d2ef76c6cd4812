"""All that one source has brought for review, on one screen."""

from dataclasses import dataclass
from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from kb.access import Actor, get_visible
from kb.diffs import PartDiff, diff_content
from kb.models import Artifact, Proposal, Source
from kb.review.outcomes import Outcome
from kb.review.queue import Item, queue_of
from kb.tree import in_reading_order
from kb.views.base import paged, screen
from kb.views.review.cases import proposal_obstacle
from kb.views.review.deciding import decide_posted, go_on, next_address
from kb.views.review.frame import place_of, render_review
from kb.views.review.rows import Row, rows_of

_ROWS_PER_SCREEN = 300
_GROUPS = ("Edited on both sides", "Ended at the source", "Rules", "Decisions and other pages")


@dataclass(frozen=True)
class Entry:
    row: Row
    page: Artifact
    diffs: list[PartDiff]
    proposal: Proposal | None = None
    obstacle: str = ""

    @property
    def is_ticked(self) -> bool:
        """What would overwrite someone's edit, or end a rule, takes a deliberate tick."""
        return self.row.may_decide and not self.row.is_own and self.proposal is None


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
    if queue or request.POST["decision"] != "accept":
        return go_on(next_address(actor, space, request.POST.get("next", "")), decided.changeset)
    done = len(decided.done)
    messages.success(request, f"Approved: {done:,}. You can undo that under Review, in Decided.")
    return redirect("agent-files", space.slug)


def show_import(
    request: HttpRequest, actor: Actor, source: Source, queue: list[Item]
) -> HttpResponse:
    place = place_of(queue, source.pk)
    members = paged(
        request, _in_order(source, place.item.members if place else []), _ROWS_PER_SCREEN
    )
    entries = _entries(actor, rows_of(actor, source.space, members))
    rows = [entry.row for entry in entries if entry.row.may_decide]
    groups = groupby(entries, key=lambda entry: _group(entry.row.item, entry.page.kind))
    context = {
        "source": source,
        "place": place,
        "members": members,
        "groups": [(_GROUPS[number], list(group)) for number, group in groups],
        "may_reject": bool(rows),
        "may_accept": any(not row.is_own for row in rows),
        "has_own": any(row.is_own for row in rows),
        "needs_maintainer": len(rows) < len(entries),
    }
    return render_review(request, actor, source.space, "import.html", context)


def _group(item: Item, kind: str) -> int:
    if item.route == "proposal":
        return 0 if item.operation == Proposal.Operation.EDIT else 1
    return 2 if kind == "instruction" else 3


def _in_order(source: Source, members: list[Item]) -> list[Item]:
    pages = source.artifacts.filter(pk__in=[item.id for item in members]).only("kind", "source")
    ordered = in_reading_order(source.space_id, pages)
    places = {page.pk: (rank, page.kind) for rank, page in enumerate(ordered)}

    def place(item: Item) -> tuple[object, ...]:
        rank, kind = places.get(item.id, (0, ""))
        return _group(item, kind), rank, item.since

    return sorted(members, key=place)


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
        outcome = Outcome(proposal, proposal.artifact)
        before = outcome.page if outcome.content else proposal.base
        diffs = diff_content(before.content, outcome.content or outcome.proposed)
        obstacle = "" if row.is_own else proposal_obstacle(actor, outcome)
        entries.append(Entry(row, outcome.page, diffs, proposal, obstacle))
    return entries
