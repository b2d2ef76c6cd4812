"""The heading that each label, term and described object stands under."""

from collections import Counter
from dataclasses import dataclass, field

from docutils import nodes

from ingest.readers.rst.inlines import plain_text
from ingest.readers.rst.nodes import Described
from kb.markup.wikilinks import heading_slug


@dataclass(frozen=True)
class Place:
    # Empty for the top of the page.
    anchor: str
    title: str


@dataclass
class Anchors:
    by_id: dict[str, Place] = field(default_factory=dict)
    # By namespace ("label", "section", "term" or "object") and name.
    by_name: dict[tuple[str, str], Place] = field(default_factory=dict)


def find_anchors(document: nodes.document, title: nodes.Node | None) -> Anchors:
    anchors, seen, place = Anchors(), Counter[str](), Place("", "")
    for node in document.findall(nodes.Element):
        if heading := _heading_of(node):
            slug = heading_slug(heading) or "section"
            if node is title:
                place = Place("", heading)
            else:
                place = Place(f"{slug}-{seen[slug]}" if seen[slug] else slug, heading)
                seen[slug] += 1
        anchors.by_id.update(dict.fromkeys(node["ids"], place))
        for name in _names_of(node, document):
            anchors.by_name.setdefault(name, place)
    return anchors


def _heading_of(node: nodes.Element) -> str:
    if isinstance(node, nodes.section):
        return plain_text(node[0])
    return "".join(node["signatures"][:1]) if isinstance(node, Described) else ""


def _names_of(node: nodes.Element, document: nodes.document) -> list[tuple[str, str]]:
    if isinstance(node, Described):
        return [("object", name) for name in node["objects"]]
    if isinstance(node, nodes.term) and node.parent.parent.parent.get("is_glossary"):
        return [("term", plain_text(node).lower())]
    if "refuri" in node or isinstance(node, nodes.footnote | nodes.substitution_definition):
        return []
    return [("label" if document.nametypes.get(n) else "section", n) for n in node["names"]]
