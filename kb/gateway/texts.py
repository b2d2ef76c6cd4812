"""Cleaning the strings that go to the model and come back from it."""

import re
from typing import Any

from kb.scrubbing.scrubber import Scrubber
from kb.scrubbing.site import site_scrubber
from kb.texts import storable

# A server may read `<|im_start|>`, `</s>` or `[INST]` in a message as the start of another one.
_TURN_MARKER = re.compile(
    r"<(?=[|｜]|/?s>|(?:start|end)_of_turn>|</?SYS>>)|\[(?=/?(?:INST|SYSTEM_PROMPT)\])"
)


def for_model(value: Any) -> Any:
    return _each_string(value, site_scrubber(), is_outgoing=True)


def from_model(value: Any) -> Any:
    return _each_string(value, site_scrubber(), is_outgoing=False)


def _each_string(value: Any, scrubber: Scrubber, *, is_outgoing: bool) -> Any:
    if isinstance(value, dict):
        return {
            key: _each_string(item, scrubber, is_outgoing=is_outgoing)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_each_string(item, scrubber, is_outgoing=is_outgoing) for item in value]
    if not isinstance(value, str):
        return value
    text = scrubber.scrub(storable(value)).text
    return _TURN_MARKER.sub(r"\g<0> ", text) if is_outgoing else text
