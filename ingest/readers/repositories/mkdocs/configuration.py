"""mkdocs.yml. Its Python and environment tags are read as text, never constructed."""

import posixpath
import re
from dataclasses import dataclass
from typing import Any

from ingest.readers import metadata
from ingest.readers.addresses import joined
from ingest.readers.repositories.tree import Tree

_MOST_INHERITED = 5


@dataclass(frozen=True)
class Configuration:
    folder: str
    values: dict[str, Any]

    @property
    def docs(self) -> str:
        return joined(self.folder, self.text("docs_dir") or "docs")

    def text(self, name: str) -> str:
        value = self.values.get(name)
        return value if isinstance(value, str) else ""

    def options_of(self, name: str) -> dict[str, Any] | None:
        """Of a plugin or a Markdown extension. None if the site does not use it."""
        for listed in (self.values.get("plugins"), self.values.get("markdown_extensions")):
            for item in listed if isinstance(listed, list) else [listed]:
                if item == name or (isinstance(item, dict) and name in item):
                    options = item[name] if isinstance(item, dict) else None
                    return options if isinstance(options, dict) else {}
        return None


def is_configuration(path: str) -> bool:
    return bool(re.fullmatch(r"mkdocs\.ya?ml", posixpath.basename(path), re.IGNORECASE))


def read_configuration(tree: Tree, path: str) -> Configuration | None:
    """None if it is not YAML."""
    values: dict[str, Any] = {}
    file = tree.first_text([path])
    for _ in range(_MOST_INHERITED):
        try:
            stated = metadata.parse_yaml(file.text, ignore_tags=True) if file else {}
        except metadata.UnreadableMetadata:
            return None
        values = stated | values
        if not file or not isinstance(parent := stated.get("INHERIT"), str):
            break
        file = tree.first_text([joined(posixpath.dirname(file.path), parent)])
    return Configuration(posixpath.dirname(path), values)
