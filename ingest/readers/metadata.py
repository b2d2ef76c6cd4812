"""YAML and TOML to JSON-safe values. YAML is only composed: no tag is ever constructed."""

import math
import re
import tomllib
import warnings
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from kb.texts import mended

MAX_CHARACTERS = 100_000
MAX_DEPTH = 20
# What aliases may expand to, counting one for each value and each character.
_MAX_EXPANDED = 4 * MAX_CHARACTERS
_MAX_EXACT_INTEGER = 2**53
# The YAML scanner takes seconds over a long run of open brackets.
_PLAINLY_TOO_DEEP = re.compile(r"(?:[\[{]\s*){100}")
_PLAIN_TAGS = frozenset(
    {"map", "seq", "str", "null", "bool", "int", "float", "timestamp", "merge", "value"}
)


class UnreadableMetadata(ValueError):
    pass


def parse_yaml(source: str, *, ignore_tags: bool = False) -> dict[str, Any]:
    _check_size(source)
    try:
        with warnings.catch_warnings(action="ignore"):
            root = YAML(typ="safe", pure=True).compose(source)
    except (YAMLError, RecursionError, ValueError, OverflowError, AssertionError) as error:
        raise UnreadableMetadata from error
    values = {} if root is None else _NodeReader(source, ignore_tags).read(root, depth=0)
    if not isinstance(values, dict):
        raise UnreadableMetadata
    return values


def parse_toml(source: str) -> dict[str, Any]:
    _check_size(source)
    try:
        return dict(_json_safe(tomllib.loads(source), depth=0))
    except (ValueError, RecursionError) as error:
        raise UnreadableMetadata from error


def _check_size(source: str) -> None:
    if len(source) > MAX_CHARACTERS or _PLAINLY_TOO_DEEP.search(source):
        raise UnreadableMetadata


class _NodeReader:
    def __init__(self, source: str, ignore_tags: bool) -> None:
        self._source = source
        self._ignore_tags = ignore_tags
        self._room = _MAX_EXPANDED

    def read(self, node: Any, depth: int) -> Any:
        tag = str(node.tag).removeprefix("tag:yaml.org,2002:")
        self._room -= 1 + (len(node.value) if isinstance(node, ScalarNode) else 0)
        if depth > MAX_DEPTH or self._room < 0 or not (self._ignore_tags or tag in _PLAIN_TAGS):
            raise UnreadableMetadata
        if isinstance(node, SequenceNode):
            return [self.read(item, depth + 1) for item in node.value]
        if isinstance(node, MappingNode):
            # A template's `{{date}}`, which to YAML is a mapping whose key is a mapping.
            if self._source.startswith("{{", node.start_mark.index):
                written = self._source[node.start_mark.index : node.end_mark.index]
                self._room -= len(written)
                return written
            return self._read_mapping(node, depth)
        return _scalar(tag, mended(node.value))

    def _read_mapping(self, node: MappingNode, depth: int) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode) or mended(key.value) in values:
                raise UnreadableMetadata
            self._room -= len(key.value)
            values[mended(key.value)] = self.read(value, depth + 1)
        return values.pop("<<") | values if isinstance(values.get("<<"), dict) else values


def _scalar(tag: str, text: str) -> Any:
    """A number stays text where converting would change it: 1.10, 007, .nan."""
    if tag == "null":
        return None
    if tag == "bool":
        return text.lower() == "true"
    with suppress(ValueError):
        if tag == "int" and str(int(text)) == text:
            return _json_safe(int(text), depth=0)
        if tag == "float" and str(float(text)) == text:
            return _json_safe(float(text), depth=0)
        if tag == "timestamp" and ":" in text:
            return datetime.fromisoformat(text).isoformat()
    return text


def _json_safe(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise UnreadableMetadata
    if isinstance(value, dict):
        return {mended(key): _json_safe(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_json_safe(item, depth + 1) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, str):
        return mended(value)
    return value if abs(value) <= _MAX_EXACT_INTEGER and math.isfinite(value) else str(value)
