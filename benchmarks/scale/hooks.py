"""The requests that an agent's hooks make, each checked against the cue that it should find."""

from random import Random
from uuid import uuid4

from benchmarks.hook import command_of
from benchmarks.scale.wiki import SPACE
from benchmarks.visiting import Refused, Visitor

_MATCH = f"/api/v1/spaces/{SPACE}/cues/match"


class Agent:
    def __init__(self, port: int, token: str, cues: int, chance: Random) -> None:
        self._visitor, self._cues, self._chance = Visitor(port, token=token), cues, chance

    def at_start(self) -> float:
        """No cue depends on this one. It has the server load its model, if it has not."""
        rehearsal = {"event": "prompt", "prompt": "A session is starting.", "dry": True}
        return self._visitor.call("POST", _MATCH, rehearsal).milliseconds

    def before_tool(self) -> float:
        number, matches = self._chance.randrange(self._cues), self._chance.random() < 0.25
        command = command_of(number) if matches else command_of(number).replace("--force", "-v")
        call = {"command": f"cd web && CI=1 {command} | tail"}
        if self._chance.random() < 0.3:
            call = {"path": f"services/part{number}/db/schema.{'sql' if matches else 'py'}"}
        return self._ask({"event": "before_tool", **call}, [number] if matches else [])

    def after_failure(self) -> float:
        number = self._chance.randrange(self._cues)
        error = f"Traceback\nOSError: task{number} refused the connection"
        return self._ask({"event": "tool_failed", "command": "./deploy", "error": error}, [number])

    def on_prompt(self, prompt: str) -> float:
        return self._ask({"event": "prompt", "prompt": f"Please check whether {prompt}."}, None)

    def _ask(self, situation: dict[str, str], expected: list[int] | None) -> float:
        # Each hook is a process of its own, and a cue is given only once in a run.
        self._visitor.disconnect()
        run = str(uuid4())
        reply = self._visitor.call("POST", _MATCH, {**situation, "run": run})
        titles = [cue["title"] for cue in reply.json()["cues"]]
        if expected is not None and titles != [f"Lesson {number}" for number in expected]:
            raise Refused(f"{situation} fired {titles}.")
        return reply.milliseconds
