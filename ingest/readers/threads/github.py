"""Issues and pull requests, from the REST API, `gh --json`, or a backup tool."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ingest.documents import Evidence, Files, Item, Skipped, TextFile
from ingest.readers.file_types import is_readable
from ingest.readers.reading import read_documents
from ingest.readers.repositories.source_files import is_code
from ingest.readers.texts import text_file
from ingest.readers.threads.posts import Post, thread_evidence
from ingest.readers.threads.records import (
    Record,
    read_records,
    records_in,
    start_of,
    text_at,
    value_at,
)
from kb.errors import InvalidInput
from kb.moments import in_utc

_SAMPLE = 12
_ADDRESS = re.compile(r"/([\w.-]+/[\w.-]+)/(?:issues|pulls?)/(\d{1,12})\b")
_SIGNS = [
    re.compile(rb'"(?:number|issue_url|pull_request_url)"\s*:'),
    re.compile(rb'"(?:title|body)"\s*:'),
    re.compile(rb'"(?:login|state|comments)"\s*:|/issues/\d'),
]
_REPLIES = ("comments", "comment_data", "events", "timeline", "reviews", "review_data")
_ACTIONS = {"closed": "closed this", "reopened": "reopened this", "merged": "merged this"}
_LAST = datetime.max.replace(tzinfo=UTC)


@dataclass
class _Thread:
    title: str = ""
    facts: list[str] = field(default_factory=list)
    opening: Post | None = None
    updated: str = ""
    # A dictionary, since one comment may be both in a timeline and in a file of comments.
    replies: dict[Post, None] = field(default_factory=dict)


def is_export(files: Files) -> bool:
    """A repository may keep such files as test data, so they must be all but alone."""
    paths = _json_paths(files)
    if any(is_code(p) and not p.endswith(".gitignore") for p in files.paths):
        return False
    if not paths or sum(map(is_readable, files.paths)) > min(len(paths), 2):
        return False
    named = [path for path in paths if re.search("issue|pull", path, re.IGNORECASE)]
    starts = (start_of(files, path) for path in (named + paths)[:_SAMPLE])
    return any(all(sign.search(start) for sign in _SIGNS) for start in starts)


def read_export(files: Files) -> Iterator[Item]:
    threads: dict[tuple[str, int], _Thread] = defaultdict(_Thread)
    for path in _json_paths(files):
        try:
            if not sum(_add(record, threads) for record in _unwrapped(files, path)):
                yield Skipped(path, "It holds no issue, pull request or comment.")
        except InvalidInput as error:
            yield Skipped(path, str(error))
    beside = [text_file(files, path) for path in filter(is_readable, files.paths)]
    yield from (file for file in beside if isinstance(file, Skipped))
    yield from read_documents([file for file in beside if isinstance(file, TextFile)])
    for (repository, number), thread in sorted(threads.items()):
        yield from _evidence(repository, number, thread)


def _json_paths(files: Files) -> list[str]:
    return [path for path in files.paths if path.lower().endswith((".json", ".jsonl", ".ndjson"))]


def _unwrapped(files: Files, path: str) -> Iterator[Record]:
    for record in read_records(files, path):
        # The search API's answer.
        yield from records_in(record["items"]) if "items" in record else [record]


def _add(record: Record, threads: dict[tuple[str, int], _Thread]) -> bool:
    inner = (record.get(key) for key in ("issue", "pull"))
    issue = next((value for value in inner if isinstance(value, dict)), record)
    address = _ADDRESS.search(text_at(issue, "issue_url", "pull_request_url", "html_url", "url"))
    number = address[2] if address else text_at(issue, "number")
    is_issue = bool(text_at(issue, "title")) and "open_issues" not in issue
    if not re.fullmatch(r"\d{1,12}", number) or not (is_issue or "body" in record):
        return False
    thread = threads[address[1] if address else "", int(number)]
    updated = text_at(issue, "updated_at", "updatedAt")
    if is_issue and updated >= thread.updated:
        thread.title, thread.facts, thread.updated = text_at(issue, "title"), _facts(issue), updated
        thread.opening = Post(_author(issue), _date(issue), text_at(issue, "body"), "opened this")
    lists = [value_at(record, f"{key}.nodes") or record.get(key) for key in _REPLIES]
    replies = [reply for value in lists for reply in records_in(value)] if is_issue else [record]
    thread.replies |= dict.fromkeys(filter(None, map(_reply, replies)))
    return True


def _facts(issue: Record) -> list[str]:
    address = text_at(issue, "html_url", "url")
    is_pull = bool(issue.get("pull_request")) or "head" in issue or "/pull/" in address
    merged = text_at(issue, "merged_at", "mergedAt", "pull_request.merged_at")
    state = "merged" if merged else text_at(issue, "state").lower()
    reason = text_at(issue, "state_reason", "stateReason").lower().replace("_", " ")
    values = {
        "Pull request" if is_pull else "Issue": ", ".join(filter(None, [state, reason])),
        "Labels": _names(issue.get("labels"), "name"),
        "Assigned to": _names(issue.get("assignees"), "login"),
        "Milestone": text_at(issue, "milestone.title"),
        "Address": address,
    }
    return [f"{name}: {value}" for name, value in values.items() if value]


def _names(listed: object, key: str) -> str:
    items = listed if isinstance(listed, list) else []
    return ", ".join(item if isinstance(item, str) else text_at(item, key) for item in items)


def _reply(record: Record) -> Post | None:
    text, event = text_at(record, "body"), text_at(record, "event")
    action = _ACTIONS.get(event, "")
    if file := text_at(record, "path"):
        action = f"on {file}"
    elif (verdict := text_at(record, "state").lower()) in ("approved", "changes_requested"):
        action = "approved this" if verdict == "approved" else "asked for changes"
    return Post(_author(record), _date(record), text, action) if text or action else None


def _author(record: Record) -> str:
    """GitHub's own name for an account that was deleted."""
    return text_at(record, "user.login", "author.login", "actor.login", "user", "author") or "ghost"


def _date(record: Record) -> datetime | None:
    written = text_at(record, "created_at", "createdAt", "submitted_at", "submittedAt")
    try:
        return in_utc(datetime.fromisoformat(written))
    except ValueError:
        return None


def _evidence(repository: str, number: int, thread: _Thread) -> Iterator[Evidence]:
    replies = sorted(thread.replies, key=lambda post: post.date or _LAST)
    posts = [thread.opening, *replies] if thread.opening else replies
    title = thread.title or "comments on an issue that is not in the export"
    if posts:
        yield from thread_evidence(
            key=f"{repository}#{number}",
            path=f"{repository}/issues/{number}".lstrip("/"),
            title=f"{repository}#{number}: {title}",
            facts=thread.facts,
            posts=posts,
        )
