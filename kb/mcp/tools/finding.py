from dataclasses import replace
from typing import Literal

from pydantic import Field

from kb.actions.missed_searches import note_search
from kb.contracts.definitions import contract_for
from kb.mcp.arguments import Arguments, Budget
from kb.mcp.budgets import cost, listed, room_in
from kb.mcp.callers import Caller
from kb.mcp.registry import tool
from kb.recall.finding import item_for
from kb.recall.items import HEADER, Depth
from kb.recall.recalling import DEFAULT_BUDGET, recall
from kb.search.query import find
from kb.texts import clipped_line

_LONGEST_SNIPPET = 200


class Question(Arguments):
    question: str = Field(description="What you are about to do or need to know, in plain words.")
    budget: Budget = DEFAULT_BUDGET
    depth: Literal["index", "passages", "evidence"] = Field(
        "passages",
        description="index: a line a page. evidence: also citations, threads and imported files.",
    )


@tool("recall")
def recall_pack(caller: Caller, asked: Question) -> str:
    """Gather what the team knows about a task or question: the best passages of its decisions,
    rules, lessons and notes, within a token budget. Start here, before planning or changing
    anything that may have a history. An empty answer means that nothing is recorded."""
    pack = recall(
        actor=caller.actor,
        space=caller.space,
        question=asked.question,
        budget=room_in(asked.budget) - cost(_omitted(99)) + cost(HEADER),
        depth=Depth(asked.depth),
    )
    if not pack.items and not pack.omitted:
        return "Nothing recorded here bears on that."
    # The mark has a heading of its own.
    return pack.text.removeprefix(HEADER) + _omitted(pack.omitted) * bool(pack.omitted)


class Search(Arguments):
    query: str = Field(description='Words. Also takes "a phrase", -word, tag:ops, status:accepted.')
    kind: str = Field("", description="Only this kind, such as decision or lesson.")
    limit: int = Field(8, ge=1, le=50)
    budget: Budget = 1_500


@tool("search")
def search_pages(caller: Caller, asked: Search) -> str:
    """List the pages that match a name, an exact phrase or a filter, one line each, best first.
    For a question, use recall."""
    kind = asked.kind and contract_for(caller.space.pk, asked.kind.lower()).kind
    query = asked.query.strip() or (kind and f"kind:{kind}")
    found = find(
        actor=caller.actor, space=caller.space, query=query, limit=asked.limit, kind=kind or None
    )
    note_search(actor=caller.actor, space=caller.space, results=found)
    items = (
        item_for(replace(hit, description=hit.snippet, passages=()), caller.actor)
        for hit in found.hits
    )
    lines = [
        replace(item, description=clipped_line(item.description, _LONGEST_SNIPPET)).index_line()
        for item in items
    ]
    return listed(lines, room_in(asked.budget)) or "No page matches. Try fewer or other words."


def _omitted(count: int) -> str:
    return f"({count} more pages: raise `budget`, or use depth=index)\n"
