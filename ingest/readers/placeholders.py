"""Markup that cannot be converted stays on the page, labelled, with its source as text."""

import re

from kb.markup.fences import longest_ticks

_OPENING = "Not converted"


def inline_placeholder(label: str, source: str) -> str:
    text = " ".join(f"{_OPENING} ({label}): {source}".split()).removesuffix(":")
    ticks = "`" * (longest_ticks(text) + 1)
    return f"{ticks}{text}{' ' * text.endswith('`')}{ticks}"


def is_inline_placeholder(code: str) -> bool:
    return code.startswith(f"{_OPENING} (")


def block_placeholder(label: str, source: str) -> str:
    fence = "`" * max(3, longest_ticks(source) + 1)
    title = " ".join(re.sub(r"[^\w :./-]", " ", label).split())
    lines = [fence, *source.strip("\n").splitlines(), fence] if source.strip() else []
    return "\n".join(f"> {line}" for line in [f"[!note] {_OPENING}: {title}", *lines])
