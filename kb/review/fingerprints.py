"""What makes two proposals the same one. A fingerprint is a hash, so it keeps no text."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from kb.content import Content
from kb.json_text import json_digest
from kb.review.grounds import Grounds

_CITATION = re.compile(r"^ {0,3}\[\^[^\]\s]{1,50}\]: *\[\[.*$|(?<=\S)\[\^\w{1,50}\]", re.MULTILINE)


def of_page(content: Content) -> str:
    """Letter case, spacing, tags and citations make no difference."""
    words = (content.title, content.description, _CITATION.sub("", content.body))
    fields = {name: value for name, value in content.fields.items() if name != "frontmatter"}
    return _digest("new", content.kind, [text.casefold().split() for text in words], fields)


def of_edit(page_id: str, before: Content, after: Content) -> str:
    """Only what the edit changes counts, so it is the same edit on a later version."""
    changes = after.changes_from(before)
    if "body" in changes:
        old, new = _lines(before.body), _lines(after.body)
        # An edit that only moves or respaces lines is known by its whole text.
        if old != new:
            changes["body"] = [sorted((old - new).elements()), sorted((new - old).elements())]
    if "fields" in changes:
        names = before.fields.keys() | after.fields.keys()
        changes["fields"] = {
            name: after.fields.get(name)
            for name in names
            if after.fields.get(name) != before.fields.get(name)
        }
    for name in changes.keys() & {"tags", "aliases"}:
        was, now = set(getattr(before, name)), set(changes[name])
        changes[name] = [sorted(was - now), sorted(now - was)]
    return _digest("edit", page_id, changes)


def of_merge(page_ids: Iterable[str]) -> str:
    """Whichever page stays, and however the text is worded."""
    return _digest("merge", sorted(page_ids))


def of_ending(operation: str, page_id: str, successor_id: str | None) -> str:
    return _digest(operation, page_id, successor_id)


def on_grounds(fingerprint: str, grounds: Grounds) -> str:
    """Other figures make another case. Whoever counts them judges if they differ enough."""
    return _digest(fingerprint, grounds.name, grounds.figures)


def _lines(text: str) -> Counter[str]:
    return Counter(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _digest(*parts: Any) -> str:
    return json_digest(parts)
