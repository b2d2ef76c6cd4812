"""Making what a reader gives fit to store: without secrets, and within a page's limits."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ingest.documents import Document, Evidence, Stamp, Version
from kb.actions.writing import LONGEST_SUMMARY
from kb.content import LONGEST_DESCRIPTION, LONGEST_TAG, LONGEST_TITLE, MOST_TAGS
from kb.moments import in_utc
from kb.scrubbing.scrubber import BUILT_IN, Scrubber, marker_for
from kb.texts import clipped_line, storable

LONGEST_AUTHOR = 200
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
# Longer secrets are keys, which are known by their shape wherever they stand.
_TRACEABLE = re.compile(r"\S{8,500}")


class Cleaner:
    """Scrubs the texts of one page or file.

    Conversion can part a secret from the name that gave it away, or put escapes inside it. So
    what is found in one text is also taken out of those that follow.
    """

    def __init__(self, scrubber: Scrubber = BUILT_IN) -> None:
        self._scrubber = scrubber
        self._rules: dict[str, str] = {}
        # A text with no secret in it, nor therefore in any part of it.
        self._harmless = ""

    @property
    def secrets(self) -> int:
        return len(self._rules)

    def original(self, text: str) -> str:
        clean = self.text(text)
        self._harmless = text if clean == text else ""
        return clean

    def text(self, text: str) -> str:
        if text in self._harmless:
            return text
        text = self._scrub(storable(text))
        if "\\" in text:
            escaped = "\n".join(filter(_ESCAPE.search, text.split("\n")))
            self._scrub(_ESCAPE.sub(r"\1", escaped))
        for value, rule in self._rules.items():
            is_there = value[-8:].replace("\\", "") in text.replace("\\", "")
            if is_there and _TRACEABLE.fullmatch(value) and not value.isalpha():
                spelling = r"\\?".join(map(re.escape, value))
                pattern = rf"(?<![A-Za-z0-9])\\?{spelling}(?![A-Za-z0-9])"
                text = re.sub(pattern, marker_for(rule), text)
        return text

    def document(self, document: Document) -> Document:
        body = self.text(document.body)
        history = tuple(Version(self.text(one.body), one.stamp) for one in document.history)
        remarks = tuple(replace(one, body=self.text(one.body)) for one in document.remarks)
        fields = json.loads(json.dumps(document.fields, default=str))
        document = replace(
            document, body=body, history=history, remarks=remarks, fields=fields, original=None
        )
        # A scan has a fixed cost, so the many short texts share one unless it finds something.
        labels = "\n\n".join(dict.fromkeys(_labels(document)))
        return _fitted(document if self.text(labels) == labels else self._labels(document))

    def evidence(self, evidence: Evidence) -> Evidence:
        return replace(
            evidence,
            text=self.original(evidence.text),
            path=self.text(evidence.path),
            title=clipped_line(self.text(evidence.title), LONGEST_TITLE),
            stamp=_fitted_stamp(self._stamp(evidence.stamp)),
        )

    def _scrub(self, text: str) -> str:
        result = self._scrubber.scrub(text)
        self._rules.update(zip(result.values, result.rules, strict=True))
        return result.text

    def _labels(self, document: Document) -> Document:
        return replace(
            document,
            path=self.text(document.path),
            title=self.text(document.title),
            description=self.text(document.description),
            tags=tuple(map(self.text, document.tags)),
            aliases=tuple(map(self.text, document.aliases)),
            unconverted=tuple(map(self.text, document.unconverted)),
            fields=self._value("", document.fields),
            stamp=self._stamp(document.stamp),
            history=tuple(replace(one, stamp=self._stamp(one.stamp)) for one in document.history),
            remarks=tuple(replace(one, stamp=self._stamp(one.stamp)) for one in document.remarks),
        )

    def _stamp(self, stamp: Stamp) -> Stamp:
        return replace(stamp, author=self.text(stamp.author), summary=self.text(stamp.summary))

    def _value(self, name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.text(key): self._value(key, item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._value(name, item) for item in value]
        if not isinstance(value, str):
            return value
        # The name may be all that shows the value to be a secret.
        prefix = f"{self.text(name)}: "
        return self.text(prefix + value).removeprefix(prefix)


def _labels(document: Document) -> Iterator[str]:
    yield from (document.path, document.title, document.description)
    yield from (*document.tags, *document.aliases, *document.unconverted)
    yield from _named_values("", document.fields)
    stamps = [one.stamp for one in document.history] + [one.stamp for one in document.remarks]
    for stamp in (document.stamp, *stamps):
        yield from (stamp.author, stamp.summary)


def _named_values(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield key
            yield from _named_values(key, item)
    elif isinstance(value, list):
        for item in value:
            yield from _named_values(name, item)
    elif isinstance(value, str):
        yield f"{name}: {value}"


def _fitted(document: Document) -> Document:
    """What had to be shortened is kept whole in `fields.shortened`."""
    title = document.title.strip() or document.path.rpartition("/")[2].strip() or "Untitled"
    fitted = replace(
        document,
        title=clipped_line(title, LONGEST_TITLE),
        description=clipped_line(document.description, LONGEST_DESCRIPTION),
        tags=_names(document.tags, LONGEST_TAG),
        aliases=_names(document.aliases, LONGEST_TITLE),
        stamp=_fitted_stamp(document.stamp),
        history=tuple(replace(one, stamp=_fitted_stamp(one.stamp)) for one in document.history),
        remarks=tuple(replace(one, stamp=_fitted_stamp(one.stamp)) for one in document.remarks),
    )
    too_long = {
        "title": len(title) > LONGEST_TITLE and title,
        "description": len(document.description) > LONGEST_DESCRIPTION and document.description,
        "tags": _overflows(document.tags, LONGEST_TAG) and list(document.tags),
        "aliases": _overflows(document.aliases, LONGEST_TITLE) and list(document.aliases),
    }
    if whole := {name: value for name, value in too_long.items() if value}:
        return replace(fitted, fields={**fitted.fields, "shortened": whole})
    return fitted


def _overflows(names: Sequence[str], longest: int) -> bool:
    return len(names) > MOST_TAGS or any(len(name) > longest for name in names)


def _names(names: Sequence[str], longest: int) -> tuple[str, ...]:
    return tuple(clipped_line(name, longest) for name in names[:MOST_TAGS])


def _fitted_stamp(stamp: Stamp) -> Stamp:
    date = None
    with suppress(ValueError):
        date = in_utc(stamp.date) if stamp.date else None
    return Stamp(
        author=clipped_line(stamp.author, LONGEST_AUTHOR),
        date=date,
        summary=clipped_line(stamp.summary, LONGEST_SUMMARY),
    )
