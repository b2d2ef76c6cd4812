"""People and agents use `lorewell serve` at once, each at their own pace, for a set time."""

import html
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random
from uuid import uuid4

import psutil

from benchmarks.scale import corpus
from benchmarks.scale.hooks import Agent
from benchmarks.scale.wiki import SPACE, Wiki
from benchmarks.visiting import Refused, Reply, Visitor
from config.database.layout import Layout
from lorewell_client.hooks.running import DEADLINE_SECONDS

# Seconds from the end of one request to the next.
PERSONS_PAUSE, AGENTS_PAUSE = (3, 15), (1, 5)
# After the time that the hook's process needs for itself. Past it, the agent goes on without cues.
_HOOKS_PATIENCE = (DEADLINE_SECONDS - 0.3) * 1000


@dataclass
class Outcome:
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    # Each acknowledged edit's page, and the word that it added.
    edits: list[tuple[str, str]] = field(default_factory=list)
    # The peak of each part, and of their sum.
    megabytes: dict[str, float] = field(default_factory=dict)


class Crowd:
    def __init__(self, wiki: Wiki, port: int) -> None:
        self.wiki, self.port, self.outcome = wiki, port, Outcome()
        self.over = threading.Event()
        # Who has each page open in the editor.
        self.editors: dict[str, Visitor] = {}

    def person(self, number: int) -> None:
        chance = Random(number)
        person = _Person(self, Visitor(self.port, session=self.wiki.team["sessions"][number]))
        habits = {person.read: 60, person.search: 15, person.edit: 10, person.jump: 5}
        habits |= {person.browse: 7, person.comment: 3}
        self._keep_on(habits, chance, PERSONS_PAUSE)

    def agent(self, number: int) -> None:
        team, chance = self.wiki.team, Random(-1 - number)
        agent = Agent(self.port, team["agent_tokens"][number], team["cues"], chance)

        def timed(name: str, hook: Callable[[corpus.Note], float]) -> Callable:
            def call(note: corpus.Note, _chance: Random) -> None:
                self.outcome.times[name].append(taken := hook(note))
                if taken > _HOOKS_PATIENCE:
                    raise Refused(f"{name} took {taken:.0f} ms, so its cues came too late.")

            return call

        habits = {
            timed("Hook before a tool", lambda note: agent.before_tool()): 85,
            timed("Hook after a failure", lambda note: agent.after_failure()): 8,
            timed("Hook on a prompt", lambda note: agent.on_prompt(corpus.question_about(note))): 7,
        }
        self._try(lambda: self.outcome.times["Hook at a session's start"].append(agent.at_start()))
        self._keep_on(habits, chance, AGENTS_PAUSE)

    def _keep_on(self, habits: dict[Callable, int], chance: Random, pause: tuple[int, int]) -> None:
        while not self.over.wait(chance.uniform(*pause)):
            [habit] = chance.choices(list(habits), list(habits.values()))
            self._try(partial(habit, corpus.note(chance.randrange(self.wiki.size)), chance))

    def _try(self, act: Callable[[], None]) -> None:
        try:
            act()
        except Exception as error:
            self.outcome.errors.append(f"{type(error).__name__}: {error}")


@dataclass(frozen=True)
class _Person:
    crowd: Crowd
    browser: Visitor

    def read(self, note: corpus.Note, _chance: Random) -> None:
        self._note("Reading a page", self.browser.get(self._address(note)))

    def search(self, note: corpus.Note, _chance: Random) -> None:
        question = corpus.question_about(note)
        self._note("Searching", self.browser.get(f"/s/{SPACE}/search", q=question))

    def jump(self, note: corpus.Note, _chance: Random) -> None:
        self._note("The palette", self.browser.get(f"/s/{SPACE}/jump", q=note.title[:9]))

    def browse(self, _note: corpus.Note, chance: Random) -> None:
        path = f"/s/{SPACE}{chance.choice(['', '/pages', '/recent'])}"
        self._note("Home and lists", self.browser.get(path))

    def comment(self, note: corpus.Note, _chance: Random) -> None:
        form = {"body": f"Is this still so? {corpus.question_about(note)}."}
        self._note("Commenting", self.browser.submit(f"{self._address(note)}/comments", form))

    def edit(self, note: corpus.Note, chance: Random) -> None:
        """Two who added to the same page's end would rightly be told of a conflict."""
        if self.crowd.editors.setdefault(note.path, self.browser) is self.browser:
            try:
                self._add_a_line(note, chance)
            finally:
                del self.crowd.editors[note.path]
        self.read(note, chance)

    def _add_a_line(self, note: corpus.Note, chance: Random) -> None:
        page, mark = self.crowd.wiki.team["pages"][note.path], uuid4().hex[:12]
        editor = self._note("Opening the editor", self.browser.get(f"/p/{page}/edit")).body.decode()
        body = html.unescape(re.search(r'name="body"[^>]*>\n(.*?)</textarea>', editor, re.S)[1])
        version = re.search(r'name="base_version" value="(\d+)"', editor)[1]
        form = {"base_version": version, "title": note.title, "body": f"{body}\nSeen: {mark}.\n"}
        for _ in range(2):
            self.crowd.over.wait(chance.uniform(*PERSONS_PAUSE) / 2)
            preview = self.browser.submit(f"/s/{SPACE}/preview", {**form, "page": page})
            self._note("The editor's preview", preview)
        self._note("Saving an edit", self.browser.submit(f"/p/{page}/edit", form))
        self.crowd.outcome.edits.append((page, mark))

    def _address(self, note: corpus.Note) -> str:
        return f"/p/{self.crowd.wiki.team['pages'][note.path]}"

    def _note(self, name: str, reply: Reply) -> Reply:
        self.crowd.outcome.times[name].append(reply.milliseconds)
        return reply


def run_crowd(wiki: Wiki, seconds: float) -> Outcome:
    team = wiki.team
    with wiki.serving() as (port, server):
        crowd = Crowd(wiki, port)
        parts = [(crowd.person, team["sessions"]), (crowd.agent, team["agent_tokens"])]
        threads = [
            threading.Thread(target=act, args=[number], daemon=True)
            for act, members in parts
            for number in range(len(members))
        ]
        for thread in threads:
            thread.start()
        end, peaks = time.monotonic() + seconds, crowd.outcome.megabytes
        while time.monotonic() < end:
            for part, size in _megabytes(wiki, server.pid).items():
                peaks[part] = max(peaks.get(part, 0), size)
            time.sleep(min(5, seconds))
        crowd.over.set()
        for thread in threads:
            thread.join()
        _check_edits(crowd.outcome, Visitor(port, token=team["editor_token"]))
    log = wiki.log.read_text().splitlines()
    crowd.outcome.errors += [f"The log says: {line}" for line in log if "ERROR" in line]
    return crowd.outcome


def _check_edits(outcome: Outcome, editor: Visitor) -> None:
    for page, mark in outcome.edits:
        if (count := editor.get(f"/api/v1/artifacts/{page}").json()["body"].count(mark)) != 1:
            outcome.errors.append(f"An edit of {page} is there {count} times.")


def _megabytes(wiki: Wiki, server_pid: int) -> dict[str, float]:
    """Proportional sizes, so that what processes share counts once."""
    pid_file = Layout(wiki.folder / "lorewell").data / "postmaster.pid"
    database = _family(int(pid_file.read_text().split()[0]))
    ours = _family(server_pid) - database
    web = {one for one in ours if _listens(one)}
    parts = {"Web": web, "Workers and supervisor": ours - web, "PostgreSQL": database}
    sizes = {name: sum(map(_size, processes)) / 2**20 for name, processes in parts.items()}
    return sizes | {"All": sum(sizes.values())}


def _family(pid: int) -> set[psutil.Process]:
    return {psutil.Process(pid), *psutil.Process(pid).children(recursive=True)}


def _listens(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return any(one.status == psutil.CONN_LISTEN for one in process.net_connections("tcp"))
    return False


def _size(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return process.memory_full_info().pss
    return 0
