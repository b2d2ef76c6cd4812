"""A DOCX file's zip: checked, and with what mammoth would drop turned into text."""

import io
import zipfile
from dataclasses import dataclass

from lxml import etree

from ingest.documents import Stamp
from ingest.readers.html.sources import date_in
from kb.errors import InvalidInput

MAX_EXPANDED_BYTES = 500_000_000
MAX_XML_BYTES = 30_000_000
# The character style of the runs that stand for what was not converted.
PLACEHOLDER_STYLE = "LorewellPlaceholder"
_NOT_DOCX = "The file is not a DOCX document. It may be damaged, encrypted or in the old .doc form."
_DRAWINGS = {"chart": "chart", "chartex": "chart", "diagram": "SmartArt"}
_TEXT_PARTS = ("word/document", "word/footnotes", "word/endnotes")


@dataclass(frozen=True)
class Package:
    content: io.BytesIO
    title: str
    stamp: Stamp
    # By the comment's id.
    comments: dict[str, Stamp]


def open_package(content: bytes) -> Package:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(archive.infolist())
            parts = {name: archive.read(name) for name in archive.namelist()}
        if not any(name.startswith("word/") for name in parts):
            raise InvalidInput(_NOT_DOCX)
        rewritten = io.BytesIO()
        with zipfile.ZipFile(rewritten, "w") as archive:
            for name, part in parts.items():
                is_text = name.startswith(_TEXT_PARTS) and name.endswith(".xml")
                archive.writestr(name, _with_placeholders(part) if is_text else part)
        core, comments = (
            _xml(parts.get(n, b"<none/>")) for n in ("docProps/core.xml", "word/comments.xml")
        )
    except (zipfile.BadZipFile, etree.XMLSyntaxError):
        raise InvalidInput(_NOT_DOCX) from None
    author = core.findtext("{*}lastModifiedBy") or core.findtext("{*}creator") or ""
    return Package(
        rewritten,
        " ".join((core.findtext("{*}title") or "").split()),
        Stamp(author=author, date=date_in(core.findtext("{*}modified") or "")),
        {
            _value(one, "id"): Stamp(
                author=_value(one, "author"), date=date_in(_value(one, "date"))
            )
            for one in comments.iterfind("{*}comment")
        },
    )


def _check_size(members: list[zipfile.ZipInfo]) -> None:
    markup = sum(one.file_size for one in members if one.filename.endswith((".xml", ".rels")))
    if markup > MAX_XML_BYTES or sum(one.file_size for one in members) > MAX_EXPANDED_BYTES:
        raise InvalidInput(
            f"The document expands to more than {MAX_XML_BYTES // 10**6} MB of text or "
            f"{MAX_EXPANDED_BYTES // 10**6} MB in all."
        )


def _xml(part: bytes) -> etree._Element:
    root = etree.fromstring(part, etree.XMLParser(resolve_entities=False, no_network=True))
    if root.getroottree().docinfo.doctype:
        raise InvalidInput("The document declares XML entities, which Word never does.")
    return root


def _value(node: etree._Element, name: str) -> str:
    return node.get(f"{{{etree.QName(node).namespace}}}{name}") or ""


def _with_placeholders(part: bytes) -> bytes:
    root = _xml(part)
    namespace = etree.QName(root).namespace or ""
    for formula in list(root.iter("{*}oMathPara", "{*}oMath")):
        text = " ".join(node.text or "" for node in formula.iter("{*}t"))
        formula.addnext(_placeholder(namespace, f"equation: {text}"))
    for data in list(root.iter("{*}graphicData")):
        run = next(data.iterancestors(f"{{{namespace}}}r"), None)
        if run is not None and (label := _DRAWINGS.get((data.get("uri") or "").split("/")[-1])):
            run.addnext(_placeholder(namespace, f"{label}: "))
    return etree.tostring(root, encoding="UTF-8")


def _placeholder(namespace: str, text: str) -> etree._Element:
    run = etree.Element(f"{{{namespace}}}r")
    style = etree.SubElement(etree.SubElement(run, f"{{{namespace}}}rPr"), f"{{{namespace}}}rStyle")
    style.set(f"{{{namespace}}}val", PLACEHOLDER_STYLE)
    etree.SubElement(run, f"{{{namespace}}}t").text = text
    return run
