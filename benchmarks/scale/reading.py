"""Reads over HTTP, one at a time: in a quiet space, and each straight after somebody's write."""

from collections import defaultdict
from collections.abc import Callable
from random import Random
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
_LIST, _PREVIEW = "List of pages", "The editor's preview"
_READS, _READS_AFTER_EDITS, _READS_AFTER_NEW_PAGES, _WARMING = 200, 30, 20, 5


def time_lorewell(wiki: Wiki) -> Times:
    team, times = wiki.team, defaultdict(list)
    notes = corpus.sample(wiki.size, _READS, "reads")
    with wiki.serving() as (port, _):
        member = Visitor(port, session=team["sessions"][0])
        editor = Visitor(port, token=team["editor_token"])
        agent = Agent(port, team["agent_tokens"][0], team["cues"], Random(0))

        def view(note: corpus.Note) -> float:
            return _view(member, f"/p/{team['pages'][note.path]}", note)

        def screen(path: str, query: Callable[[corpus.Note], str] | None = None) -> Read:
            return lambda note: member.get(path, **{"q": query(note)} if query else {}).milliseconds

        def preview(note: corpus.Note) -> float:
            form = {"title": note.title, "body": corpus.question_about(note)}
            page = {"page": team["pages"][note.path]}
            return member.submit(f"/s/{SPACE}/preview", form | page).milliseconds

        changing = {
            FIRST_VIEW: view,
            "Search screen": screen(f"/s/{SPACE}/search", corpus.question_about),
            "Cue match, tool call": lambda note: agent.before_tool(),
            "Cue match, prompt": lambda note: agent.on_prompt(corpus.question_about(note)),
        }
        others = {
            "Page with the most backlinks": screen(f"/p/{team['most_linked']}"),
            "Space's home": screen(f"/s/{SPACE}"),
            _LIST: screen(f"/s/{SPACE}/pages"),
            "Recent changes": screen(f"/s/{SPACE}/recent"),
            "Palette": screen(f"/s/{SPACE}/jump", lambda note: note.title[:9]),
            _PREVIEW: preview,
        }
        for read in (changing | others).values():
            for note in corpus.sample(wiki.size, _WARMING, "warming"):
                read(note)
        times["Health check, as a baseline"] = [member.get("/healthz").milliseconds for _ in notes]
        for name, read in ({FIRST_VIEW: view, LATER_VIEW: view} | changing).items():
            times[name] = list(map(read, notes))
        for name, read in (changing | others).items():
            for note, other in zip(notes[:_READS_AFTER_EDITS], reversed(notes), strict=False):
                times["Saving an edit"].append(_edit(editor, team["pages"][other.path]))
                times[name + AFTER_EDIT].append(read(note))
        for name in (FIRST_VIEW, _LIST, _PREVIEW):
            for note in notes[:_READS_AFTER_NEW_PAGES]:
                times["Saving a new page"].append(_add_page(editor))
                times[name + AFTER_NEW_PAGE].append((changing | others)[name](note))
    return times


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
