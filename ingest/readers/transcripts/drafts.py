"""A run being read. Every step passes through here, so every format is cleaned alike."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from ingest.readers.transcripts.calls import describe_call, form_of
from ingest.readers.transcripts.contents import Content, kept_text
from ingest.readers.transcripts.injected import is_our_tool, without_injected
from ingest.readers.transcripts.speech import split_speech
from kb.errors import InvalidInput
from kb.transcripts.steps import Kind, Outcome, Run, Step

MAX_STEPS = 100_000
_LONGEST_NAME = 200
_INSTRUCTIONS = re.compile(r"\n(?=INSTRUCTIONS:\n|<instructions>\n)")


@dataclass(frozen=True)
class Place:
    """The record that steps come from. Their keys are made from its key."""

    key: str
    line: int
    at: datetime | None = None
    record_id: str = ""
    subagent: str = ""

    def under(self, key: str) -> "Place":
        return replace(self, key=key)


@dataclass
class Draft:
    agent: str
    skipped_lines: int = 0
    succeeded: bool | None = None
    # Before each key, where the steps will join a parent's whose keys could be the same.
    scope: str = ""
    steps: dict[str, Step] = field(default_factory=dict)
    _calls: dict[str, Step] = field(default_factory=dict)
    _uses: Counter[str] = field(default_factory=Counter)

    def user(self, place: Place, content: Content, form: str = "prompt") -> Step | None:
        """A message in the user's role. Returns the step of what a person said in it, if any."""
        speech = split_speech(self._own_words(place, content.text))
        self.context(place, speech.context, speech.context_form)
        if not (speech.words or content.media):
            return None
        form = "command_args" if speech.is_command else form
        return self._add(place, Kind.PERSON, speech.words, form, media=content.media)

    def task(self, place: Place, content: Content) -> None:
        """A benchmark's task, which its harness follows with instructions of its own."""
        task, *instructions = _INSTRUCTIONS.split(kept_text(content.text), maxsplit=1)
        self.user(place, Content(task, content.media))
        self.context(place, "".join(instructions), "instructions")

    def say(self, place: Place, text: str, form: str = "message") -> None:
        if text := without_injected(kept_text(text)).strip():
            self._add(place, Kind.AGENT, text, form)

    def context(self, place: Place, text: str, form: str) -> None:
        if text := kept_text(text).strip():
            form = "injected" if without_injected(text) != text else form
            self._add(place, Kind.CONTEXT, text, form)

    def call(self, place: Place, tool: str, call_id: str, arguments: Any, form: str = "") -> None:
        call = describe_call(tool, arguments)
        self._calls[call_id] = self._add(
            place,
            Kind.CALL,
            call.text,
            form or call.form,
            tool=_name(tool),
            call_id=_name(call_id),
            arguments=call.arguments,
            command=call.command,
            paths=call.paths,
        )

    def result(
        self,
        place: Place,
        call_id: str,
        content: Content,
        outcome: Outcome | None = None,
        exit_code: int | None = None,
        tool: str = "",
    ) -> None:
        """With no outcome given, the exit code decides. `tool` is for a result with no call."""
        call = self.call_of(call_id)
        tool = call.tool if call else _name(tool)
        whole = kept_text(content.text)
        text = "" if is_our_tool(tool) else without_injected(whole)
        self._add(
            place,
            Kind.RESULT,
            text,
            call.form if call else form_of(tool),
            tool=tool,
            call_id=_name(call_id),
            outcome=outcome or (Outcome.FAILED if exit_code else Outcome.OK),
            exit_code=exit_code,
            media=content.media,
        )
        if text != whole:
            self._add(place, Kind.CONTEXT, whole.strip(), "injected")

    def call_of(self, call_id: str) -> Step | None:
        return self._calls.get(call_id)

    def merge(self, earlier: Step, later: Step) -> Step:
        """One utterance, recorded twice. It keeps the key under which it may be stored already."""
        del self.steps[earlier.key], self.steps[later.key]
        self.steps[earlier.key] = replace(later, key=earlier.key)
        return self.steps[earlier.key]

    def opening(self) -> str:
        """A digest of the steps up to the agent's first, for a format that has no id."""
        parts = []
        for step in self.steps.values():
            parts += [step.text, step.call_id]
            if step.kind in (Kind.AGENT, Kind.CALL):
                break
        return digest(*parts)

    def finish(self, key: str, **names: str) -> Run:
        steps = tuple(self.steps.values())
        first = next((step.text for step in steps if step.kind == Kind.PERSON and step.text), "")
        names["title"] = kept_text(names.get("title", "")) or first
        return Run(
            key=_name(key) or self.opening(),
            agent=self.agent,
            steps=steps,
            succeeded=self.succeeded,
            skipped_lines=self.skipped_lines,
            parent_key=_name(names.get("parent_key", "")),
            title=_title(names["title"]),
            model=_name(names.get("model", "")),
            folder=kept_text(names.get("folder", "")),
            branch=_name(names.get("branch", "")),
        )

    def _own_words(self, place: Place, text: str) -> str:
        whole = kept_text(text)
        if (own := without_injected(whole)) != whole:
            self._add(place, Kind.CONTEXT, whole.strip(), "injected")
        return own

    def _add(self, place: Place, kind: Kind, text: str, form: str, **more: Any) -> Step:
        if len(self.steps) >= MAX_STEPS:
            raise InvalidInput(f"A run has more than {MAX_STEPS:,} steps, the limit for one.")
        key = f"{self.scope}{place.key if len(place.key) <= 100 else digest(place.key)}:{kind}"
        self._uses[key] += 1
        step = Step(
            key=key if self._uses[key] == 1 else f"{key}:{self._uses[key]}",
            kind=kind,
            text=text,
            form=form,
            at=place.at,
            line=place.line,
            record_id=_name(place.record_id),
            subagent=_name(place.subagent),
            **more,
        )
        self.steps[step.key] = step
        return step


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:24]


def _name(text: str) -> str:
    return text[:_LONGEST_NAME]


def _title(text: str) -> str:
    """Whole words only, since part of a credential would slip past the scrubber."""
    line = " ".join(text[: 10 * _LONGEST_NAME].split())
    return line if len(line) <= 100 else line[:100].rpartition(" ")[0] + "…"
