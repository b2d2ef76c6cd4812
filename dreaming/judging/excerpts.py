"""A stretch of a run as a judge reads it, and the check of what a judge quotes from it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dreaming.judging.prompts import CAUSES
from dreaming.lessons.story import LONGEST_QUOTE, Story, own_words
from kb.errors import InvalidInput
from kb.json_text import compact_json
from kb.markup.quotes import find_quote
from kb.transcripts.failures import Failure, failures_in
from kb.transcripts.steps import Kind, Outcome, Step

# It fits a small model's context, and one answer of an MCP tool.
MOST_BYTES = 24_000
_LONGEST_STEP, _SHORTEST_STEP = 2_000, 20
_FEWEST_QUOTED = 8


@dataclass(frozen=True)
class Excerpt:
    story: Story
    # Steps' numbers.
    first: int
    last: int

    @cached_property
    def places(self) -> dict[int, int]:
        """By number. What the agent was given, and what it said to Lorewell, is never shown."""
        return {
            step.number: place
            for place, step in enumerate(self.story.steps)
            if self.first <= step.number <= self.last
            and step.kind != Kind.CONTEXT
            and not _is_with_lorewell(step)
        }

    @cached_property
    def failures(self) -> dict[int, Failure]:
        return failures_in(self.story.steps)

    def material(self, moments: Mapping[str, str] | None = None) -> dict[str, Any]:
        room = _LONGEST_STEP
        while True:
            steps = [self._shown(at, room, moments or {}) for at in self.places.values()]
            size = len(compact_json(steps).encode())
            if size <= MOST_BYTES or room <= _SHORTEST_STEP:
                return {"task": self.story.task_before(len(self.story.steps)), "steps": steps}
            room = room * 3 // 4

    def quoted(self, given: Mapping[str, Any]) -> tuple[int, str]:
        """The step's place, and its own words that the quotation stands for."""
        number, quote = given["step"], given["quote"].strip(" …")
        if (place := self.places.get(number)) is None:
            raise InvalidInput(f"Step {number} is not one of the steps that you were given.")
        text = own_words(self.story.steps[place].text)
        if not min(_FEWEST_QUOTED, len(text.strip())) <= len(quote) <= LONGEST_QUOTE:
            raise InvalidInput(f"A quotation has {_FEWEST_QUOTED} to {LONGEST_QUOTE} characters.")
        if (span := find_quote(text, quote)) is None:
            raise InvalidInput(f"The quotation is not in step {number}. Copy its exact words.")
        return place, text[span[0] : span[1]]

    def moments(self, answer: Mapping[str, Any]) -> dict[str, str]:
        """By step's number. They only guide the next question, so one that fails is left out."""
        found = {}
        for moment in answer["moments"]:
            with suppress(InvalidInput):
                step = self.story.steps[self.quoted(moment)[0]]
                if step.kind == Kind.AGENT:
                    found[str(step.number)] = moment["kind"]
        return found

    def causes(self, answer: Mapping[str, Any]) -> dict[str, int]:
        """Their steps' numbers."""
        places = [self.quoted(answer[name])[0] for name in CAUSES]
        if places != sorted(places, reverse=True):
            raise InvalidInput("A cause cannot come after what it caused.")
        return {name: self.story.steps[at].number for name, at in zip(CAUSES, places, strict=True)}

    def _shown(self, place: int, room: int, moments: Mapping[str, str]) -> dict[str, Any]:
        step = self.story.steps[place]
        text, shown = own_words(step.text).strip(), {"step": step.number, "is": _label(step)}
        if failure := self.failures.get(place):
            shown["is"] = "failed result"
            text = failure.error if len(text) > room and failure.error else text
        if moment := moments.get(str(step.number)):
            shown["moment"] = moment
        room *= 4 if failure or moment or step.kind == Kind.PERSON else 1
        if len(text) > room:
            text = f"{text[: room * 3 // 4]}…{text[-(room // 4) :]}"
        return shown | {"text": text}


def _label(step: Step) -> str:
    if step.kind == Kind.CALL:
        return f"call of {step.tool[:40]}"
    if step.outcome in (Outcome.REJECTED, Outcome.CANCELLED):
        return f"{step.outcome} result"
    return "thought" if step.form == "reasoning" else str(step.kind)


def _is_with_lorewell(step: Step) -> bool:
    return "lorewell" in step.tool.lower() or step.tool.endswith("_judgement")
