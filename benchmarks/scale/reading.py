"""Reads over HTTP, one at a time: in a quiet space, and each straight after somebody's write."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from random import Random
from typing import Any
from uuid import uuid4

from benchmarks.peers.environments import serve_django_wiki
from benchmarks.scale import corpus
from benchmarks.scale.hooks import Agent
from benchmarks.scale.wiki import SPACE, Wiki
from benchmarks.visiting import Refused, Visitor

Times = dict[str, list[float]]
Read = Callable[[corpus.Note], float]

FIRST_VIEW, LATER_VIEW, AFTER_EDIT = "Page, first view", "Page, later view", ", after an edit"
AFTER_NEW_PAGE = ", after a new page"
_SEARCH, _TOOL_CALL, _PROMPT = "Search screen", "Cue match, tool call", "Cue match, prompt"
_LIST, _PREVIEW = "List of pages", "The editor's preview"
_READS, _READS_AFTER_EDITS, _READS_AFTER_NEW_PAGES, _WARMING = 200, 30, 20, 5


def time_lorewell(wiki: Wiki) -> Times:
    team, times = wiki.team, defaultdict(list)
    notes = corpus.sample(wiki.size, _READS, "reads")
    with wiki.serving() as (port, _):
        member = Visitor(port, session=team["sessions"][0])
        editor = Visitor(port, token=team["editor_token"])
        reads = _reads(team, member, Agent(port, team["agent_tokens"][0], team["cues"], Random(0)))
        for read, note in product(reads.values(), corpus.sample(wiki.size, _WARMING, "warming")):
            read(note)
        times["Health check, as a baseline"] = [member.get("/healthz").milliseconds for _ in notes]
        times[FIRST_VIEW] = list(map(reads[FIRST_VIEW], notes))
        times[LATER_VIEW] = list(map(reads[FIRST_VIEW], notes))
        for name in (_SEARCH, _TOOL_CALL, _PROMPT):
            times[name] = list(map(reads[name], notes))
        for name, read in reads.items():
            for note, other in zip(notes[:_READS_AFTER_EDITS], reversed(notes), strict=False):
                times["Saving an edit"].append(_edit(editor, team["pages"][other.path]))
                times[name + AFTER_EDIT].append(read(note))
        for name, note in product((FIRST_VIEW, _LIST, _PREVIEW), notes[:_READS_AFTER_NEW_PAGES]):
            times["Saving a new page"].append(_add_page(editor))
            times[name + AFTER_NEW_PAGE].append(reads[name](note))
    return times


def _reads(team: dict[str, Any], member: Visitor, agent: Agent) -> dict[str, Read]:
    def screen(path: str, query: Callable[[corpus.Note], str] | None = None) -> Read:
        return lambda note: member.get(path, **{"q": query(note)} if query else {}).milliseconds

    def preview(note: corpus.Note) -> float:
        form = {"title": note.title, "body": corpus.question_about(note)}
        page = {"page": team["pages"][note.path], "base_version": 1}
        return member.submit(f"/s/{SPACE}/preview", form | page).milliseconds

    return {
        FIRST_VIEW: lambda note: _view(member, f"/p/{team['pages'][note.path]}", note),
        _SEARCH: screen(f"/s/{SPACE}/search", corpus.question_about),
        _TOOL_CALL: lambda note: agent.before_tool(),
        _PROMPT: lambda note: agent.on_prompt(corpus.question_about(note)),
        "Page with the most backlinks": screen(f"/p/{team['most_linked']}"),
        "Space's home": screen(f"/s/{SPACE}"),
        _LIST: screen(f"/s/{SPACE}/pages"),
        "Recent changes": screen(f"/s/{SPACE}/recent"),
        "Palette": screen(f"/s/{SPACE}/jump", lambda note: note.title[:9]),
        _PREVIEW: preview,
    }


def time_django_wiki(wiki: Wiki) -> Times:
    loaded, notes = wiki.in_django_wiki().output, corpus.sample(wiki.size, _READS, "reads")
    with serve_django_wiki(wiki.folder / "django-wiki") as (port, _):
        member = Visitor(port, session=loaded["session"])

        def views(some: list[corpus.Note]) -> list[float]:
            return [_view(member, loaded["paths"][note.path], note) for note in some]

        views(corpus.sample(wiki.size, _WARMING, "warming"))
        return {f"{name}, django-wiki": views(notes) for name in (FIRST_VIEW, LATER_VIEW)}


def _view(member: Visitor, path: str, note: corpus.Note) -> float:
    reply = member.get(path)
    if note.title.encode() not in reply.body:
        raise Refused(f"{path} is not the page {note.title}.")
    return reply.milliseconds


def _edit(editor: Visitor, page_id: str) -> float:
    path = f"/api/v1/artifacts/{page_id}"
    page = editor.get(path).json()
    change = {"base_version": page["version"], "body": f"{page['body']}\nChecked again.\n"}
    return editor.call("PATCH", path, change).milliseconds


def _add_page(editor: Visitor) -> float:
    page = {"title": f"Added {uuid4().hex}", "body": "Nothing yet."}
    return editor.call("POST", f"/api/v1/spaces/{SPACE}/artifacts", page).milliseconds
