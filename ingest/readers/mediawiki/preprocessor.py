"""Wikitext to a tree of template calls, parameters and extension tags. The rest stays text.

As in MediaWiki this comes before all other markup, since a template may give half a table.
mwparserfromhell parses all markup at once, and so cannot be used for that.
"""

import html
import re
from dataclasses import dataclass, field

from ingest.readers.mediawiki.elements import HTML_TAGS, WRAPPERS

_MAX_OPEN = 100
_TAG = r"<!--|<(?P<closes>/?)(?P<name>[A-Za-z][\w:-]*+)(?P<attributes>[\s/][^<>]*+)?>|\{\{+"
_OUTSIDE = re.compile(_TAG)
_INSIDE = re.compile(_TAG + r"|\}\}+|\[\[|\]\]|[|=]")
_ONLY_INCLUDE = re.compile(r"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.DOTALL)
_INCLUSION_TAGS = {"noinclude", "includeonly", "onlyinclude"}
_ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*+=\s*+(?:"([^"]*)"?|'([^']*)'?|(\S+)))?""")
_REST_OF_LINE = re.compile(r" *\n")
# Authors mean this as a code block, although MediaWiki runs its lines together.
_UNMARKED = r"(?>[^<\[{\n]|</?nowiki>|\[(?!\[)|\{(?!\{)|<(?![\w/]))*+"
_LINES_OF_CODE = re.compile(rf"{_UNMARKED}(?>\n{_UNMARKED})++</(?:code|tt)>")
_IN_CODE = re.compile(r"^ |<(?:code|tt)>(?!.*</(?:code|tt)>)")
# These are tags wherever they stand. In code, any other name is an example of XML.
_CERTAIN_TAGS = {"nowiki", "pre", "ref", "references", "math", "source", "syntaxhighlight"}


@dataclass(frozen=True)
class Tag:
    """An extension's tag, whose content is not wikitext unless that extension says so."""

    name: str
    attributes: dict[str, str]
    content: str
    source: str


@dataclass
class Part:
    """What stands between bars. `name` is what comes before its first equals sign."""

    value: list["Node"] = field(default_factory=list)
    name: list["Node"] | None = None

    @property
    def whole(self) -> list["Node"]:
        return self.value if self.name is None else [*self.name, "=", *self.value]


@dataclass(frozen=True)
class Braces:
    """`{{call}}` or `{{{parameter}}}`."""

    parts: list[Part]
    is_parameter: bool
    source: str
    starts_line: bool


Node = str | Tag | Braces


@dataclass
class _Open:
    opener: str
    start: int
    parts: list[Part] = field(default_factory=lambda: [Part()])

    def as_text(self) -> list[Node]:
        nodes: list[Node] = [node for part in self.parts for node in ("|", *part.whole)]
        return [self.opener, *nodes[1:]]


def preprocess(text: str, *, included: bool = False) -> list[Node]:
    if included and "<onlyinclude>" in text:
        text = "".join(_ONLY_INCLUDE.findall(text))
    return _Scanner(text, hidden="noinclude" if included else "includeonly").scan()


def parse_attributes(written: str) -> dict[str, str]:
    return {
        name.lower(): html.unescape("".join(values))
        for name, *values in _ATTRIBUTE.findall(written.removesuffix("/"))
    }


class _Scanner:
    def __init__(self, text: str, *, hidden: str) -> None:
        self.text = text
        self.hidden = hidden
        self.position = 0
        self.stack = [_Open("", 0)]
        self.last_closings = {
            closing[1].lower(): closing.start()
            for closing in re.finditer(r"</([\w:-]++)\s*>", text)
        }

    def scan(self) -> list[Node]:
        while token := (_INSIDE if self.stack[1:] else _OUTSIDE).search(self.text, self.position):
            self._add(self.text[self.position : token.start()])
            self.position = token.end()
            if token[0] == "<!--":
                self._skip_comment(token.start())
            elif token["name"]:
                self._tag(token)
            else:
                self._punctuation(token[0], token.start())
        self._add(self.text[self.position :])
        return [node for unclosed in self.stack for node in unclosed.as_text()]

    def _add(self, *nodes: Node) -> None:
        self.stack[-1].parts[-1].value.extend(nodes)

    def _skip_comment(self, start: int) -> None:
        end = self.text.find("-->", self.position)
        self.position = len(self.text) if end < 0 else end + 3
        # A comment on a line of its own does not end the list or paragraph around it.
        if self._starts_line(start) and (rest := _REST_OF_LINE.match(self.text, self.position)):
            self.position = rest.end()

    def _tag(self, token: re.Match[str]) -> None:
        name, attributes = token["name"].lower(), token["attributes"] or ""
        is_empty = attributes.endswith("/")
        if name == self.hidden and not (token["closes"] or is_empty):
            self.position = closing.end() if (closing := self._closing(name)) else len(self.text)
        elif name in _INCLUSION_TAGS:
            return
        elif token["closes"] or not self._is_extension(name, token):
            self._add(token[0])
        elif is_empty:
            self._add(Tag(name, parse_attributes(attributes), "", token[0]))
        elif closing := self._closing(name):
            content, self.position = self.text[token.end() : closing.start()], closing.end()
            source = self.text[token.start() : self.position]
            self._add(Tag(name, parse_attributes(attributes), content, source))
        else:
            self._add(token[0])

    def _is_extension(self, name: str, token: re.Match[str]) -> bool:
        start = token.start()
        if name in _CERTAIN_TAGS:
            return True
        if name in ("code", "tt"):
            return self._starts_line(start) and bool(_LINES_OF_CODE.match(self.text, token.end()))
        if name in HTML_TAGS or name in WRAPPERS:
            return False
        return not _IN_CODE.search(self.text[max(0, start - 300) : start].rpartition("\n")[2])

    def _closing(self, name: str) -> re.Match[str] | None:
        if self.last_closings.get(name, -1) < self.position:
            return None
        closing = re.compile(rf"</{re.escape(name)}\s*>", re.IGNORECASE)
        return closing.search(self.text, self.position)

    def _punctuation(self, token: str, start: int) -> None:
        top = self.stack[-1]
        in_braces = top.opener.startswith("{")
        if token[0] in "{[" and len(self.stack) < _MAX_OPEN and len(token) < _MAX_OPEN:
            self.stack.append(_Open(token, start))
        elif token == "]]" and not in_braces:
            self.stack.pop()
            self._add(*top.as_text(), token)
        elif token[0] == "}" and in_braces:
            self._close_braces(len(token), start)
        elif token == "|" and in_braces:
            top.parts.append(Part())
        elif token == "=" and top.parts[1:] and top.parts[-1].name is None:
            top.parts[-1] = Part(name=top.parts[-1].value)
        else:
            self._add(token)

    def _close_braces(self, available: int, start: int) -> None:
        top = self.stack.pop()
        used = min(available, len(top.opener), 3)
        self.position = start + used
        spare = top.opener[used:]
        opening = top.start + len(spare)
        if len(spare) > 1:
            self.stack.append(_Open(spare, top.start))
        else:
            self._add(spare)
        source = self.text[opening : self.position]
        self._add(Braces(top.parts, used == 3, source, self._starts_line(opening)))

    def _starts_line(self, position: int) -> bool:
        return position == 0 or self.text[position - 1] == "\n"
