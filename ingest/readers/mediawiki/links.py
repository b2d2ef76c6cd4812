"""Wikitext's links: to pages, categories, files and other sites. The text is HTML-escaped."""

import html
import re
from dataclasses import dataclass, field

from ingest.readers.mediawiki.blocks import emphasised
from ingest.readers.mediawiki.site import Site
from ingest.readers.mediawiki.titles import CATEGORY, FILE, MEDIA, SPECIAL, Title, section_name
from ingest.readers.wikimarkup.addresses import is_image, split_trailing_punctuation
from ingest.readers.wikimarkup.draft import MARKER, Draft

_LABEL = r"(?>[^\[\]]++|\[[^\[\]\n]*+\](?!\](?!\]))|\[(?!\[)|\](?!\]))*+"
_INTERNAL = re.compile(rf"\[\[([^\[\]|\n]++)(?:\|({_LABEL}))?\]\]([a-zß-öø-ÿа-яё]*)")
_SCHEME = r"(?:(?:https?|s?ftps?|ircs?|git|svn|ssh|telnet|nntp|gopher)://|mailto:|news:|tel:)"
_ADDRESS = r"(?>(?!&[lg]t;|''|\|\||!!)[^\s\[\]\"\x01-\x04])++"
_BRACKETED = re.compile(
    rf"\[((?:{_SCHEME}|//){_ADDRESS})[ \t]*+((?>[^\[\]\n]++|\[(?!\w*:?//|{_SCHEME}))*+)\]",
    re.IGNORECASE,
)
_BARE = re.compile(rf"\b{_SCHEME}{_ADDRESS}", re.IGNORECASE)
_FRAMED = re.compile(r"thumb(?:nail)?|framed?|mini(?:atur[ae]?)?|vignette|мини", re.IGNORECASE)
_IMAGE_OPTION = re.compile(
    rf"{_FRAMED.pattern}|frameless|border|left|right|cent(?:er|re)|none|baseline|sub|super|top"
    r"|middle|bottom|text-\w+|links|rechts|gauche|droite|(?:upright|hochkant)[ =\d.]*"
    r"|(?:\d*+x)?\d++ ?px|(?:link|alt|page|class|lang|thumb)\s*=.*|",
    re.IGNORECASE | re.DOTALL,
)
_MAX_NESTING = 3


@dataclass
class Links:
    site: Site
    title: Title
    draft: Draft
    categories: list[str] = field(default_factory=list)

    def hold_all(self, text: str) -> str:
        # An image's caption may hold links, which go first.
        for _ in range(_MAX_NESTING):
            text, count = _INTERNAL.subn(self._internal, text)
            if not count:
                break
        return self._hold_external(text)

    def image(self, title: Title, options: list[str]) -> str:
        options = [option.strip() for option in options]
        named = dict(option.partition("=")[::2] for option in options)
        captions = [option for option in options if not _IMAGE_OPTION.fullmatch(option)]
        caption = emphasised(self._hold_external(" ".join("".join(captions[-1:]).split("\n"))))
        target = self._file_target(title)
        if not is_image(title.name):
            return f"{self.draft.link(title.name, target, html.escape(title.name))} {caption}"
        is_shown = MARKER.search(caption) or any(map(_FRAMED.fullmatch, options))
        description = self.draft.plain(named.get("alt") or ("" if is_shown else caption))
        image = self.draft.image(self.draft.address(title.name, target), description or title.name)
        if destination := named.get("link", "").strip():
            image = self._linked_image(image, destination)
        if is_shown and caption:
            return self.draft.block(f"<p>{image}<br><i>{caption}</i></p>")
        return image

    def _linked_image(self, image: str, destination: str) -> str:
        if MARKER.search(destination):
            return f"{image} {destination}"
        if _BARE.match(destination):
            return self._external(destination, image)
        return self._to_page(destination, image) or image

    def _hold_external(self, text: str) -> str:
        text = _BRACKETED.sub(lambda link: self._external(link[1], emphasised(link[2])), text)
        return _BARE.sub(self._bare, text)

    def _bare(self, found: re.Match[str]) -> str:
        url, rest = split_trailing_punctuation(found[0])
        return self.draft.external(html.unescape(url)) + rest

    def _external(self, written: str, label: str) -> str:
        url = html.unescape(f"https:{written}" if written.startswith("//") else written)
        name = self.site.titles.at_address(url)
        title = self.site.titles.of_link(name.partition("#")[0], on=self.title)
        if title and title.full in self.site.entries:
            return self._to_page(name, label or html.escape(title.full))
        return self.draft.external(url, label)

    def _internal(self, found: re.Match[str]) -> str:
        written, label, trail = found[1].strip(), found[2], found[3]
        if _BARE.match(written):
            return found[0]
        # Semantic MediaWiki shows `[[Owner::Ada]]` as a link to Ada.
        if "::" in written and self.site.titles.namespace_number("Property") is not None:
            written = f":{written.rpartition('::')[2].strip()}"
        title = self.site.titles.of_link(written.partition("#")[0], on=self.title)
        if title and not written.startswith(":"):
            if title.namespace == CATEGORY:
                self.categories.append(title.name)
                return trail
            if title.namespace == FILE:
                return self.image(title, (label or "").split("|")) + trail
        shown = emphasised(" ".join((label or "").split("\n"))).strip() or _default_label(written)
        return self._to_page(written, shown + trail) or found[0]

    def _to_page(self, written: str, label: str) -> str:
        """Empty if no page could have that name."""
        name, _, anchor = re.sub(r"(?i)^:?Special:MyLanguage/", "", written).partition("#")
        section = section_name(anchor)
        if not name.strip() and section and not MARKER.search(section):
            return self.draft.link("", None, label, section=section)
        title = self.site.titles.of_link(name, on=self.title)
        if title is None:
            return ""
        entry, redirected_section = self.site.follow(title)
        if entry is None and (url := self.site.titles.on_other_wiki(written)):
            return self.draft.external(url, label)
        if title.namespace == SPECIAL:
            url = self.site.titles.address(title.full)
            return self.draft.external(url, label) if url else self.draft.inline(label)
        if title.namespace in (MEDIA, FILE) and (title.namespace == MEDIA or entry is None):
            return self.draft.link(title.name, self._file_target(title), label)
        section = self.draft.plain(section) or section_name(redirected_section)
        return self.draft.link(title.full, entry.key if entry else None, label, section=section)

    def _file_target(self, title: Title) -> str | None:
        """The file if the source has it, else the page that describes it."""
        entry = self.site.follow(self.site.titles.make(FILE, title.name))[0]
        name = entry.title.name if entry else self.site.titles.make(FILE, title.name).name
        return self.site.files.get(name) or (entry.key if entry else None)


def _default_label(written: str) -> str:
    if written.startswith(("/", "../")) and written.endswith("/"):
        return written.strip("./") or written
    return written.removeprefix(":")
