"""A Slack workspace export: lists of people and channels, and a file for each channel's day."""

import posixpath
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ingest.documents import Evidence, Files, Item, Skipped
from ingest.readers.threads.posts import thread_evidence
from ingest.readers.threads.records import Record, read_records, text_at
from ingest.readers.threads.slack_messages import Directory, date_of
from kb.errors import InvalidInput

_DAY_FILE = re.compile(r"[^/]+/\d{4}-\d\d-\d\d\.json", re.IGNORECASE)
_CHANNEL_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_PEOPLE_LISTS = ("users.json", "org_users.json")
_LONGEST_SUBJECT = 80


@dataclass(frozen=True)
class _Channel:
    # Its id, which outlasts a change of name.
    key: str
    label: str
    is_restricted: bool


def is_export(files: Files) -> bool:
    return _root(files) is not None


def read_export(files: Files) -> Iterator[Item]:
    root, directory = _root(files) or "", Directory()
    within = {path[len(root) :]: path for path in files.paths if path.startswith(root)}
    lists: dict[str, list[Record]] = defaultdict(list)
    for name, path in within.items():
        if name.lower() in (*_CHANNEL_LISTS, *_PEOPLE_LISTS):
            try:
                lists[name.lower()] += read_records(files, path)
            except InvalidInput as error:
                yield Skipped(path, str(error))
    for person in (person for name in _PEOPLE_LISTS for person in lists[name]):
        directory.add_person(text_at(person, "id"), person)
    channels = _channels(lists, directory)
    days: dict[str, list[str]] = defaultdict(list)
    for name in filter(_DAY_FILE.fullmatch, within):
        days[posixpath.dirname(name)].append(within[name])
    for folder, paths in days.items():
        # Nothing says that a channel which is in no list is public.
        channel = channels.get(folder) or _Channel(folder, f"#{folder}", is_restricted=True)
        yield from _read_channel(files, folder, paths, channel, directory)


def _root(files: Files) -> str | None:
    lists = (p for p in files.paths if posixpath.basename(p).lower() in _CHANNEL_LISTS)
    # Further down, it is somebody's test data.
    roots = sorted({path[: path.rfind("/") + 1] for path in lists if path.count("/") <= 1})
    for root in roots:
        inside = [path[len(root) :] for path in files.paths if path.startswith(root)]
        if 2 * len(inside) > len(files.paths) and any(map(_DAY_FILE.fullmatch, inside)):
            return root
    return None


def _channels(lists: dict[str, list[Record]], directory: Directory) -> dict[str, _Channel]:
    """By folder. The lists of private ones come last, so that they win a clash of names."""
    channels = {}
    for list_name in _CHANNEL_LISTS:
        for record in lists[list_name]:
            key, name = text_at(record, "id", "name"), text_at(record, "name")
            flags = any(record.get(flag) for flag in ("is_private", "is_im", "is_mpim"))
            is_restricted = flags or list_name != "channels.json"
            label = f"#{name}"
            if not name or list_name == "mpims.json":
                members = record["members"] if isinstance(record.get("members"), list) else []
                people = [directory.people.get(str(member), str(member)) for member in members]
                label = f"Direct messages of {', '.join(people) or key}"
            elif not is_restricted:
                directory.channels[key] = name
            channels[key] = channels[name or key] = _Channel(key, label, is_restricted)
    return channels


def _read_channel(
    files: Files, folder: str, paths: list[str], channel: _Channel, directory: Directory
) -> Iterator[Item]:
    messages: dict[str, Record] = {}
    for path in paths:
        try:
            for index, message in enumerate(read_records(files, path)):
                directory.learn_from(message)
                # Exports for compliance log each edit and deletion beside the message itself.
                if message.get("subtype") not in ("message_changed", "message_deleted"):
                    messages[text_at(message, "ts") or f"{path}#{index}"] = message
        except InvalidInput as error:
            shown = f"(a private conversation)/{posixpath.basename(path)}"
            yield Skipped(shown if channel.is_restricted else path, str(error))
    for name, thread in _threads(messages).items():
        yield from _evidence(folder, name, thread, channel, directory)


def _threads(messages: dict[str, Record]) -> dict[str, list[Record]]:
    """By the `ts` of its first message. Messages in no thread are a conversation for each day."""
    starts = {text_at(message, "thread_ts") for message in messages.values()}
    threads: dict[str, list[Record]] = defaultdict(list)
    for stamp in sorted(messages, key=lambda stamp: (len(stamp.partition(".")[0]), stamp)):
        message = messages[stamp]
        day = f"{date:%Y-%m-%d}" if (date := date_of(message)) else "undated"
        threads[text_at(message, "thread_ts") or (stamp if stamp in starts else day)].append(
            message
        )
    return threads


def _evidence(
    folder: str, name: str, messages: list[Record], channel: _Channel, directory: Directory
) -> Iterator[Evidence]:
    posts = [directory.post(message) for message in messages]
    day = f"{posts[0].date:%Y-%m-%d}" if posts[0].date else "undated"
    # Whole words only: half of a secret would get past the scrubber.
    opening = posts[0].text[:1000]
    subject = textwrap.shorten(
        opening, _LONGEST_SUBJECT, placeholder="…", break_long_words=False, break_on_hyphens=False
    )
    file_name = day if name == day else f"{day} thread {re.sub(r'[^0-9.]', '', name)}"
    yield from thread_evidence(
        key=f"{channel.key}/{name}",
        path=f"{folder}/{file_name}",
        title=f"{channel.label}, {day}" + (f": {subject}" if subject and name != day else ""),
        facts=[],
        posts=posts,
        is_restricted=channel.is_restricted,
    )
