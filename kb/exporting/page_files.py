"""A page, or a piece of evidence, as the text of a file, and back again.

Frontmatter has one key to a line and JSON for its values. That is YAML to other tools, and reads
back exactly, which YAML's own numbers and dates do not.
"""

import json
import re
from typing import Any

from kb.content import Content
from kb.markup.fences import fenced

ID_KEY = "lorewell_id"
OWN_KEYS = ("title", "description", "kind", "status", "tags", "aliases", "fields", ID_KEY)

_WORD = r"(?!(?i:true|false|null|yes|no|on|off|y|n)\b)[A-Za-z](?:[A-Za-z\d _-]{0,100}[A-Za-z\d])?"
_LINE = re.compile(rf"({_WORD}): (.+)")
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_FENCED = re.compile(r"(`{3,})\n(.*)\n\1\n", re.DOTALL)


def page_text(*, page_id: str, content: Content, status: str, body: str) -> str:
    fields, properties = _lift_properties(content.fields)
    own = (content.title, content.description, content.kind, status, content.tags, content.aliases)
    values = dict(zip(OWN_KEYS, (*own, fields, page_id), strict=True))
    lines = [f"{key}: {_written(value)}" for key, value in values.items() if value]
    lines += [f"{key}: {_written(value)}" for key, value in properties.items()]
    return "\n".join(["---", *lines, "---", body])


def split_page_text(text: str) -> tuple[dict[str, Any], str] | None:
    """None if the frontmatter is no longer as it was written here."""
    head, closing, body = text.removeprefix("---\n").partition("\n---\n")
    lines = [_LINE.fullmatch(line) for line in head.split("\n")]
    if not (text.startswith("---\n") and closing and all(lines)):
        return None
    try:
        return {line[1]: _read(line[2]) for line in lines if line}, body
    except (ValueError, RecursionError):
        return None


def evidence_text(text: str) -> str:
    """As code, so that Obsidian opens it and takes nothing in it for a link."""
    return fenced(text)


def unwrap_evidence(text: str) -> str:
    return match[2] if (match := _FENCED.fullmatch(text)) else text


def _lift_properties(fields: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """What an imported file had in its frontmatter goes back there, where other tools look."""
    kept = fields.get("frontmatter")
    if not isinstance(kept, dict):
        return fields, {}
    lifted = {k: v for k, v in kept.items() if re.fullmatch(_WORD, k) and k not in OWN_KEYS}
    rest = {key: value for key, value in kept.items() if key not in lifted}
    others = {key: value for key, value in fields.items() if key != "frontmatter"}
    return (others if lifted and not rest else others | {"frontmatter": rest}), lifted


def _written(value: Any) -> str:
    if isinstance(value, str) and re.fullmatch(_WORD, value):
        return value
    text = json.dumps(value, ensure_ascii=False)
    return _NOT_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _read(written: str) -> Any:
    return written if re.fullmatch(_WORD, written) else json.loads(written)
