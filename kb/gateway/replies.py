"""Reading what a server sent. Nothing about its shape is taken on trust."""

import json
from dataclasses import dataclass, field
from typing import Any

from kb.gateway.failures import Outcome

_MOST_TOKENS = 10**9
_MOST_OPENINGS = 20


@dataclass(frozen=True)
class Exchange:
    outcome: Outcome
    content: str = field(default="", repr=False)
    # None where the cost is unknown.
    tokens: int | None = None
    http_status: int | None = None
    complaint: str = field(default="", repr=False)
    retry_after: int = 0


def read_completion(body: bytes) -> Exchange:
    try:
        completion = json.loads(body)
        choice = completion["choices"][0]
        ending, message = choice.get("finish_reason"), choice.get("message") or {}
        content, refusal = message.get("content"), message.get("refusal")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Exchange(Outcome.MALFORMED)
    tokens = _tokens_in(completion.get("usage"))
    if refusal or ending == "content_filter":
        return Exchange(Outcome.REFUSED, tokens=tokens)
    if ending == "length":
        return Exchange(Outcome.CUT_OFF, tokens=tokens)
    if not isinstance(content, str):
        return Exchange(Outcome.MALFORMED, tokens=tokens)
    return Exchange(Outcome.DONE, content, tokens)


def object_in(content: str, schema: dict[str, Any]) -> dict[str, Any] | None:
    """The first JSON object that fits. An unconstrained model wraps it in prose or a fence."""
    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(_without_lengths(schema))
    text = content.rpartition("</think>")[2]
    start = -1
    for _ in range(_MOST_OPENINGS):
        if (start := text.find("{", start + 1)) < 0:
            break
        try:
            value: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, start)[0]
            if validator.is_valid(value):
                return value
        except (ValueError, RecursionError):
            continue
    return None


def _without_lengths(schema: Any) -> Any:
    """Lengths stop a model that rambles. One long item is no reason to lose the others."""
    if not isinstance(schema, dict):
        return schema
    lengths = ("maxItems", "maxLength")
    return {key: _without_lengths(part) for key, part in schema.items() if key not in lengths}


def _tokens_in(usage: object) -> int | None:
    if not isinstance(usage, dict):
        return None
    prompt, reply, total = (
        count if isinstance(count := usage.get(f"{part}_tokens"), int) and count > 0 else 0
        for part in ("prompt", "completion", "total")
    )
    # Some servers count reasoning in the total alone; others report zeros for everything.
    return min(max(total, prompt + reply), _MOST_TOKENS) if prompt or total else None
