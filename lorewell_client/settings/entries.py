from __future__ import annotations

from typing import Any, NamedTuple

from lorewell_client.errors import ClientError
from lorewell_client.files import PRIVATE_FOLDER

LAUNCHER = f"{PRIVATE_FOLDER}/run"


class Entry(NamedTuple):
    """Something that a settings file should hold."""

    path: list[str]
    value: Any
    # True if `path` leads to a list that should hold the value.
    is_item: bool = False


class Unusable(ClientError):
    """The file is left alone. The message follows its name."""


def is_ours(value: object) -> bool:
    """By the command that it runs, so that a hook whose time-out was changed is still known."""
    return LAUNCHER in str(value)


def syntax_error(language: str, text: str, position: int) -> Unusable:
    line = text.count("\n", 0, position) + 1
    return Unusable(f"is not valid {language} at line {line}")


def name_clash(entry: Entry) -> Unusable:
    return Unusable(f"has its own {'.'.join(entry.path)}, which is in the way")


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
