"""The inline part of a docutils tree, as Markdown."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from urllib.parse import quote

from docutils import nodes

from ingest.readers import writing
from ingest.readers.placeholders import inline_placeholder
from ingest.readers.rst.nodes import CrossReference, Reference, Unconverted
from ingest.readers.rst.showing import plain_label

# Stands for a reference until the whole project is read. docutils lets no NUL through as text.
MARK = "\0"
_WRAPPERS = {
    "emphasis": ("*", "*"),
    "strong": ("**", "**"),
    "subscript": ("<sub>", "</sub>"),
    "superscript": ("<sup>", "</sup>"),
}
_EMPHASIS_TAGS = {"emphasis": "em", "strong": "strong"}


@dataclass
class Inlines:
    document: nodes.document
    # From an id in the tree to the anchor of the heading that it stands under.
    anchor_of: Callable[[str], str]
    references: list[Reference | nodes.Element] = field(default_factory=list)
    unconverted: list[str] = field(default_factory=list)

    def mark(self, pending: Reference | nodes.Element) -> str:
        self.references.append(pending)
        return f"{MARK}{len(self.references) - 1}{MARK}"

    def line(self, children: Iterable[nodes.Node]) -> str:
        items = list(children)
        pieces = [self._piece(item) for item in items]
        for index, item in enumerate(items):
            before = pieces[index - 1][-1:] if index else ""
            after = "".join(pieces[index + 1 : index + 2])[:1]
            tag = _EMPHASIS_TAGS.get(getattr(item, "tagname", ""))
            # Stars that touch a word on the outside may not count as emphasis.
            if tag and (before + after).strip(" .,;:!?()'\"/-"):
                pieces[index] = f"<{tag}>{self.line(item.children)}</{tag}>"
            elif before == "!" and pieces[index].startswith(("[", MARK)):
                pieces[index - 1] = pieces[index - 1][:-1] + "\\!"
        return "".join(pieces)

    def _piece(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return writing.escaped(node.astext().replace("\n", " "))
        match node:
            case nodes.literal():
                return writing.code_span(node.astext())
            case CrossReference():
                return self.mark(node["reference"])
            case nodes.reference():
                return self._link(node)
            case nodes.image():
                address = node["uri"] if "://" in node["uri"] else quote(node["uri"])
                return "!" + writing.link(writing.escaped(node["alt"]), address)
            case nodes.footnote_reference() | nodes.citation_reference():
                return self._note(node)
            case Unconverted():
                self.unconverted.append(node["label"])
                return inline_placeholder(node["label"], node["markup"])
        text = self.line(node.children)
        opening, closing = _WRAPPERS.get(node.tagname, ("", "")) if text.strip() else ("", "")
        return f"{opening}{text}{closing}"

    def _link(self, node: nodes.reference) -> str:
        label = self.line(node.children)
        if address := node.get("refuri"):
            is_bare = address in (node.astext(), f"mailto:{node.astext()}")
            if is_bare and re.fullmatch(r"[a-z][a-z+.-]+:[^\s<>]+", address):
                return f"<{node.astext()}>"
            return writing.link(label, address)
        anchor = self.anchor_of(self._id_of(node))
        return writing.link(label, f"#{anchor}") if anchor else label

    def _note(self, node: nodes.Element) -> str:
        note = self.document.ids.get(self._id_of(node))
        if isinstance(note, nodes.footnote | nodes.citation):
            return f"[^{note_label(note)}]"
        return writing.escaped(node.rawsource.removesuffix("_"))

    def _id_of(self, node: nodes.Element) -> str:
        return node.get("refid") or self.document.nameids.get(node.get("refname", "")) or ""


def note_label(note: nodes.Element) -> str:
    label = note[0].astext() if len(note) and isinstance(note[0], nodes.label) else ""
    return label if re.fullmatch(r"[\w.-]+", label) else "-".join(note["ids"][:1])


def plain_text(node: nodes.Node) -> str:
    if isinstance(node, CrossReference):
        return plain_label(node["reference"])
    if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
        return ""
    return "".join(map(plain_text, node.children)) if node.children else node.astext()
