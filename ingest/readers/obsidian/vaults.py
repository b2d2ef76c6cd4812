import posixpath
import re
from dataclasses import replace
from functools import partial
from typing import Any

from ingest.documents import Document, Skipped, TextFile
from ingest.readers.addresses import is_within
from ingest.readers.file_types import is_readable, is_rule_file
from ingest.readers.frontmatter import split_frontmatter
from ingest.readers.obsidian import syntax
from ingest.readers.obsidian.canvases import canvas_markdown
from ingest.readers.obsidian.embeds import with_embeds
from ingest.readers.obsidian.names import Names
from ingest.readers.obsidian.properties import with_properties
from ingest.readers.pages import MAX_LABELS, MAX_TAG
from ingest.readers.prose import MAX_TITLE, flattened, shorten
from ingest.readers.repositories.sites import Site
from ingest.readers.repositories.source_files import is_media
from ingest.readers.repositories.tree import Tree
from ingest.readers.texts import or_skipped, text_file

_SETTINGS = re.compile(r"(?:^|/)\.obsidian/.*")
_STRICT_LINE_BREAKS = re.compile(r'"strictLineBreaks"\s*:\s*true')
# Such a name is an address or a role, and the note's heading is its title.
_NOT_A_TITLE = re.compile(r"(?=.*[a-z])[a-z\d]+(?:[-_][a-z\d]+)+|\d{8,}|(?i:index|readme)")


def read_vault(tree: Tree, paths: list[str]) -> Site:
    return _Vault(tree, paths).read()


class _Vault:
    def __init__(self, tree: Tree, paths: list[str]) -> None:
        roots = {_SETTINGS.sub("", path) for path in tree.files.paths if _SETTINGS.search(path)}
        self.tree, self.root = tree, roots.pop() if len(roots) == 1 else ""
        self.paths = [path for path in paths if not _SETTINGS.search(path)]
        self.names = Names(tree.files.paths, root=self.root)
        settings = tree.first_text([posixpath.join(self.root, ".obsidian/app.json")])
        self.keeps_line_breaks = not (settings and _STRICT_LINE_BREAKS.search(settings.text))
        self.site = Site(finish=self._finish)
        # By path: the frontmatter as written, and the text after it.
        self.notes: dict[str, tuple[str, str]] = {}
        self.properties: dict[str, dict[str, Any]] = {}
        self.unconverted: dict[str, list[str]] = {}

    def read(self) -> Site:
        inside = [path for path in self.paths if is_within(self.root, path)]
        self.site.attached = list(filter(is_media, inside))
        self.site.evidence = [path for path in inside if path.endswith(".base")]
        for path in self.paths:
            if is_readable(path) or path.endswith(".canvas"):
                self._keep(or_skipped(path, "a note", partial(self._load, path)))
        for path in self.notes:
            self._keep(or_skipped(path, "a note", partial(self._convert, path)))
        return self.site

    def _keep(self, result: TextFile | Skipped | None) -> None:
        if isinstance(result, TextFile):
            self.site.texts.append(result)
        elif result:
            self.site.skipped.append(result)

    def _load(self, path: str) -> TextFile | Skipped | None:
        """Gives back only what is not a note of the vault."""
        file = text_file(self.tree.files, path)
        if isinstance(file, Skipped) or is_rule_file(path) or not is_within(self.root, path):
            return file
        text = canvas_markdown(file.text) if path.endswith(".canvas") else file.text
        frontmatter, rest = split_frontmatter(text)
        self.notes[path] = text[: len(text) - len(rest)], syntax.without_comments(rest)
        self.properties[path] = frontmatter.values
        name = posixpath.splitext(posixpath.basename(path))[0]
        if not (_NOT_A_TITLE.fullmatch(name) and is_readable(path) and rest.strip()):
            self.site.titles[path] = shorten(flattened(name), MAX_TITLE)
        return None

    def _convert(self, path: str) -> TextFile:
        def text_of(written: str) -> str:
            found = self.names.find(written, path) if written else path
            return self.notes.get(found or "", ("", ""))[1]

        frontmatter, text = self.notes[path]
        unconverted = self.unconverted[path] = []
        text = with_embeds(text, text_of)
        body = syntax.convert(text, unconverted, keeps_line_breaks=self.keeps_line_breaks)
        return TextFile(path, frontmatter + body)

    def _finish(self, pages: dict[str, Document]) -> None:
        for path in pages.keys() & self.unconverted.keys():
            page = pages[path]
            body = with_properties(page.body, self.properties[path])
            pages[path] = replace(
                page,
                body=body,
                tags=self._tags(page),
                targets=self._targets(body, path),
                unconverted=tuple(self.unconverted[path]),
            )

    def _tags(self, page: Document) -> tuple[str, ...]:
        tags: dict[str, str] = {}
        for tag in (*page.tags, *syntax.inline_tags(self.notes[page.path][1])):
            tags.setdefault(tag.casefold(), shorten(tag, MAX_TAG))
        return tuple(tags.values())[:MAX_LABELS]

    def _targets(self, text: str, page: str) -> dict[str, str | None]:
        found = self.names.targets_in(text, page).items()
        return {written: None if path in self.tree.ignored else path for written, path in found}
