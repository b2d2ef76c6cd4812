"""`[[links]]` and `{{media}}`."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ingest.readers.dokuwiki.ids import resolve, section_id
from ingest.readers.dokuwiki.settings import Settings
from ingest.readers.wikimarkup.addresses import is_image
from ingest.readers.wikimarkup.draft import Draft

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*://|mailto:", re.IGNORECASE)
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+(?:\?\S*)?")
_OTHER_WIKI = re.compile(r"([a-zA-Z0-9.]+)>(.*)", re.DOTALL)
_MEDIA_OPTIONS = re.compile(r"\?(?>&?(?:\d+(?:x\d+)?|[a-z]+))*+$")


@dataclass(frozen=True)
class Linkable:
    key: str
    title: str
    # Headings, by the anchor that DokuWiki gives them.
    sections: Mapping[str, str]


@dataclass(frozen=True)
class Wiki:
    """By id."""

    settings: Settings
    pages: Mapping[str, Linkable]
    media: Mapping[str, str]


@dataclass
class Links:
    wiki: Wiki
    page_id: str
    draft: Draft
    tags: list[str] = field(default_factory=list)

    def link(self, inside: str) -> str:
        written, _, label = (part.strip() for part in inside.partition("|"))
        is_picture = label.startswith("{{") and label.endswith("}}")
        shown = self.media(label[2:-2]) if is_picture else html.escape(label)
        if other := _OTHER_WIKI.fullmatch(written):
            if url := self.wiki.settings.address_on(other[1], other[2].strip()):
                return self.draft.external(url, shown or html.escape(other[2]))
            return self.draft.placeholder(f"interwiki: {other[1]}", f"[[{inside}]]")
        if written.startswith("\\\\"):
            return self.draft.inline(f"{shown} <code>{html.escape(written)}</code>".strip())
        if _ADDRESS.match(written):
            return self.draft.external(written, shown)
        if _EMAIL.fullmatch(written):
            return self.draft.external(f"mailto:{written}", shown or html.escape(written))
        return self._to_page(written, shown)

    def media(self, inside: str) -> str:
        written, _, caption = (part.strip() for part in inside.partition("|"))
        if plugin := _OTHER_WIKI.fullmatch(written):
            return self._plugin(plugin[1], plugin[2], f"{{{{{inside}}}}}")
        source = _MEDIA_OPTIONS.sub("", written)
        is_shown = is_image(source.partition("?")[0]) and "linkonly" not in written[len(source) :]
        if _ADDRESS.match(source):
            if is_shown:
                return self.draft.image(source, caption or source.rpartition("/")[2])
            return self.draft.external(source, html.escape(caption))
        media_id = self._resolve(re.split("[?#]", source)[0], self.wiki.media)
        name, target = media_id.rpartition(":")[2], self.wiki.media.get(media_id)
        if not name:
            return self.draft.text(f"{{{{{inside}}}}}")
        if is_shown:
            return self.draft.image(self.draft.address(name, target), caption or name)
        return self.draft.link(name, target, html.escape(caption or name))

    def _plugin(self, name: str, arguments: str, source: str) -> str:
        if name == "tag":
            tags = re.findall(r'"([^"]+)"|(\S+)', arguments)
            self.tags += [quoted or word.replace("_", " ") for quoted, word in tags]
            return ""
        held = self.draft.placeholder(f"plugin: {name}", source)
        if name in ("page", "section"):
            return f"{held} {self._to_page(arguments.partition('&')[0], '')}"
        return held

    def _to_page(self, written: str, label: str) -> str:
        name, _, anchor = written.partition("#")
        name = name.partition("?")[0].strip()
        page_id = self._resolve(name, self.wiki.pages) if name else self.page_id
        page = self.wiki.pages.get(page_id)
        section = (page.sections.get(section_id(anchor)) if page and anchor else "") or anchor
        if not name and section:
            return self.draft.link("", None, label or html.escape(anchor), section=section)
        title = page.title if page else title_from_id(page_id, self.wiki.settings.start)
        shown = label or html.escape(anchor or name.strip(":.~").rpartition(":")[2] or title)
        return self.draft.link(title, page.key if page else None, shown, section=section)

    def _resolve(self, written: str, among: Mapping[str, object]) -> str:
        return resolve(written, on=self.page_id, among=among, start=self.wiki.settings.start)


def title_from_id(page_id: str, start: str) -> str:
    name = page_id.removesuffix(f":{start}").rpartition(":")[2].removesuffix("~")
    words = " ".join(name.replace("_", " ").split()) or "Untitled"
    return words[0].upper() + words[1:]
