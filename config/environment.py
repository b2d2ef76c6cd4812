"""Reading settings from environment variables."""

import os
from urllib.parse import SplitResult, urlsplit

from config.errors import StartupError


def setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def listed(name: str) -> list[str]:
    return setting(name).replace(",", " ").split()


def one_of(name: str, *choices: str) -> str:
    chosen = setting(name).lower()
    if chosen and chosen not in choices:
        raise StartupError(f"{name} must be {', '.join(choices[:-1])} or {choices[-1]}.")
    return chosen


def whole_number(name: str, default: int, *, least: int) -> int:
    if not (digits := setting(name).replace(",", "").replace("_", "")):
        return default
    if not digits.isdecimal() or len(digits) > 10 or int(digits) < least:
        raise StartupError(f"{name} must be a whole number from {least}, such as {default}.")
    return int(digits)


def split_url(text: str) -> SplitResult | None:
    """None unless it has a host, and a port that is a number if it has one."""
    try:
        parts = urlsplit(text)
        return parts if parts.hostname and parts.port != 0 and " " not in text else None
    except ValueError:
        return None
