"""Text as Markdown code, with more backticks round it than any run that it holds."""

import re


def fenced(text: str) -> str:
    fence = "`" * max(3, longest_ticks(text) + 1)
    return f"{fence}\n{text}\n{fence}\n"


def inline_code(line: str) -> str:
    ticks = "`" * (longest_ticks(line) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"


def longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
