"""One Slack message as plain text, with ids turned into names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from ingest.readers.threads.posts import Post
from ingest.readers.threads.records import Record, records_in, text_at

_REFERENCE = re.compile(r"<((?:[@#!]|[a-z]+:)[^<>|\s]+)(?:\|([^<>]*))?>")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
_MAX_BLOCK_DEPTH = 10
_PERSON = ("real_name", "profile.real_name", "profile.display_name", "display_name", "name")


@dataclass
class Directory:
    people: dict[str, str] = field(default_factory=lambda: {"USLACKBOT": "Slackbot"})
    channels: dict[str, str] = field(default_factory=dict)

    def add_person(self, user_id: str, profile: Any) -> None:
        if user_id and (name := text_at(profile, *_PERSON)):
            self.people.setdefault(user_id, name)
            self.people.setdefault(text_at(profile, "profile.bot_id") or user_id, name)

    def learn_from(self, message: Record) -> None:
        """Guests are in no list of people, and old bots are named only when they are added."""
        self.add_person(text_at(message, "user"), message.get("user_profile"))
        added = message.get("subtype") == "bot_add" and _REFERENCE.search(text_at(message, "text"))
        if added:
            self.add_person(text_at(message, "bot_id"), {"name": added[2]})

    def post(self, message: Record) -> Post:
        user = text_at(message, "user", "comment.user")
        other = text_at(message, "username", "bot_profile.name")
        bot = text_at(message, "bot_id")
        author = self.people.get(user) or other or user or self.people.get(bot, bot) or "Unknown"
        parts = [text_at(message, "text", "comment.comment")]
        # Where there are blocks, `text` is the same in short, or only a notice for a phone.
        blocks = records_in(message.get("blocks"))
        parts += _block_texts([b for b in blocks if b.get("type") != "rich_text" or not parts[0]])
        parts += [line for item in records_in(message.get("attachments")) for line in _quoted(item)]
        parts += map(_file, records_in(message.get("files") or [message.get("file")]))
        text = "\n".join(dict.fromkeys(filter(None, parts)))
        return Post(author, date_of(message), self.readable(text))

    def readable(self, text: str) -> str:
        text = _REFERENCE.sub(lambda match: self._named(match[1], match[2] or ""), text)
        return re.sub("|".join(_ENTITIES), lambda match: _ENTITIES[match[0]], text)

    def _named(self, target: str, label: str) -> str:
        sign, name = target[0], target[1:]
        if sign == "@":
            return f"@{self.people.get(name) or label or name}"
        if sign == "#":
            return f"#{self.channels.get(name) or label or name}"
        if sign == "!":
            return label or f"@{name}"
        # Slack makes a link of a typed `example.com`, and keeps what was typed as its label.
        is_typed = label in (target, target.partition(":")[2].removeprefix("//"))
        return f"{label} ({target})" if label and not is_typed else label or target


def date_of(message: Record) -> datetime | None:
    try:
        return datetime.fromtimestamp(float(text_at(message, "ts")), UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _block_texts(blocks: list[Record], depth: int = 0) -> Iterator[str]:
    for block in blocks if depth < _MAX_BLOCK_DEPTH else ():
        inner = [*records_in(block.get("elements")), *records_in(block.get("fields"))]
        if block.get("type") in ("rich_text_section", "rich_text_preformatted", "rich_text_quote"):
            yield "".join(map(_run_text, inner))
        else:
            yield text_at(block, "text.text", "text", "alt_text")
            yield from _block_texts(inner, depth + 1)


def _run_text(run: Record) -> str:
    forms = {"user_id": "<@{}>", "channel_id": "<#{}>", "range": "<!{}>", "name": ":{}:"}
    for key, form in forms.items():
        if value := text_at(run, key):
            return form.format(value)
    address, text = text_at(run, "url"), text_at(run, "text")
    return f"<{address}|{text}>" if address else text


def _quoted(attachment: Record) -> list[str]:
    title, address = text_at(attachment, "title"), text_at(attachment, "title_link")
    # A preview repeats an address that its message has.
    if title and address and not text_at(attachment, "from_url", "original_url"):
        title = f"{title} ({address})"
    lines = [text_at(attachment, "pretext"), text_at(attachment, "author_name"), title]
    lines.append(text_at(attachment, "text"))
    for item in records_in(attachment.get("fields")):
        lines.append(f"{text_at(item, 'title')}: {text_at(item, 'value')}")
    lines += _block_texts(records_in(attachment.get("blocks")))
    text = "\n".join(filter(None, lines)) or text_at(attachment, "fallback")
    text = "\n".join(filter(None, [text, text_at(attachment, "footer")]))
    return ["\n".join(f"> {line}" for line in text.split("\n"))] if text else []


def _file(file: Record) -> str:
    """Never its address, which holds an access token."""
    name = text_at(file, "name", "title") or "no longer in Slack"
    if (title := text_at(file, "title")) not in name:
        name = f"{title} ({name})"
    return f"[File, not in the export: {name}]\n{text_at(file, 'plain_text', 'preview')}".strip()
