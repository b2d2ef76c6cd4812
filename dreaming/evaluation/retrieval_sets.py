"""Reads a folder with corpus.jsonl and questions.jsonl."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dateutil.parser import parse as parse_date

from ingest.decoding import decode_any_length
from kb.errors import InvalidInput

LARGEST_FILE = 500 * 2**20


@dataclass(frozen=True)
class SetDocument:
    id: str
    title: str
    text: str
    group: str
    date: datetime | None


@dataclass(frozen=True)
class SetQuestion:
    text: str
    gold: list[str]
    group: str


@dataclass(frozen=True)
class RetrievalSet:
    name: str
    documents: list[SetDocument]
    # Those that have gold documents.
    questions: list[SetQuestion]


def read_set(folder: Path) -> RetrievalSet:
    documents: dict[tuple[str, str], SetDocument] = {}
    for place, row in _rows(folder / "corpus.jsonl"):
        document = _document(place, row)
        if documents.setdefault((document.group, document.id), document) is not document:
            raise InvalidInput(f"{place} repeats the id {document.id!r}.")
    questions = []
    for place, row in _rows(folder / "questions.jsonl"):
        question = _question(place, row)
        if unknown := [one for one in question.gold if (question.group, one) not in documents]:
            raise InvalidInput(f"{place} names {unknown[0]!r}, which its group's corpus lacks.")
        if question.gold:
            questions.append(question)
    if not questions:
        raise InvalidInput("questions.jsonl has no question with a gold document.")
    return RetrievalSet(folder.resolve().name, list(documents.values()), questions)


def _document(place: str, row: dict[str, Any]) -> SetDocument:
    try:
        written = parse_date(str(row["date"])) if row.get("date") else None
    except (ValueError, OverflowError):
        raise InvalidInput(f"{place} has a date that cannot be read.") from None
    return SetDocument(
        id=_text(place, row, "id"),
        title=str(row.get("title") or ""),
        text=_text(place, row, "text"),
        group=_group(row),
        date=written and written.replace(tzinfo=written.tzinfo or UTC),
    )


def _question(place: str, row: dict[str, Any]) -> SetQuestion:
    gold = row.get("gold")
    if not isinstance(gold, list):
        raise InvalidInput(f"{place} needs `gold`, a list of document ids.")
    return SetQuestion(_text(place, row, "question"), [*dict.fromkeys(map(str, gold))], _group(row))


def _group(row: dict[str, Any]) -> str:
    return "" if row.get("group") is None else str(row["group"])


def _text(place: str, row: dict[str, Any], key: str) -> str:
    if not isinstance(row.get(key), str | int):
        raise InvalidInput(f"{place} needs `{key}`, as text.")
    return str(row[key])


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InvalidInput(f"{path.name} is larger than {LARGEST_FILE // 2**20} MB.")
        text = decode_any_length(path.read_bytes())
    except OSError as error:
        raise InvalidInput(f"Cannot read {path} ({error.strerror}).") from None
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"Line {number} of {path.name}"
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise InvalidInput(f"{place} is not a JSON object.")
        yield place, {key.lower(): value for key, value in row.items()}
