"""One file's conversion. Its cross-references are filled in once their targets are known."""

from collections.abc import Callable
from dataclasses import dataclass

from docutils import nodes

from ingest.decoding import MAX_CHARACTERS
from ingest.readers import writing
from ingest.readers.rst.anchors import Place, find_anchors
from ingest.readers.rst.blocks import Blocks
from ingest.readers.rst.inlines import MARK, Inlines, plain_text
from ingest.readers.rst.nodes import Context, Include, Reference, Toctree
from ingest.readers.rst.parsing import parse
from ingest.readers.rst.showing import shown_alone
from kb.errors import InvalidInput


@dataclass(frozen=True)
class Contents:
    """A toctree: each entry's title, if it has one, and target."""

    entries: tuple[tuple[str, str], ...]
    options: frozenset[str]


def _listed(contents: Contents) -> str:
    names = [] if "hidden" in contents.options else [a or b for a, b in contents.entries]
    return "\n".join(f"- {writing.escaped(name)}" for name in names)


@dataclass(frozen=True)
class Converted:
    # The heading that the document opens with, which is not in the body. It may be empty.
    title: str
    first_heading: str
    draft: str
    pending: tuple[Reference | Contents, ...]
    places: dict[tuple[str, str], Place]
    # Each included file, and whether all of it is shown.
    included: tuple[tuple[str, bool], ...]
    unconverted: tuple[str, ...]

    @property
    def body(self) -> str:
        return self.resolved(shown_alone, _listed)

    def resolved(self, show: Callable[[Reference], str], list_: Callable[[Contents], str]) -> str:
        return "\n".join(self._line(line, show, list_) for line in self.draft.split("\n"))

    def _line(
        self, line: str, show: Callable[[Reference], str], list_: Callable[[Contents], str]
    ) -> str:
        pieces = line.split(MARK)
        for index in range(1, len(pieces), 2):
            pending = self.pending[int(pieces[index])]
            if isinstance(pending, Contents):
                margin = "".join(c if c == ">" else " " for c in pieces[0])
                pieces[index] = writing.indented(list_(pending), "", margin)
            else:
                is_in_table = line.lstrip("> ").startswith("| ")
                pieces[index] = show(pending).replace("|", "\\|" if is_in_table else "|")
        return "".join(pieces)


def rst_to_markdown(text: str) -> Converted:
    """For a file that stands alone: take `.title`, `.body` and `.unconverted`."""
    return convert(text, path="document")


def convert(
    text: str, *, path: str, include: Include | None = None, has_title: bool = True
) -> Converted:
    """Raises InvalidInput for text that is past a limit."""
    context = Context(path, include)
    try:
        document = parse(text.replace(MARK, ""), context)
        title = _title_section(document) if has_title else None
        anchors = find_anchors(document, title)
        inlines = Inlines(document, lambda id_: anchors.by_id.get(id_, Place("", "")).anchor)
        children = [n for c in document.children for n in (c.children[1:] if c is title else [c])]
        draft = Blocks(inlines, level=1).write(children)
    except RecursionError:
        raise InvalidInput("The reStructuredText is nested too deeply to convert.") from None
    if len(draft) > MAX_CHARACTERS:
        raise InvalidInput(f"The page comes to more than {MAX_CHARACTERS:,} characters, the limit.")
    first = document.next_node(nodes.section)
    heading = " ".join(plain_text(first[0]).split()) if first else ""
    return Converted(
        title=heading if title else "",
        first_heading=heading,
        draft=f"{draft}\n" if draft else "",
        pending=tuple(map(_pending, inlines.references)),
        places=anchors.by_name,
        included=tuple(context.included),
        unconverted=tuple(inlines.unconverted),
    )


def _pending(item: Reference | nodes.Element) -> Reference | Contents:
    if isinstance(item, Reference):
        return item
    assert isinstance(item, Toctree)
    return Contents(tuple(item["entries"]), frozenset(item["options"]))


def _title_section(document: nodes.document) -> nodes.Node | None:
    """The first section, if no prose precedes it and it is not one of several alike."""
    sections = [child for child in document.children if isinstance(child, nodes.section)]
    if len(sections) != 1:
        return None
    before = document.children[: document.index(sections[0])]
    prose = [n for n in before if isinstance(n, nodes.paragraph) and not n.next_node(nodes.image)]
    return None if prose else sections[0]
