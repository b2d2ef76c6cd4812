"""One page's wikitext to Markdown, in the order in which MediaWiki reads it."""

import html
import re
from dataclasses import dataclass

from ingest.readers.mediawiki.blocks import blocks_html
from ingest.readers.mediawiki.elements import BLOCK_TAGS, HTML_TAGS, WRAPPERS
from ingest.readers.mediawiki.expansion import PIECE, Expander, Unexpanded
from ingest.readers.mediawiki.links import Links
from ingest.readers.mediawiki.literate import with_code_tagged
from ingest.readers.mediawiki.preprocessor import Tag, parse_attributes
from ingest.readers.mediawiki.site import Site, redirect_in
from ingest.readers.mediawiki.tables import kept_attributes
from ingest.readers.mediawiki.titles import FILE, Title
from ingest.readers.wikimarkup.draft import Draft, without_controls

_MAX_NESTED_TAGS = 5
_HTML_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*+)([\s/][^<>]*+)?>")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")
_SWITCH = re.compile(
    r"__(?:(?:NO|FORCE)?TOC|NOEDITSECTION|(?:NO)?NEWSECTIONLINK|NOGALLERY|HIDDENCAT|(?:NO)?INDEX"
    r"|EXPECTUNUSED\w+?|STATICREDIRECT|DISAMBIG|NOTITLE|NOGLOBAL|NOCC|NOTC)__",
    re.IGNORECASE,
)
# Extensions whose content is a language of its own.
_LANGUAGES = {"math": "latex", "chem": "latex", "ce": "latex", "mermaid": "mermaid"}


@dataclass(frozen=True)
class Converted:
    body: str
    categories: tuple[str, ...]


def convert(text: str, site: Site, title: Title, draft: Draft, *, redirect: str = "") -> Converted:
    text = with_code_tagged(without_controls(text))
    if target := redirect or redirect_in(text):
        text = f"Redirects to [[:{target.lstrip(':')}]].\n\n{text.partition(']]')[2].lstrip()}"
    page = _Page(site, title, draft)
    body = draft.markdown(page.html(text))
    return Converted(body, tuple(dict.fromkeys(page.links.categories)))


class _Page:
    def __init__(self, site: Site, title: Title, draft: Draft) -> None:
        self.draft = draft
        self.expander = Expander(site, title)
        self.links = Links(site, title, draft)
        self.depth = 0

    def html(self, wikitext: str) -> str:
        return blocks_html(self._inline(wikitext), self.draft)

    def _inline(self, wikitext: str) -> str:
        text = _HTML_TAG.sub(self._html_tag, self.expander.expand(wikitext))
        text = _BARE_AMPERSAND.sub("&amp;", _SWITCH.sub("", text))
        text = PIECE.sub(self._piece, text.replace("<", "&lt;").replace(">", "&gt;"))
        return self.links.hold_all(text)

    def _html_tag(self, found: re.Match[str]) -> str:
        closes, name, written = found[1], found[2].lower(), found[3] or ""
        if name in WRAPPERS:
            return ""
        # `a <b and c> d` is more likely a comparison than a tag.
        if name not in HTML_TAGS or (len(written.strip("/").split()) > 1 and "=" not in written):
            return found[0]
        if name in ("a", "img") and not closes and "=" not in written:
            return found[0]
        attributes = self._attributes(PIECE.sub("", written)) if written else ""
        markup = "<br>" if name == "br" else f"<{closes}{name}{attributes}>"
        if written.endswith("/") and name not in ("br", "hr", "img"):
            markup += f"</{name}>"
        return self.draft.block(markup) if name in BLOCK_TAGS else self.draft.inline(markup)

    def _attributes(self, written: str) -> str:
        given = parse_attributes(written)
        kept: dict[str, str] = {
            name: given[name] for name in ("href", "src", "alt") if name in given
        }
        if anchor := given.get("id") or given.get("name"):
            kept["id"] = anchor.replace("_", " ")
            self.draft.anchors.add(kept["id"])
        pairs = (f' {name}="{html.escape(value)}"' for name, value in kept.items())
        return kept_attributes(written) + "".join(pairs)

    def _piece(self, marker: re.Match[str]) -> str:
        piece = self.expander.pieces[int(marker[1])]
        if isinstance(piece, Unexpanded):
            return self.draft.placeholder(piece.label, piece.source, is_block=piece.is_block)
        self.depth += 1
        held = self._literal(piece)
        if held is None and self.depth <= _MAX_NESTED_TAGS:
            held = self._holding_wikitext(piece)
        self.depth -= 1
        if held is None:
            is_block = "\n" in piece.content
            return self.draft.placeholder(f"tag: {piece.name}", piece.source, is_block=is_block)
        return held

    def _literal(self, tag: Tag) -> str | None:
        draft, content = self.draft, tag.content
        if tag.name == "nowiki":
            return draft.text(_decoded(content))
        if tag.name in ("pre", "code", "tt"):
            return draft.code(_decoded(re.sub("(?i)</?nowiki>", "", content)))
        if tag.name in _LANGUAGES:
            is_inline = "\n" not in content.strip() and tag.attributes.get("display") != "block"
        elif tag.name in ("source", "syntaxhighlight"):
            is_inline = "inline" in tag.attributes or tag.attributes.get("enclose") == "none"
        else:
            return None
        if is_inline:
            return draft.inline(f"<code>{html.escape(content)}</code>")
        return draft.code(content, _LANGUAGES.get(tag.name) or tag.attributes.get("lang", ""))

    def _holding_wikitext(self, tag: Tag) -> str | None:
        match tag.name:
            case "ref":
                name = tag.attributes.get("name", "").strip()
                group = f"{tag.attributes.get('group', '')} {name}".strip()
                note = self.html(tag.content.strip()) if tag.content.strip() else ""
                return self.draft.footnote(note, name=name and group) if name or note else ""
            case "references":
                # Notes go to the foot of the page, but those that are defined here must be read.
                self.html(tag.content)
                return self.draft.block("")
            case "poem":
                lines = (line.lstrip(" :") for line in tag.content.strip().split("\n"))
                return self.draft.block(self.html("<br>".join(lines)))
            case "indicator":
                return self.draft.block(self.html(tag.content.strip()))
            case "gallery":
                lines = (line.strip() for line in tag.content.split("\n"))
                images = [self._gallery_line(line) for line in lines if line]
                caption = tag.attributes.get("caption", "")
                return self.draft.block(self.html("\n\n".join([caption, *images])))
        return None

    def _gallery_line(self, line: str) -> str:
        name, _, caption = line.partition("|")
        title = self.links.site.titles.of_link(name, on=self.links.title, default=FILE)
        return f"[[File:{title.name}|thumb|{caption}]]" if title else line


def _decoded(text: str) -> str:
    """Only a whole entity counts, so `?a=1&copy=2` stays."""
    return without_controls(html.unescape(_BARE_AMPERSAND.sub("&amp;", text)))
