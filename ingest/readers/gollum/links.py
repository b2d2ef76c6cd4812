"""Gollum's `[[tags]]`, and links by address, rewritten in a page that is Markdown by now."""

import html
import posixpath
import re
from bisect import bisect
from dataclasses import dataclass, field
from urllib.parse import unquote

from ingest.readers.addresses import address_between, linked_paths
from ingest.readers.gollum.markups import TAG
from ingest.readers.gollum.names import ADDRESS, Names
from ingest.readers.outline import Outline
from ingest.readers.wikimarkup.addresses import is_image
from ingest.readers.wikimarkup.draft import Draft
from kb.markup.code_regions import replace_outside_code
from kb.markup.plain import escape_markdown

_LINK = re.compile(
    rf"(?P<before>['!]?)(?P<tag>{TAG})(?!\([^\s()]*[/.#][^\s()]*\))"
    rf"|<(?P<autolink>https?://[^\s<>]+)>"
    rf"|(?P<opener>\]\(<?|\]: +|(?:href|src)=[\"']|\[)?(?P<url>{ADDRESS.pattern})"
)
_EXTERNAL = re.compile(r"(?:[a-z][a-z0-9+.-]*://|mailto:)\S", re.IGNORECASE)
_FILE_PREFIX = re.compile(r"^(?:file|image|media):", re.IGNORECASE)
_IMAGE_OPTION = re.compile(r"\w+=.*|frame|float|thumb|left|right|center|\d+px|")


@dataclass
class Links:
    names: Names
    path: str
    # As in MediaWiki and Creole. The other markups put the label first.
    page_comes_first: bool
    draft: Draft = field(default_factory=Draft)

    def rewrite(self, body: str) -> str:
        edges = _edges_of_html(body) if "<" in body and "[[" in body else []
        body = replace_outside_code(
            _LINK,
            lambda found, source: self._link(found, source, bisect(edges, found.start()) % 2 == 1),
            body,
        )
        for written in sorted(linked_paths(body)):
            self.draft.targets.setdefault(written, self.names.find(written, on=self.path))
        return body

    def _link(self, found: re.Match[str], source: str, is_in_html: bool) -> str:
        self.draft.writes_wikilinks = not is_in_html
        if not found["tag"]:
            return (self._by_address(found) if found["opener"] or not is_in_html else "") or source
        tag = source[len(found["before"]) :]
        if found["before"] == "'" and not found.string.startswith("'", found.end()):
            return escape_markdown(tag)
        held = self._tag(tag[2:-2].replace("\\|", "|"))
        link = self.draft.as_html(held) if is_in_html else self.draft.as_line(held)
        start = found.string.rfind("\n", max(0, found.start() - 10_000), found.start()) + 1
        if found.string[start : start + 20].lstrip("> ").startswith("|"):
            link = re.sub(r"(?<!\\)\|", r"\\|", link)
        is_before_bracket = found.string.startswith("(", found.end())
        return found["before"].replace("!", "\\!") + link + "\\" * is_before_bracket

    def _by_address(self, found: re.Match[str]) -> str:
        own = self.names.at_address(found["autolink"] or found["url"])
        if not own or found["opener"] == "[":
            return ""
        path, section = own[0], self.names.section(*own)
        if found["opener"]:
            return found["opener"] + address_between(self.path, path, section)
        return self.draft.as_line(self._to(path, path, html.escape(self._name(path)), section))

    def _tag(self, inside: str) -> str:
        parts = [part.strip() for part in inside.split("|")]
        if parts[0] == "_TOC_":
            return ""
        if parts[0].startswith("include:"):
            name = parts[0].removeprefix("include:")
            return f"{self.draft.placeholder('include', name)} {self._to_written(name, name)}"
        if is_image(parts[0]) and not (parts[1:] and self._leads_somewhere(parts[1])):
            return self._image(parts[0], parts[1:])
        first, second = parts[0], "|".join(parts[1:])
        orders = [(first, second), (second, first)][:: 1 if self.page_comes_first else -1]
        orders = [(name, label) for name, label in orders if name] or [(inside, "")]
        name, label = next((o for o in orders if self._leads_somewhere(o[0])), orders[0])
        return self._to_written(name, label)

    def _leads_somewhere(self, written: str) -> bool:
        if _EXTERNAL.match(written) or written.startswith("#"):
            return True
        return bool(written and self._find(written)[0])

    def _find(self, written: str) -> tuple[str | None, str, str]:
        """The path, the name and the anchor. A page may have a hash in its name."""
        name, _, anchor = written.partition("#")
        if anchor and (path := self.names.find(written, on=self.path)):
            return path, written, ""
        spellings = (name, unquote(name), _FILE_PREFIX.sub("", name))
        paths = (self.names.find(spelling, on=self.path) for spelling in spellings if name)
        return next(filter(None, paths), None), name.strip(), anchor

    def _to_written(self, written: str, label: str) -> str:
        shown = (
            self._image(label, []) if is_image(label) and label != written else html.escape(label)
        )
        if own := self.names.at_address(written):
            shown = shown or html.escape(self._name(own[0]))
            return self._to(own[0], own[0], shown, self.names.section(*own))
        if _EXTERNAL.match(written):
            return self.draft.external(written, shown)
        path, name, anchor = self._find(written)
        section = self.names.section(path if name else self.path, anchor)
        return self._to(path, name, shown or html.escape(written), section)

    def _to(self, path: str | None, name: str, label: str, section: str) -> str:
        return self.draft.link(self._name(path) if path else name, path, label, section=section)

    def _name(self, path: str) -> str:
        return self.names.pages[path].title if path in self.names.pages else path

    def _image(self, written: str, options: list[str]) -> str:
        alt = re.search(r"\balt=([^|]*?)(?:, *\w+(?:=|,|$)|\||$)", "|".join(options))
        captions = [option for option in options if not _IMAGE_OPTION.fullmatch(option)]
        description = alt[1] if alt else "".join(captions[-1:]) or posixpath.basename(written)
        own = self.names.at_address(written)
        if _EXTERNAL.match(written) and not own:
            return self.draft.image(written, description)
        path = own[0] if own else self._find(written)[0]
        return self.draft.image(self.draft.address(path or written, path), description)


def _edges_of_html(body: str) -> list[int]:
    """Where each block of HTML starts and ends."""
    lines = [0, *(end.end() for end in re.finditer("\n", body)), len(body)]
    blocks = (block for block in Outline(body).blocks if block.kind == "html_block")
    return [lines[line] for block in blocks for line in (block.start, block.end)]
