"""MediaWiki's rules for what a written name means."""

import html
import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from ingest.readers.mediawiki.dump import SiteInfo

MEDIA, SPECIAL, MAIN, USER, FILE, INTERFACE, TEMPLATE, CATEGORY = -2, -1, 0, 2, 6, 8, 10, 14

# Every wiki understands these, whatever its language.
_CANONICAL = {
    MEDIA: "Media",
    SPECIAL: "Special",
    1: "Talk",
    **{
        number + is_talk: f"{name} talk" if is_talk else name
        for number, name in zip(
            range(USER, CATEGORY + 1, 2),
            ("User", "Project", "File", "MediaWiki", "Template", "Help", "Category"),
            strict=True,
        )
        for is_talk in (0, 1)
    },
}
# Dumps leave out a namespace's older names, and those of files are in wide use.
_OLD_FILE_NAMES = ("image", "bild", "imagen", "imagem", "immagine", "afbeelding", "изображение")
_NOT_IN_TITLES = re.compile(r"[\x00-\x1f<>\[\]{}|]")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_DOTTED_BYTES = re.compile(r"(?:\.(?:[2-7][0-9A-F]|[C-F][0-9A-F](?:\.[89AB][0-9A-F])+))+")
# Nor do dumps hold the interwiki table. These are the prefixes that most wikis have.
_OTHER_WIKIS = {
    prefix: host
    for host, prefixes in {
        "en.wikipedia.org": ("w", "wikipedia"),
        "en.wiktionary.org": ("wikt", "wiktionary"),
        "en.wikibooks.org": ("b", "wikibooks"),
        "en.wikinews.org": ("n", "wikinews"),
        "en.wikiquote.org": ("q", "wikiquote"),
        "en.wikisource.org": ("s", "wikisource"),
        "en.wikiversity.org": ("v", "wikiversity"),
        "en.wikivoyage.org": ("voy", "wikivoyage"),
        "commons.wikimedia.org": ("c", "commons"),
        "meta.wikimedia.org": ("m", "meta", "metawikimedia", "metawikipedia"),
        "species.wikimedia.org": ("species", "wikispecies"),
        "incubator.wikimedia.org": ("incubator",),
        "foundation.wikimedia.org": ("wmf", "foundation", "wikimedia"),
        "www.wikidata.org": ("d", "wikidata"),
        "www.mediawiki.org": ("mw", "mediawikiwiki"),
    }.items()
    for prefix in prefixes
}
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+){0,2}|simple")
_LANGUAGE_EDITION = re.compile(r"https?://[a-z-]+\.(wik[a-z]+\.org)/")


@dataclass(frozen=True)
class Title:
    namespace: int
    name: str
    # With its namespace, as the wiki shows it.
    full: str


class Titles:
    def __init__(self, info: SiteInfo) -> None:
        self.info = info
        self._names = {**_CANONICAL, **info.namespaces, MAIN: ""}
        self._numbers = dict.fromkeys(_OLD_FILE_NAMES, FILE) | {
            name.casefold(): number
            for names in (_CANONICAL, info.namespaces)
            for number, name in names.items()
            if name
        }
        base = re.match(r"https?://[^/?]+(?:[^?]*\?title=|/wiki/|[^?]*/)", info.base)
        self._page_address = base[0] if base else ""

    def namespace_name(self, number: int) -> str:
        return self._names.get(number, "")

    def namespace_number(self, name: str) -> int | None:
        return self._numbers.get(_spaced(name).casefold())

    def make(self, namespace: int, name: str) -> Title:
        # MediaWiki leaves a letter such as ß, whose capital is two letters.
        if namespace not in self.info.case_sensitive and len(first := name[:1].upper()) == 1:
            name = first + name[1:]
        prefix = self.namespace_name(namespace)
        return Title(namespace, name, f"{prefix}:{name}" if prefix else name)

    def of_page(self, written: str, default: int = MAIN) -> Title:
        text = _spaced(written)
        prefix, colon, rest = text.partition(":")
        number = self.namespace_number(prefix) if colon else None
        return self.make(default, text) if number is None else self.make(number, rest.strip())

    def of_link(self, written: str, *, on: Title, default: int = MAIN) -> Title | None:
        """None if no page could have that name. `written` has no section."""
        text = html.unescape(unquote(written)).strip()
        if _NOT_IN_TITLES.search(text):
            return None
        if text.startswith(("/", "../")):
            return self._relative(text, on)
        title = self.of_page(text[1:]) if text.startswith(":") else self.of_page(text, default)
        return title if title.name else None

    def address(self, title: str) -> str:
        """Where the old wiki served it, if the dump says."""
        return self._page_address + url_name(title) if self._page_address else ""

    def at_address(self, url: str) -> str:
        """The name and section in an address of the old wiki, or ""."""
        if not self._page_address:
            return ""
        own, other = (address.partition("://")[2] for address in (self._page_address, url))
        if other.startswith(own) and not re.search("[?&]", other[len(own) :]):
            return other[len(own) :]
        by_query = re.fullmatch(r"([^/]+)/[^?]*\?title=([^&]+)", other)
        return by_query[2] if by_query and by_query[1] == own.partition("/")[0] else ""

    def on_other_wiki(self, written: str) -> str:
        """The address of an interwiki link, or ""."""
        prefix, colon, rest = written.strip().lstrip(":").partition(":")
        if not colon or self.namespace_number(prefix) is not None:
            return ""
        prefix = prefix.strip().lower()
        host = _OTHER_WIKIS.get(prefix)
        family = _LANGUAGE_EDITION.match(self.info.base)
        if not host and family and _LANGUAGE.fullmatch(prefix):
            host = f"{prefix}.{family[1]}"
        return f"https://{host}/wiki/{url_name(html.unescape(unquote(rest)))}" if host else ""

    @property
    def server(self) -> str:
        return "://".join(urlsplit(self._page_address)[:2]) if self._page_address else ""

    def _relative(self, text: str, on: Title) -> Title | None:
        steps = on.name.split("/")
        while text.startswith("../"):
            steps, text = steps[:-1], text[3:]
        name = "/".join(filter(None, [*steps, _spaced(text.strip("/"))]))
        return self.make(on.namespace, name) if steps else None


def url_name(title: str) -> str:
    return quote(title.strip().replace(" ", "_"), safe="/:#,;@$!*")


def section_name(anchor: str) -> str:
    """Older wikis spell `(` in an anchor as `.28`."""
    dotless = _DOTTED_BYTES.sub(lambda found: _undotted(found[0]), anchor)
    return _spaced(html.unescape(unquote(dotless)))


def _undotted(dotted: str) -> str:
    text = unquote(dotted.replace(".", "%"))
    # Letters and digits are never spelled this way, so "1.35" is a number.
    return dotted if re.search("[A-Za-z0-9]", text) else text


def _spaced(text: str) -> str:
    plain = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", text))
    return " ".join(plain.replace("_", " ").split())
