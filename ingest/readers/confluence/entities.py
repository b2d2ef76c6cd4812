"""Streams the flat list of objects in entities.xml."""

import codecs
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import IO

from lxml import etree

from ingest.documents import Files
from ingest.readers.html.sources import opening_of
from kb.errors import InvalidInput

_CHUNK_BYTES = 1 << 18
# Confluence writes control characters that XML forbids.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ROOT = re.compile(r"[^<]{0,4}\s*(?:<[?!][^<]*)*<hibernate-generic\b")
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
# Nothing else is ever read, so neither are a user's password hash and e-mail address.
_PROPERTIES = frozenset(
    "attachmentVersion body bodyType containerContent content contentStatus creationDate creator "  # noqa: SIM905
    "creatorName displayName fileName homePage key label lastModificationDate lastModifier "
    "lastModifierName name namespace originalVersion originalVersionId owner owningContent page "
    "parent position space spaceType stringValue title type version versionComment".split()
)
_COLLECTIONS = frozenset(
    "bodyContents children childrens comments contentPermissionSets contentProperties".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Entity:
    kind: str
    id: str
    # A reference to another object is that object's id.
    values: dict[str, str]
    members: dict[str, list[str]]

    def get(self, *names: str) -> str:
        """The first that it has: properties were renamed between versions."""
        return next((self.values[name] for name in names if name in self.values), "")

    def number(self, *names: str) -> int | None:
        return int(text) if re.fullmatch(r"-?[0-9]{1,18}", text := self.get(*names)) else None


def entity_files(files: Files) -> list[str]:
    paths = files.paths
    named = [p for p in paths if p.count("/") <= 1 and p.lower().split("/")[-1] == "entities.xml"]
    candidates = paths if len(paths) == 1 else named
    return [path for path in candidates if _ROOT.match(opening_of(files, path))]


def read_entities(files: Files, path: str, kinds: Collection[str]) -> Iterator[Entity]:
    """A damaged file is refused whole: the part that is missing may hold a page's restriction."""
    parser = etree.XMLPullParser(
        events=("end",), tag="object", resolve_entities=False, no_network=True, huge_tree=True
    )
    try:
        with files.open(path) as file:
            for text in _texts(file, path):
                parser.feed(text)
                for _, node in parser.read_events():
                    if node.get("class") in kinds:
                        yield _entity(node)
                    node.clear()
                    while node.getprevious() is not None and (root := node.getparent()) is not None:
                        del root[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InvalidInput(
            f"{path} is cut short or damaged at line {error.lineno}. Export the space again."
        ) from None


def _texts(file: IO[bytes], path: str) -> Iterator[str]:
    chunk = file.read(_CHUNK_BYTES)
    decoder = codecs.getincrementaldecoder(_encoding(chunk))("replace")
    opening = _FORBIDDEN.sub("", decoder.decode(chunk).lstrip("\ufeff"))
    if "<!ENTITY" in opening.partition("<hibernate-generic")[0]:
        raise InvalidInput(f"{path} declares XML entities, which no Confluence export does.")
    yield _DECLARATION.sub("", opening)
    while chunk := file.read(_CHUNK_BYTES):
        yield _FORBIDDEN.sub("", decoder.decode(chunk))


def _encoding(opening: bytes) -> str:
    if opening.startswith(codecs.BOM_UTF16_BE) or opening[:1] == b"\0":
        return "utf-16-be"
    if opening.startswith(codecs.BOM_UTF16_LE) or opening[1:2] == b"\0":
        return "utf-16-le"
    is_western = re.match(rb"<\?xml[^>]*(?:8859-1|1252)\W", opening)
    return "cp1252" if is_western else "utf-8"


def _entity(node: etree._Element) -> Entity:
    values, members = {}, {}
    for child in node:
        name = child.get("name") or ""
        if child.tag == "property" and name in _PROPERTIES:
            if value := _text(child):
                values[name] = value
        elif child.tag == "collection" and name in _COLLECTIONS:
            members[name] = [_text(member) for member in child.iterfind("element")]
    return Entity(node.get("class") or "", (node.findtext("id") or "").strip(), values, members)


def _text(node: etree._Element) -> str:
    return "".join(node.itertext()).strip()
