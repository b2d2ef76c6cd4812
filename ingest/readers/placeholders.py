"""Markup that cannot be converted stays on the page, labelled, with its source as text."""

import re

from kb.markup.fences import longest_ticks


def inline_placeholder(label: str, source: str) -> str:
    text = " ".join(f"Not converted ({label}): {source}".split()).removesuffix(":")
    ticks = "`" * (longest_ticks(text) + 1)
    return f"{ticks}{text}{' ' * text.endswith('`')}{ticks}"


def block_placeholder(label: str, source: str) -> str:
    fence = "`" * max(3, longest_ticks(source) + 1)
    title = " ".join(re.sub(r"[^\w :./-]", " ", label).split())
    lines = [fence, *source.strip("\n").splitlines(), fence] if source.strip() else []
    return "\n".join(f"> {line}" for line in [f"[!note] Not converted: {title}", *lines])
