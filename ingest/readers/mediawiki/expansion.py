"""Templates, expanded into the page that uses them."""

import re
from dataclasses import dataclass, field

from ingest.readers.mediawiki.functions import Unsupported, call_function, variable
from ingest.readers.mediawiki.preprocessor import Braces, Node, Part, Tag, preprocess
from ingest.readers.mediawiki.site import Site
from ingest.readers.mediawiki.titles import TEMPLATE, Title

MAX_DEPTH = 40
MAX_CALLS = 50_000
MAX_EXPANDED_CHARACTERS = 4_000_000

PIECE = re.compile("\x04(\\d+)\x02")
_MODIFIERS = re.compile(r"^(?:(?:safesubst|subst|msg|raw)\s*:\s*)+", re.IGNORECASE)
_NEEDS_OWN_LINE = ("{|", ":", ";", "#", "*")


@dataclass(frozen=True)
class Unexpanded:
    label: str
    source: str
    is_block: bool


@dataclass(frozen=True)
class _Frame:
    """A template's arguments. Each is expanded when first used, in the frame of its caller."""

    arguments: dict[str, Part] = field(default_factory=dict)
    caller: "_Frame | None" = None
    chain: tuple[str, ...] = ()
    values: dict[str, str] = field(default_factory=dict)


class Expander:
    """Gives wikitext in which each tag, and each call that it cannot expand, is a `PIECE`."""

    def __init__(self, site: Site, title: Title) -> None:
        self.site = site
        self.title = title
        self.pieces: list[Tag | Unexpanded] = []
        self._depth = self._calls = self._characters = 0

    def expand(self, text: str) -> str:
        return "".join(map(self._on_page, preprocess(text)))

    def hold(self, piece: Tag | Unexpanded) -> str:
        self.pieces.append(piece)
        return f"\x04{len(self.pieces) - 1}\x02"

    def as_written(self, text: str) -> str:
        return PIECE.sub(lambda found: self.pieces[int(found[1])].source, text)

    def is_certain(self, text: str) -> bool:
        return all(isinstance(self.pieces[int(number)], Tag) for number in PIECE.findall(text))

    def _on_page(self, node: Node) -> str:
        if not isinstance(node, Braces):
            return node if isinstance(node, str) else self.hold(node)
        try:
            return self._braces(node, _Frame())
        except Unsupported:
            # The call as its author wrote it says more than the half of it that could be expanded.
            return self._unexpanded(node, node.source)

    def _text(self, nodes: list[Node], frame: _Frame) -> str:
        text = "".join(
            node
            if isinstance(node, str)
            else self._braces(node, frame)
            if isinstance(node, Braces)
            else self.hold(node)
            for node in nodes
        )
        self._characters += len(text)
        if self._characters > MAX_EXPANDED_CHARACTERS:
            raise Unsupported
        return text

    def _braces(self, node: Braces, frame: _Frame) -> str:
        self._calls += 1
        is_spent = self._calls > MAX_CALLS or self._characters > MAX_EXPANDED_CHARACTERS
        if is_spent or self._depth >= MAX_DEPTH:
            raise Unsupported
        self._depth += 1
        try:
            name = self._text(node.parts[0].whole, frame).strip()
            if node.is_parameter:
                return self._parameter(name, node, frame)
            text = self._call(_MODIFIERS.sub("", name), node, frame)
        finally:
            self._depth -= 1
        return f"\n{text}" if text.startswith(_NEEDS_OWN_LINE) and not node.starts_line else text

    def _parameter(self, name: str, node: Braces, frame: _Frame) -> str:
        if frame.caller is None or name not in frame.arguments:
            return (
                self._text(node.parts[1].whole, frame) if node.parts[1:] else f"{{{{{{{name}}}}}}}"
            )
        if name not in frame.values:
            argument = frame.arguments[name]
            value = self._text(argument.value, frame.caller)
            frame.values[name] = value if argument.name is None else value.strip()
        return frame.values[name]

    def _call(self, name: str, node: Braces, frame: _Frame) -> str:
        parts = node.parts[1:]
        result = None if parts else variable(name, self.site.titles, self.title)
        if result is None:
            result = call_function(name, parts, lambda nodes: self._text(nodes, frame), self)
        if result is not None:
            return result
        title = self.site.titles.of_link(name.partition("#")[0], on=self.title, default=TEMPLATE)
        if title and (body := self.site.transcluded(title)) is not None:
            if title.full in frame.chain:
                raise Unsupported
            arguments = self._arguments(parts, frame)
            return self._text(body, _Frame(arguments, frame, (*frame.chain, title.full)))
        if title is None and not PIECE.search(name) and not name.startswith("#"):
            return self._as_call(name, parts, frame)
        source = self._as_call(name, parts, frame) if frame.caller else node.source
        return self._unexpanded(node, self.as_written(source))

    def _arguments(self, parts: list[Part], frame: _Frame) -> dict[str, Part]:
        numbered = enumerate((part for part in parts if part.name is None), 1)
        named = {self._text(p.name, frame).strip(): p for p in parts if p.name is not None}
        return {str(number): part for number, part in numbered} | named

    def _as_call(self, name: str, parts: list[Part], frame: _Frame) -> str:
        return "{{" + "|".join([name, *(self._text(part.whole, frame) for part in parts)]) + "}}"

    def _unexpanded(self, node: Braces, source: str) -> str:
        name = re.split(r"[|{}<]", source.lstrip("{"), maxsplit=1)[0].strip()
        name = name.partition(":")[0] if name.startswith("#") else name
        label = f"template: {' '.join(name.split())[:60]}".removesuffix(": ")
        return self.hold(Unexpanded(label, source, is_block="\n" in source and node.starts_line))
