"""Rewrites a body's links for a file in a repository: each one opens, or becomes text."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from markdown_it.token import Token

from kb.compiling import phrases
from kb.compiling.source import Edit, Source, lines_of
from kb.compiling.spans import Span, inline_spans
from kb.markup.plain import tokens_text
from kb.markup.wikilinks import Target, parse_href

_NEEDS_WORK = re.compile(r"[\[@<]")
_ON_THE_WEB = re.compile(r"(?!mdc:)[A-Za-z][A-Za-z0-9+.-]*:|//")
_HTML_ADDRESS = re.compile(
    r"""(?P<opening><(?P<tag>a|img)(?:\s[^<>]{0,500}?)??)\s(?P<name>href|src)\s*=\s*"""
    r"""(?P<value>"[^"<>]*"|'[^'<>]*'|[^\s"'<>]++)(?P<closing>[^<>]*>)""",
    re.IGNORECASE,
)
_HTML_ALT = re.compile(r"""\salt\s*=\s*(["'])(.*?)\1""", re.IGNORECASE)
_BLOCK_MARKER = re.compile(r"\d+(?=[.)][\s\]])|(?=(?:#+|[-+*=_]+)[\s\]]|>|~~~)")
_UNNAMED = {"page": "a wiki page", "file": "a file", "source": "an imported file", "run": "a run"}


@dataclass(frozen=True)
class Destination:
    # Empty where there is nothing to link to.
    address: str = ""
    title: str = ""
    is_image: bool = False
    # A file that is not compiled, but that an agent may find in its checkout.
    repository_path: str = ""


Locate = Callable[[Target], Destination]


def with_portable_links(body: str, *, locate: Locate, footnote_prefix: str) -> str:
    """Reference links become inline and footnotes get a prefix, so bodies can share a file."""
    if not _NEEDS_WORK.search(body):
        return body
    return _Rewriter(Source(body), locate, footnote_prefix).rewritten()


class _Rewriter:
    def __init__(self, source: Source, locate: Locate, footnote_prefix: str) -> None:
        self.source = source
        self.locate = locate
        labels = dict.fromkeys(
            token.meta["label"]
            for token in source.tokens
            if token.type == "footnote_reference_open"
        )
        self.footnotes = {
            label: f"[^{footnote_prefix}.{number}]" for number, label in enumerate(labels, start=1)
        }

    def rewritten(self) -> str:
        edits = [edit for token in self.source.tokens for edit in self._block_edits(token)]
        for spans in inline_spans(self.source):
            has_links = any(span.token for span in spans)
            for span in spans:
                if span.token:
                    edits += self._inline_edits(span, span.token)
                elif escaped := self._escaped_text(span.start, beside_links=has_links):
                    edits.append(Edit(span.start, span.end, escaped))
        return self.source.edited(edits)

    def _block_edits(self, token: Token) -> Iterator[Edit]:
        source = self.source
        if token.type == "definition":
            yield _without_definition(source, token)
        elif token.type == "footnote_reference_open":
            marker = f"[^{token.meta['label']}]"
            start = source.text.index(marker, source.starts[lines_of(token)[0]])
            yield Edit(start, start + len(marker), self.footnotes[token.meta["label"]])
        elif token.type == "html_block":
            first, last = lines_of(token)
            yield self._html(source.starts[first], source.end_of(last))

    def _inline_edits(self, span: Span, token: Token) -> list[Edit]:
        match token.type:
            case "link_open":
                return self._link(span, token)
            case "image":
                text = self._image(span, token)
            case "wikilink":
                text = self._wikilink(span, token)
            case "footnote_ref":
                text = self.footnotes[token.meta["label"]]
            case _:
                return [self._html(span.start, span.end)]
        return [Edit(span.start, span.end, text)]

    def _escaped_text(self, place: int, *, beside_links: bool) -> str:
        text = self.source.text
        if phrases.FILE_IMPORT.match(text, place):
            return "\\@"
        if text.startswith("<!--", place):
            return "&lt;"
        # Once the link between them is text, brackets around it could form a new one.
        return "\\]" if beside_links and text.startswith(("](", "]:"), place) else ""

    def _link(self, span: Span, token: Token) -> list[Edit]:
        href = str(token.attrGet("href"))
        destination = self._destination(href)
        if href and destination.address == href and "label" not in token.meta:
            return []
        if destination.address:
            return [Edit(span.label_end, span.end, f"]({_written(destination.address)})")]
        label = self.source.text[span.start + 1 : span.label_end]
        edits = [
            Edit(span.start, span.start + 1, ""),
            Edit(span.label_end, span.end, _path_note(destination, label)),
        ]
        marker = _BLOCK_MARKER.match(self.source.text, span.start + 1) if span.opens_line else None
        if marker or label.startswith("("):
            place = marker.end() if marker else span.start + 1
            edits.append(Edit(place, place, "\\"))
        return edits

    def _image(self, span: Span, token: Token) -> str:
        destination = self._destination(str(token.attrGet("src")))
        description = tokens_text(token.children)
        if destination.address:
            return "!" + phrases.link(description, _written(destination.address))
        return _as_text(description or "(image)", span) + _path_note(destination, description)

    def _wikilink(self, span: Span, token: Token) -> str:
        target: Target = token.meta["target"]
        destination = self.locate(target)
        label = token.content
        scheme = target.key.partition(":")[0]
        if scheme in _UNNAMED and not token.meta["has_label"]:
            label = destination.title or _UNNAMED[scheme]
        if not destination.address:
            return _as_text(label, span)
        is_shown = token.meta["is_embed"] and destination.is_image
        return "!" * is_shown + phrases.link(label, destination.address)

    def _html(self, start: int, end: int) -> Edit:
        markup = _HTML_ADDRESS.sub(self._html_tag, self.source.text[start:end])
        return Edit(start, end, phrases.FILE_IMPORT.sub("&#64;", markup))

    def _html_tag(self, tag: re.Match[str]) -> str:
        written = html.unescape(tag["value"].strip("\"'"))
        address = self._destination(written).address
        if address and address == written:
            return tag[0]
        if address:
            return f'{tag["opening"]} {tag["name"]}="{address}"{tag["closing"]}'
        if tag["tag"].lower() == "a":
            return tag["opening"] + tag["closing"]
        description = _HTML_ALT.search(tag[0])
        return f"<span>{description[2] if description else '(image)'}</span>"

    def _destination(self, href: str) -> Destination:
        if _ON_THE_WEB.match(href):
            return Destination(href)
        if href.startswith("#"):
            own = parse_href(f".{href}")
            return self.locate(Target("", "", own.anchor if own else ""))
        target = parse_href(href)
        return self.locate(target) if target else Destination()


def _without_definition(source: Source, token: Token) -> Edit:
    first, last = lines_of(token)
    opening = f"[{token.meta['label']}".partition("\n")[0]
    column = max(0, source.lines[first].find(opening))
    if source.lines[first][:column].strip():
        return Edit(source.starts[first] + column, source.end_of(last), "")
    return Edit(source.starts[first], source.starts[last + 1], "")


def _written(address: str) -> str:
    return f"<{address}>" if "(" in address or ")" in address else address


def _as_text(label: str, span: Span) -> str:
    return phrases.phrase(label) if span.opens_line else phrases.label(label)


def _path_note(destination: Destination, label: str) -> str:
    path = destination.repository_path
    return f" ({phrases.code(path)})" if path and path not in label else ""
