"""A space's approved pages, and where each one's links lead once it is a file."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import quote

from kb.access import Actor
from kb.compiling.approved import Page, approved_pages
from kb.compiling.links import Destination, with_portable_links
from kb.compiling.paths import Paths, relative
from kb.compiling.structure import fitted
from kb.contracts.definitions import contracts_of
from kb.linking.names import path_in_source
from kb.markup.references import find_references
from kb.markup.wikilinks import Target, heading_slug
from kb.models import Attachment, Space

_HTML_ANCHOR = re.compile(r"""<\w[^<>]{0,200}?\s(?:id|name)=["']([^"'<>]+)["']""")


@dataclass(frozen=True, eq=False)
class Scope:
    """The rules that apply to one set of globs, and the file that holds them all."""

    globs: tuple[str, ...]
    rules: list[Page]
    path: str


class Library:
    def __init__(self, actor: Actor, space: Space) -> None:
        self.space = space
        self.contracts = contracts_of(space.pk)
        self._paths = Paths()
        self.pages = approved_pages(actor, space, self._paths)
        self.rules = [page for page in self.pages if page.placement == "always"]
        self.decisions = [page for page in self.pages if page.content.kind == "decision"]
        self.scopes = self._scopes()
        # These two grow as bodies are asked for.
        self.attachments: dict[str, bytes] = {}
        self.warnings: list[str] = []
        self._by_id = {page.artifact_id: page for page in self.pages}
        self._copies: dict[str, str] = {}
        self._anchors: dict[Page, set[str]] = {}

    def body_of(self, page: Page, *, in_file: str, level: int) -> str:
        """As it is written in `in_file`, under a title at heading `level`."""
        body = with_portable_links(
            page.content.body,
            locate=partial(self._locate, page, in_file),
            footnote_prefix=PurePosixPath(page.path).stem,
        )
        return fitted(body, title=page.content.title, level=level)

    def _scopes(self) -> list[Scope]:
        by_globs: dict[frozenset[str], list[Page]] = defaultdict(list)
        for page in self.pages:
            if page.placement == "paths":
                by_globs[frozenset(page.globs)].append(page)
        return [
            Scope(rules[0].globs, rules, self._paths.claim("scopes", " ".join(rules[0].globs)))
            for rules in by_globs.values()
        ]

    def _locate(self, page: Page, in_file: str, target: Target) -> Destination:
        found = page.targets.get(target.key) if target.key else page.artifact_id
        if isinstance(found, Attachment) and (copy := self._copy_of(found)):
            return Destination(relative(copy, to_file=in_file), found.name, found.is_image)
        if isinstance(found, str) and (linked := self._by_id.get(found)):
            fragment = self._fragment(linked, target.anchor)
            address = relative(linked.path, to_file=in_file) + fragment
            return Destination(address if target.key or fragment else "", linked.content.title)
        if page.placement and page.source_path:
            path = path_in_source(target.key, path=page.source_path)
            return Destination(repository_path=path or "")
        return Destination()

    def _fragment(self, page: Page, anchor: str) -> str:
        """Empty unless the approved text has that section."""
        if not anchor:
            return ""
        if page not in self._anchors:
            self._anchors[page] = _anchors_in(page.content.body)
        known = (name for name in (anchor, heading_slug(anchor)) if name in self._anchors[page])
        return next((f"#{quote(name)}" for name in known), "")

    def _copy_of(self, attachment: Attachment) -> str:
        """Empty if storage has lost the file."""
        if attachment.pk not in self._copies:
            try:
                with attachment.file.open("rb") as file:
                    content = file.read()
            except OSError:
                self.warnings.append(f"{attachment.path} could not be read, so it is not linked.")
                self._copies[attachment.pk] = ""
            else:
                self._copies[attachment.pk] = path = self._paths.claim_attachment(attachment.name)
                self.attachments[path] = content
        return self._copies[attachment.pk]


def _anchors_in(body: str) -> set[str]:
    slugs = Counter(map(heading_slug, find_references(body).headings))
    repeats = (f"{slug}-{number}" for slug, count in slugs.items() for number in range(1, count))
    return {*slugs, *repeats, *_HTML_ANCHOR.findall(body)}
