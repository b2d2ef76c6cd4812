"""Making what a reader gives fit to store: no secrets, nothing PostgreSQL refuses, nothing vast."""

import hashlib
import json
import re
from dataclasses import replace

from kb.scrubbing.scrubber import Scrubber, marker_for
from kb.texts import storable
from kb.transcripts.steps import Kind, Run, Step

LONGEST_TEXT = 200_000
LONGEST_NAME = 1_000
LONGEST_TITLE = 100
MOST_PATHS = 200
_SHA256 = re.compile(r"[0-9a-f]{64}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_UNKNOWN = "\ufffd"


def digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:32]


def has_unique_id(step: Step) -> bool:
    """No other run has such a step, unless it repeats this one's history."""
    return is_unique_id(step.record_id)


def is_unique_id(record_id: str) -> bool:
    return _UUID.fullmatch(record_id) is not None


class Cleaner:
    """For one run, whose tools, paths and ids repeat."""

    def __init__(self, scrubber: Scrubber) -> None:
        self._scrubber = scrubber
        self._names: dict[str, str] = {"": ""}
        # The rule of each secret that was removed.
        self.rules: list[str] = []

    def step(self, step: Step) -> Step:
        text = self._scrubber.scrub(storable(step.text, instead=_UNKNOWN))
        self.rules += text.rules
        arguments = storable(step.arguments, instead=_UNKNOWN)
        # JSON's escapes can hide from a rule what it found in the readable form.
        for value, rule in zip(text.values, text.rules, strict=True):
            for is_ascii in (True, False):
                spelled = json.dumps(value, ensure_ascii=is_ascii)[1:-1]
                arguments = arguments.replace(spelled, marker_for(rule))
        command = text.text if step.command == step.text else self._scrubbed(step.command)
        is_storable = step.exit_code is None or abs(step.exit_code) < 2**63
        return replace(
            step,
            text=_clipped(text.text),
            arguments=_clipped(self._scrubbed(arguments)),
            command=_clipped(command),
            paths=tuple(map(self.name, step.paths[:MOST_PATHS])),
            tool=self.name(step.tool),
            subagent=self.name(step.subagent),
            call_id=self._id(step.call_id),
            record_id=self._id(step.record_id),
            exit_code=step.exit_code if is_storable else None,
            media=tuple(filter(_SHA256.fullmatch, step.media)),
        )

    def title(self, run: Run) -> str:
        said = [s.text for kind in (Kind.PERSON, Kind.AGENT) for s in run.steps if s.kind == kind]
        # A reader may have cut its title from a step, and so through a secret.
        whole = next((text for text in said if is_cut_from(run.title, text)), "")
        return title_from(self._scrubbed(whole or run.title or next(filter(str.strip, said), "")))

    def name(self, text: str) -> str:
        if text not in self._names:
            self._names[text] = self._scrubbed(text)[:LONGEST_NAME]
        return self._names[text]

    def _id(self, text: str) -> str:
        """Two that were scrubbed must still differ, as they pair calls with their results."""
        return text if _UUID.fullmatch(text) or self.name(text) == text else digest(text)

    def _scrubbed(self, text: str) -> str:
        return self._scrubber.scrub(storable(text, instead=_UNKNOWN)).text if text else ""


def title_from(text: str) -> str:
    words = " ".join(text.split())
    if len(words) <= LONGEST_TITLE:
        return words
    return (words[:LONGEST_TITLE].rpartition(" ")[0] or words[:LONGEST_TITLE]) + "…"


def is_cut_from(title: str, text: str) -> bool:
    return bool(words := title.removesuffix("…")) and " ".join(text.split()).startswith(words)


def _clipped(text: str) -> str:
    """After scrubbing, so that no cut leaves half a secret. An error is often at the end."""
    if len(text) <= LONGEST_TEXT:
        return text
    half = LONGEST_TEXT // 2
    return f"{text[:half]}\n[{len(text) - LONGEST_TEXT:,} characters left out]\n{text[-half:]}"
