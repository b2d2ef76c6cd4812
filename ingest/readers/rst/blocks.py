"""The blocks of a docutils tree, as Markdown."""

from collections.abc import Callable, Iterable
from typing import Any

from docutils import nodes

from ingest.readers import writing
from ingest.readers.placeholders import block_placeholder
from ingest.readers.rst.inlines import Inlines, note_label, plain_text
from ingest.readers.rst.nodes import Callout, Described, Toctree, Unconverted, Verbatim
from ingest.readers.rst.tables import table_markdown

_UNSEEN = (nodes.target, nodes.substitution_definition, nodes.pending, nodes.label)
# docutils quotes the source in these complaints, but converts it all the same.
_HARMLESS = ("Title underline too short", "Title overline too short")


class Blocks:
    def __init__(self, inlines: Inlines, *, level: int) -> None:
        self.inlines = inlines
        self.level = level
        # For code that names none; the `highlight` directive sets it.
        self.language = ""
        self._writers: dict[type, Callable[[Any], str]] = {
            nodes.section: self._section,
            nodes.paragraph: self._paragraph,
            nodes.attribution: lambda node: f"— {self._paragraph(node)}",
            nodes.comment: self._comment,
            nodes.transition: lambda _: "***",
            nodes.block_quote: self._quotation,
            nodes.line_block: self._lines,
            nodes.tgroup: lambda node: table_markdown(node, self.write),
            nodes.system_message: self._complaint,
            **dict.fromkeys([nodes.rubric, nodes.title], self._bold),
            **dict.fromkeys([nodes.literal_block, nodes.doctest_block], self._code),
            **dict.fromkeys([nodes.bullet_list, nodes.enumerated_list], self._list),
            **dict.fromkeys(
                [nodes.definition_list, nodes.field_list, nodes.option_list], self._definitions
            ),
            **dict.fromkeys([nodes.footnote, nodes.citation], self._note),
            Callout: self._callout,
            Described: self._described,
            Toctree: inlines.mark,
            Unconverted: lambda node: self._placeholder(node["label"], node["markup"]),
            Verbatim: lambda node: node["markdown"].strip("\n"),
        }

    def write(self, children: Iterable[nodes.Node]) -> str:
        return "\n\n".join(filter(None, map(self._block, children)))

    def _block(self, node: nodes.Node) -> str:
        if isinstance(node, _UNSEEN):
            return ""
        if writer := self._writers.get(type(node)):
            return writer(node)
        if isinstance(node, nodes.TextElement | nodes.Text | nodes.Inline):
            return writing.as_paragraph(self.inlines.line([node]))
        return self.write(node.children)

    def _section(self, node: nodes.section) -> str:
        return self._headed(self.inlines.line(node[0].children), node.children[1:])

    def _described(self, node: Described) -> str:
        if not node["signatures"]:
            return self.write(node.children)
        first, *others = node["signatures"]
        more = [nodes.paragraph("", "", nodes.literal("", other)) for other in others]
        return self._headed(writing.code_span(first), [*more, *node.children])

    def _headed(self, heading: str, children: list[nodes.Node]) -> str:
        self.level += 1
        closing = heading[:-1] + "\\#" if heading.endswith(" #") else heading
        text = f"{'#' * min(self.level, 6)} {closing}\n\n{self.write(children)}"
        self.level -= 1
        return text.rstrip()

    def _paragraph(self, node: nodes.Element) -> str:
        return writing.as_paragraph(self.inlines.line(node.children))

    def _bold(self, node: nodes.Element) -> str:
        text = self.inlines.line(node.children).strip()
        return f"**{text}**" if text and "**" not in text else text

    def _comment(self, node: nodes.comment) -> str:
        self.language = node.get("language", self.language)
        return writing.comment(node.astext()) if node.astext().strip() else ""

    def _quotation(self, node: nodes.block_quote) -> str:
        text = self.write(node.children)
        return writing.quoted(text) if text else ""

    def _code(self, node: nodes.Element) -> str:
        language = "pycon" if isinstance(node, nodes.doctest_block) else node.get("language", "")
        return writing.code_block(node.get("code") or plain_text(node), language or self.language)

    def _lines(self, node: nodes.line_block) -> str:
        return "<br>\n".join(map(self._paragraph, node.findall(nodes.line)))

    def _list(self, node: nodes.Element) -> str:
        is_numbered, start = isinstance(node, nodes.enumerated_list), node.get("start", 1)
        items = []
        for number, item in enumerate(node.children, start):
            marker = f"{number}. " if is_numbered else "- "
            items.append(writing.indented(self.write(item.children), marker, " " * len(marker)))
        return _joined(items)

    def _definitions(self, node: nodes.Element) -> str:
        items = []
        for item in node.children:
            *terms, definition = item.children
            term = " : ".join(map(self._term, terms))
            text = self.write(definition.children)
            is_field = not isinstance(node, nodes.definition_list)
            starts_with_prose = any(isinstance(n, nodes.paragraph) for n in definition.children[:1])
            between = ": " if is_field and starts_with_prose else "\n\n"
            items.append(writing.indented(f"{term}{between}{text}".rstrip(), "- ", "  "))
        return _joined(items)

    def _term(self, node: nodes.Node) -> str:
        assert isinstance(node, nodes.Element)
        is_option = isinstance(node, nodes.option_group)
        return writing.code_span(node.astext()) if is_option else self._bold(node)

    def _note(self, node: nodes.Element) -> str:
        return writing.indented(self.write(node.children), f"[^{note_label(node)}]: ", "    ")

    def _callout(self, node: Callout) -> str:
        title = self.inlines.line(node[0].children)
        return writing.callout(node["tone"], title, self.write(node.children[1:]))

    def _complaint(self, node: nodes.system_message) -> str:
        sources = [child.astext() for child in node.findall(nodes.literal_block)]
        if not sources or node[0].astext().startswith(_HARMLESS):
            return ""
        return self._placeholder("invalid reStructuredText", "\n".join(sources))

    def _placeholder(self, label: str, source: str) -> str:
        self.inlines.unconverted.append(label)
        return block_placeholder(label, source)


def _joined(items: list[str]) -> str:
    return ("\n\n" if any("\n" in item for item in items) else "\n").join(items)
