"""One page on its way from a wiki's markup, through HTML, to Markdown.

What is finished is held, and a marker stands for it in the text, so that no later rule reads it.
"""

import html
import re
from dataclasses import dataclass, field
from urllib.parse import quote

from ingest.readers.html import html_to_markdown
from ingest.readers.html.tree import Verbatim, VerbatimBlock, attribute, parse_html
from ingest.readers.placeholders import block_placeholder, inline_placeholder
from ingest.readers.writing import code_block
from kb.errors import InvalidInput
from kb.markup.parser import parse
from kb.markup.wikilinks import WIKILINK, normal_name, parse_wikilink

# The first character of a marker that stands for a block, or for a tag that opens or closes one.
BLOCK = "\x03"
MARKER = re.compile("[\x01\x03](\\d+)\x02")
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f]")
_ONLY_MARKDOWN = re.compile(r'<img data-held="(\d+)">')
# Pages are rendered without such links, so the address has to show.
_UNLINKED_SCHEME = re.compile(r"(?!https?:|mailto:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_TAG = re.compile("<[^<>]*>")
_NESTING_TAG = re.compile(r"<(?!/?(?:a|br|h[1-6r]|img|p)\b)[^<>]*>")
# They enclose a link or a footnote's mark, which the characters beside it could turn into another.
_BEFORE, _AFTER = "\x05", "\x06"
_NEIGHBOUR = re.compile(f"(?=!{_BEFORE})|(?<={_AFTER})(?=\\()")
_LIKE_A_DEFINITION = re.compile(f"^([ >*+.)\\d-]*{_BEFORE}\\[\\^\\d+\\]{_AFTER}):", re.MULTILINE)


@dataclass(frozen=True)
class _Held:
    html: str
    # What a code block shows of it, where that is not the text of `html`.
    text: str | None = None
    leads_somewhere: bool = False


@dataclass
class Draft:
    targets: dict[str, str | None] = field(default_factory=dict)
    unconverted: list[str] = field(default_factory=list)
    # Places other than headings that links may lead to.
    anchors: set[str] = field(default_factory=set)
    writes_wikilinks: bool = True
    _held: list[_Held] = field(default_factory=list)
    _markdown: list[str] = field(default_factory=list)
    _spellings: dict[str, str] = field(default_factory=dict)
    _note_numbers: dict[str, int] = field(default_factory=dict)
    _notes: dict[int, str] = field(default_factory=dict)

    def inline(self, markup: str) -> str:
        return self._hold(_Held(markup))

    def block(self, markup: str) -> str:
        return self._hold(_Held(markup), BLOCK)

    def text(self, text: str) -> str:
        return self.inline(html.escape(text))

    def code(self, code: str, language: str = "") -> str:
        code = re.sub(r"\A(?:[ \t]*\n)+", "", code).rstrip()
        name = re.sub(r"[^\w+#.-]", "", language.lower())[:40]
        return self._verbatim_block(code_block(code, name) if code else "", code)

    def preformatted(self, markup: str) -> str:
        """A code block cannot hold links, so they follow it."""
        links = [found[0] for found in MARKER.finditer(markup) if self._leads_somewhere(found)]
        return self.code(self.plain(markup)) + (f"<p>{' · '.join(links)}</p>" if links else "")

    def placeholder(self, label: str, source: str, *, is_block: bool = False) -> str:
        self.unconverted.append(label)
        if is_block:
            return self._verbatim_block(block_placeholder(label, source), source)
        return self._hold(_Held(self._verbatim(inline_placeholder(label, source)), source))

    def link(self, name: str, target: str | None, label: str, *, section: str = "") -> str:
        """To the page or file `target`, which is None if the source lacks it. `label` is HTML."""
        label, rest = self._up_to_a_link(label)
        text = " ".join(self.plain(label).split())
        is_plain = "<" not in self._resolved(label)
        written = is_plain and self.writes_wikilinks and self._wikilink(name, target, text, section)
        if written:
            return self._hold(_Held(self._verbatim(_enclosed(written)), text, True)) + rest
        fragment = f"#{quote(section)}" if section else ""
        address = self.address(name, target) if name else ""
        return self.external(address + fragment, label if text or not is_plain else name) + rest

    def external(self, url: str, label: str = "") -> str:
        label, rest = self._up_to_a_link(label)
        markup = f'<a href="{html.escape(url)}">{label.strip() or html.escape(url)}</a>'
        if label.strip() and _UNLINKED_SCHEME.match(url):
            markup = f"{label} (<code>{html.escape(url)}</code>)"
        # A code block that shows the address needs no link after it.
        return self._hold(_Held(markup, leads_somewhere=bool(label))) + rest

    def image(self, url: str, description: str) -> str:
        markup = f'<img src="{html.escape(url)}" alt="{html.escape(description)}">'
        return self._hold(_Held(markup, description))

    def address(self, name: str, target: str | None) -> str:
        """A relative address that leads to `target`."""
        while self.targets.setdefault(name, target) != target:
            name += "_"
        return quote(name, safe="")

    def footnote(self, note: str = "", *, name: str = "") -> str:
        """The mark for a note in HTML. One with a name may get its text from another mark."""
        key = name or f"\0{len(self._note_numbers)}"
        number = self._note_numbers.setdefault(key, len(self._note_numbers) + 1)
        if note and not self._notes.get(number):
            self._notes[number] = note
        return self._hold(_Held(self._verbatim(_enclosed(f"[^{number}]")), "", True))

    def plain(self, markup: str) -> str:
        """The text that some HTML shows."""
        return html.unescape(
            _TAG.sub("", self._resolved(markup, as_text=True).replace("<br>", "\n"))
        )

    def markdown(self, markup: str) -> str:
        notes = (self._definition(number, name) for name, number in self._note_numbers.items())
        return "\n".join(filter(None, [self.fragment(markup), *notes]))

    def as_line(self, markup: str) -> str:
        """Markdown for a link or the like, to stand in a page that is Markdown already."""
        if alone := _ONLY_MARKDOWN.fullmatch(self._resolved(markup)):
            return self._markdown[int(alone[1])].strip(_BEFORE + _AFTER)
        return self.fragment(markup).strip()

    def as_html(self, markup: str) -> str:
        """For a block of HTML in such a page. Its links are made with `writes_wikilinks` off."""
        return _ONLY_MARKDOWN.sub(
            lambda held: html.escape(self._markdown[int(held[1])]), self._resolved(markup)
        )

    def _hold(self, held: _Held, opener: str = "\x01") -> str:
        self._held.append(held)
        return f"{opener}{len(self._held) - 1}\x02"

    def _verbatim(self, markdown: str, tag: str = "img") -> str:
        """An element that needs no closing tag stands for it until the HTML is parsed."""
        self._markdown.append(markdown)
        return f'<{tag} data-held="{len(self._markdown) - 1}">'

    def _verbatim_block(self, markdown: str, text: str) -> str:
        return self._hold(_Held(self._verbatim(markdown, "hr"), text), BLOCK)

    def _leads_somewhere(self, marker: re.Match[str]) -> bool:
        return self._held[int(marker[1])].leads_somewhere

    def _up_to_a_link(self, label: str) -> tuple[str, str]:
        """Links do not nest, so a label ends where one begins."""
        inner = next(filter(self._leads_somewhere, MARKER.finditer(label)), None)
        return (label[: inner.start()], f" {label[inner.start() :]}") if inner else (label, "")

    def _wikilink(self, name: str, target: str | None, label: str, section: str) -> str:
        """Empty where a wiki link could not say it, as for two names that differ only by case."""
        same_name = label if normal_name(label) == normal_name(name) and not section else name
        destination = f"{same_name}#{section}" if section else same_name
        written = f"[[{destination}]]" if label == destination else f"[[{destination}|{label}]]"
        read, read_label = parse_wikilink(written[2:-2])
        if (
            not (label and WIKILINK.fullmatch(written))
            or "\\" in written
            or (read.written, read.anchor) != (same_name, section)
            or (read_label or destination) != label
            or (name and not read.key.startswith("name:"))
        ):
            return ""
        if name:
            first = self._spellings.setdefault(read.key, same_name)
            if any(self.targets.setdefault(key, target) != target for key in (first, same_name)):
                return ""
        return written

    def _resolved(self, markup: str, *, as_text: bool = False) -> str:
        def replacement(marker: re.Match[str]) -> str:
            held = self._held[int(marker[1])]
            if as_text and held.text is not None:
                return html.escape(held.text)
            return self._resolved(held.html, as_text=as_text)

        return MARKER.sub(replacement, markup)

    def fragment(self, markup: str) -> str:
        """Markdown without the footnotes."""
        resolved = self._resolved(markup)
        try:
            return self._converted(resolved)
        except InvalidInput:
            # Tags that were never closed nest too deep. The text is worth more than its styles.
            return self._converted(_NESTING_TAG.sub(" ", resolved))

    def _converted(self, markup: str) -> str:
        root = parse_html(markup)
        for tag in root.find_all(["img", "hr"]):
            if number := attribute(tag, "data-held"):
                kind = Verbatim if tag.name == "img" else VerbatimBlock
                # Replacing the tag would search its siblings, which takes quadratic time.
                tag.name = "span"
                tag.append(kind(self._markdown[int(number)]))
        markdown = html_to_markdown(root, unconverted=self.unconverted, anchors=self.anchors)
        markdown = _NEIGHBOUR.sub(r"\\", _LIKE_A_DEFINITION.sub(r"\1\\:", markdown))
        return markdown.replace(_BEFORE, "").replace(_AFTER, "")

    def _definition(self, number: int, name: str) -> str:
        missing = "" if number in self._notes else self.placeholder("footnote", name.strip("\0"))
        note = self.fragment(self._notes.get(number, missing)).strip()
        # A note that is only a link, or a link and a quotation, would be read as a citation.
        if note.startswith("[") and parse(f"[^1]: {note}").citations:
            note = f"See {note}"
        return f"[^{number}]: " + re.sub(r"\n(?=.)", "\n    ", note) + "\n"


def without_controls(text: str) -> str:
    """No page shows them, and markers are made of them."""
    return _CONTROLS.sub("", text)


def _enclosed(markdown: str) -> str:
    return f"{_BEFORE}{markdown}{_AFTER}"
