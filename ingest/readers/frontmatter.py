"""The block of metadata at the top of a file."""

import re
from dataclasses import dataclass, field
from typing import Any

from ingest.readers import metadata
from ingest.readers.prose import flattened

_OPENING = re.compile(r"\s*(---|\+\+\+)[ \t]*\n")
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*$\n?", re.MULTILINE),
}
_KEY_LINE = re.compile(r"""["']?(\w[\w .-]{0,60}?)["']?[ \t]*[:=](?!//)(.*)""")


@dataclass(frozen=True)
class Frontmatter:
    values: dict[str, Any] = field(default_factory=dict)
    # The block as written, if it did not parse. `values` is then a line-by-line reading.
    invalid_source: str = ""

    def key(self, *names: str) -> str | None:
        """The first of these keys that has a value, as it is spelled here."""
        for name in names:
            for key, value in self.values.items():
                if comparable_key(key) == comparable_key(name) and value not in (None, "", []):
                    return key
        return None

    def get(self, *names: str) -> Any:
        key = self.key(*names)
        return None if key is None else self.values[key]

    def text(self, *names: str) -> str:
        return as_text(self.get(*names))


def comparable_key(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).lower()


def as_text(value: Any) -> str:
    """A single value as one line; "" for a list, a mapping or nothing."""
    if value is None or isinstance(value, list | dict):
        return ""
    return str(value).lower() if isinstance(value, bool) else flattened(str(value))


def split_frontmatter(text: str) -> tuple[Frontmatter, str]:
    """The frontmatter and the text after it. Prose between two rules is not frontmatter."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING[opening[1]].search(text, opening.end())
    if not opening or not closing:
        return Frontmatter(), text
    source, rest = text[opening.end() : closing.start()], text[closing.end() :]
    try:
        values = metadata.parse_yaml(source) if opening[1] == "---" else metadata.parse_toml(source)
    except metadata.UnreadableMetadata:
        values = _read_line_by_line(source[: metadata.MAX_CHARACTERS])
        if values:
            return Frontmatter(values, text[: closing.end()].strip()), rest
    # To YAML, a heading between two rules is a comment.
    return (Frontmatter(values), rest) if values or not source.strip() else (Frontmatter(), text)


def _read_line_by_line(source: str) -> dict[str, Any]:
    """What a person would read, so that one stray colon does not hide a title or a status."""
    lines_by_key: dict[str, list[str]] = {}
    current: list[str] | None = None
    for line in source.split("\n"):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if match := _KEY_LINE.fullmatch(line):
            current = lines_by_key[match[1]] = []
            line = match[2]
        if current is None:
            return {}
        if line.strip() not in {"", "|", ">", "|-", ">-"}:
            current.append(line.strip())
    return {key: _loose_value(lines) for key, lines in lines_by_key.items()}


def _loose_value(lines: list[str]) -> str | list[str]:
    if lines and all(line.startswith("- ") for line in lines):
        return [_unquoted(line[2:].strip()) for line in lines]
    return _unquoted(" ".join(lines))


def _unquoted(text: str) -> str:
    match = re.fullmatch(r""""([^"]*)"|'([^']*)'""", text)
    return match[1] or match[2] or "" if match else text
