import io
import zipfile

import pytest

from ingest.readers.standalone import word_packages
from tests.ingest.readers.files import read_as, skipped_in
from tests.ingest.readers.html.rendering import texts

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
ORIGINAL = "\nOriginal: [a.docx](a.docx.files/a.docx)\n"


def docx(body, **parts):
    style = '<w:style w:type="paragraph" w:styleId="T"><w:name w:val="Title"/></w:style>'
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, inside in {
            "document": f"<w:body>{body}</w:body>",
            "styles": style,
            **parts,
        }.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACES}>{inside}</w:{name}>")
    return buffer.getvalue()


def run(text, font=""):
    return f'<w:r><w:rPr><w:rFonts w:ascii="{font}"/></w:rPr><w:t>{text}</w:t></w:r>'


def paragraph(*runs, style=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


def converted(body, **parts):
    return read_as("docx", {"a.docx": docx(body, **parts)})[0]


def test_title_headings_and_typewriter_text_are_kept():
    page = converted(
        paragraph(run("Plan"), style="T")
        + paragraph(run("Steps"), style="Heading2")
        + paragraph(run("Run *"), run("make", "Consolas"))
        + paragraph(run("if a:", "Courier New"))
        + paragraph(run("  b()", "Courier New"))
    )

    assert page.title == "Plan"
    assert page.body == f"## Steps\n\nRun \\*`make`\n\n```\nif a:\n  b()\n```\n{ORIGINAL}"


def test_footnotes_and_comments_are_kept():
    marks = '<w:r><w:footnoteReference w:id="2"/><w:commentReference w:id="0"/></w:r>'
    page = converted(
        paragraph(run("Sure."), marks),
        footnotes=f'<w:footnote w:id="2">{paragraph(run("Mostly."))}</w:footnote>',
        comments=f'<w:comment w:id="0" w:author="Ana">{paragraph(run("Why?"))}</w:comment>',
    )

    assert page.body == f"Sure.[^2]\n{ORIGINAL}\n[^2]: Mostly.\n"
    assert [(one.body, one.stamp.author) for one in page.remarks] == [("Why?\n", "Ana")]


def test_merged_cells_are_kept():
    wide = f'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{paragraph(run("a"))}</w:tc>'
    narrow = f"<w:tc>{paragraph(run('b'))}</w:tc>"

    page = converted(f"<w:tbl><w:tr>{wide}</w:tr><w:tr>{narrow * 2}</w:tr></w:tbl>")

    assert (texts(page.body, "td[colspan='2']"), texts(page.body, "td")) == (["a"], ["a", "b", "b"])


def test_an_equation_stays_visible():
    formula = "<m:oMathPara><m:oMath><m:r><m:t>x+1</m:t></m:r></m:oMath></m:oMathPara>"

    page = converted(paragraph(formula))

    assert page.body == f"`Not converted (equation): x+1`\n{ORIGINAL}"
    assert page.unconverted == ("equation",)


@pytest.mark.parametrize("content", [b"\xd0\xcf\x11\xe0 old", docx("<w:p>"), docx("")[:-40]])
def test_a_file_that_is_no_document_says_so(content):
    assert "not a DOCX document" in skipped_in(read_as("docx", {"a.docx": content}))["a.docx"]


def test_a_document_that_expands_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(word_packages, "MAX_XML_BYTES", 100)

    assert "expands" in skipped_in(read_as("docx", {"a.docx": docx("")}))["a.docx"]


def test_an_import_attaches_the_original_once(import_files):
    files = {"a.docx": docx(paragraph(run("Text.")))}

    first, again = import_files(files).report, import_files(files).report

    assert (first["links"]["resolved"], first["attachments"], again["unchanged"]) == (1, 1, 1)
