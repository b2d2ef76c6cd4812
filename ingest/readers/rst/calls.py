"""One use of a directive, split into its parts without a list of the options that it allows."""

import re
from dataclasses import dataclass

from docutils import nodes
from docutils.parsers.rst import Directive
from docutils.statemachine import StringList

from ingest.readers.rst.nodes import Context, Unconverted, context_of

_OPTION = re.compile(r":([\w-]+):(?:\s+(.*))?")


@dataclass(frozen=True)
class Call:
    directive: Directive
    name: str
    # The lines before the options and the first blank line.
    head: StringList
    options: dict[str, str]
    content: StringList

    @property
    def context(self) -> Context:
        return context_of(self.directive.state.document)

    @property
    def argument(self) -> str:
        return " ".join(" ".join(self.head).split())

    def parsed(self, into: nodes.Element, lines: StringList | None = None) -> nodes.Element:
        lines = self.content if lines is None else lines
        self.directive.state.nested_parse(lines, self.directive.content_offset, into)
        return into

    def inline(self, text: str) -> list[nodes.Node]:
        return list(self.directive.state.inline_text(text, self.directive.lineno)[0])

    def lead_in(self, text: str) -> list[nodes.Node]:
        """A caption or a tab's name, in bold."""
        return [nodes.rubric("", "", *self.inline(text))] if text else []

    def unconverted(self) -> list[nodes.Node]:
        return [Unconverted(label=f"directive: {self.name}", markup=self.directive.block_text)]


def call_of(directive: Directive) -> Call:
    lines = directive.content
    first, _, rest = directive.block_text.partition("\n")
    has_head = first.partition("::")[2].strip() or rest.partition("\n")[0].strip()
    end = next((i for i, line in enumerate(lines) if not line.strip()), len(lines)) * bool(has_head)
    start = next((i for i in range(end) if _OPTION.fullmatch(lines[i].strip())), end)
    options: dict[str, str] = {}
    name = ""
    for index in range(start, end):
        line = lines[index]
        if match := _OPTION.fullmatch(line.strip()):
            name = match[1].lower()
            options[name] = match[2] or ""
        elif line.startswith(" "):
            options[name] = f"{options[name]} {line.strip()}".strip()
        else:
            end = index
            break
    return Call(directive, directive.name.lower(), lines[:start], options, lines[end:])
