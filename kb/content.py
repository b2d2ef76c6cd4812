"""An artifact's content as a value: its limits, and how two edits of it merge."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from kb.errors import InvalidInput
from kb.merging import merge_lists, merge_mappings, merge_text, merge_value

LONGEST_TITLE = 500
LONGEST_DESCRIPTION = 1_000
LONGEST_BODY = 2_000_000
LONGEST_FIELDS = 200_000
LONGEST_TAG = 100
MOST_TAGS = 100
DEEPEST_FIELDS = 40


@dataclass(frozen=True, kw_only=True)
class Content:
    title: str
    kind: str = "note"
    description: str = ""
    body: str = ""
    fields: dict[str, Any] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def with_changes(self, changes: Mapping[str, Any]) -> "Content":
        if unknown := changes.keys() - vars(self).keys():
            raise InvalidInput(f"A page has no {min(unknown)!r}.")
        return replace(self, **changes)

    def changes_from(self, base: "Content") -> dict[str, Any]:
        return {name: new for name, new in vars(self).items() if new != getattr(base, name)}


def checked(content: Content) -> Content:
    """Tidy the one-line parts and refuse what cannot be stored. The body stays byte for byte."""
    _check_types(content)
    tidy = replace(
        content,
        title=one_line(content.title, "The title", LONGEST_TITLE),
        description=one_line(content.description, "The description", LONGEST_DESCRIPTION),
        tags=_names(content.tags, "tag", LONGEST_TAG),
        aliases=_names(content.aliases, "alias", LONGEST_TITLE),
    )
    if not tidy.title:
        raise InvalidInput("A page needs a title.")
    check_text(tidy.body, "The body", LONGEST_BODY)
    check_json(tidy.fields, "The fields")
    return tidy


def merge_content(*, base: Content, ours: Content, theirs: Content) -> Content:
    """Raises MergeConflict where both sides changed the same place differently."""
    return Content(
        kind=merge_value(base.kind, ours.kind, theirs.kind),
        title=merge_value(base.title, ours.title, theirs.title),
        description=merge_value(base.description, ours.description, theirs.description),
        body=merge_text(base.body, ours.body, theirs.body),
        fields=merge_mappings(base.fields, ours.fields, theirs.fields),
        tags=merge_lists(base.tags, ours.tags, theirs.tags),
        aliases=merge_lists(base.aliases, ours.aliases, theirs.aliases),
    )


def one_line(text: str, what: str, longest: int) -> str:
    line = " ".join(text.split())
    check_text(line, what, longest)
    return line


def check_text(text: str, what: str, longest: int) -> None:
    if len(text) > longest:
        raise InvalidInput(f"{what} has {len(text):,} characters; the limit is {longest:,}.")
    if "\x00" in text:
        raise InvalidInput(f"{what} contains a NUL character, which cannot be stored.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InvalidInput(f"{what} contains half of a Unicode surrogate pair.") from None


def check_json(value: Any, what: str) -> None:
    for text in _strings(value, what, depth=0):
        check_text(text, f"A value in {what.lower()}", LONGEST_FIELDS)
    try:
        size = len(json.dumps(value, ensure_ascii=False, allow_nan=False))
    except (TypeError, ValueError):
        raise InvalidInput(f"{what} must be plain JSON, with finite numbers.") from None
    if size > LONGEST_FIELDS:
        raise InvalidInput(f"{what} take {size:,} characters; the limit is {LONGEST_FIELDS:,}.")


def _check_types(content: Content) -> None:
    for name, value in vars(content).items():
        if name in ("tags", "aliases"):
            if not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
                raise InvalidInput(f"A page's {name} must be a list of words.")
        elif name == "fields":
            if not isinstance(value, dict):
                raise InvalidInput("A page's fields must be a JSON object.")
        elif not isinstance(value, str):
            raise InvalidInput(f"A page's {name} must be text.")


def _strings(value: Any, what: str, *, depth: int) -> Iterator[str]:
    if depth > DEEPEST_FIELDS:
        raise InvalidInput(f"{what} are nested more than {DEEPEST_FIELDS} deep.")
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(item, what, depth=depth + 1)


def _names(names: list[str], what: str, longest: int) -> list[str]:
    if len(names) > MOST_TAGS:
        raise InvalidInput(f"A page's {what} list may have at most {MOST_TAGS} entries.")
    lines = (one_line(name, f"One {what}", longest) for name in names)
    return list(dict.fromkeys(filter(None, lines)))
