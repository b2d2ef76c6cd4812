import pytest

from ingest.readers.standalone import pdf as pdf_reader
from tests.ingest.readers.files import read_as, skipped_in
from tests.ingest.readers.html.rendering import code_blocks, texts

PICTURE = "q 400 0 0 400 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(*pages):
    fonts = "".join(f"/{n} <</Subtype /Type1 /BaseFont /{n}>> " for n in ("Helvetica", "Courier"))
    resources = f"<</Font <<{fonts}>>>>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type /Catalog /Pages 2 0 R>>", f"<</Type /Pages /Kids [{kids}]>>"]
    for index, content in enumerate(pages):
        page = f"/MediaBox [0 0 600 800] /Contents {4 + 2 * index} 0 R /Resources {resources}"
        objects += [
            f"<</Type /Page {page}>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    numbered = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, start=1))
    return f"%PDF-1.4\n{numbered}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def lines(*texts, x=50, y=700, size=10, font="Helvetica"):
    shown = " ".join(f"({text}) Tj T*" for text in texts)
    return f"BT /{font} {size} Tf {size * 1.2} TL {x} {y} Td {shown} ET "


def converted(*pages):
    return read_as("pdf", {"report": pdf(*pages)})[0]


def test_columns_are_read_one_after_the_other():
    page = converted(
        lines("Pools", y=750, size=20)
        + lines("The pool is shared be-", "tween all of the work-")
        + lines("ers in the *whole* site.", x=320)
        + lines("1", y=30)
    )

    assert page.title == "Pools"
    assert texts(page.body, "p")[:-1] == [
        "The pool is shared between all of the workers in the *whole* site."
    ]


def test_lists_and_code_are_recognised():
    page = converted(lines("3. Stop", "4. Start") + lines("if a:", "  b", y=600, font="Courier"))

    assert page.body.startswith("3. Stop\n4. Start\n")
    assert code_blocks(page.body) == ["if a:\n  b"]


@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_table_keeps_its_cells_and_a_raised_mark_stays_out_of_its_number(is_ruled):
    boxes = "".join(f"{x} {y} 100 20 re S " for x in (45, 145) for y in (695, 675))
    cells = lines("Town") + lines("People", x=150) + lines("Ulm", y=680) + lines("12", x=150, y=680)

    page = converted(boxes * is_ruled + cells + lines("3", x=161.2, y=684, size=6))

    assert texts(page.body, "th, td") == ["Town", "People", "Ulm", "12³"]


def test_a_running_footer_is_kept_once_and_figures_that_differ_are_all_kept():
    pages = [lines(f"Total {n * 7}") + lines(f"Acme, page {n}", y=30) for n in (1, 2, 3)]

    body = converted(*pages).body

    assert (body.count("Acme"), body.count("Total")) == (1, 3)


def test_a_pdf_with_a_password_says_so():
    lock = f"/ID [(a) (a)] /Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O (b) /U ({'c' * 32})>>"
    content = pdf(lines("Text.")).replace(b"<</Root", f"<<{lock} /Root".encode())

    assert "needs a password" in skipped_in(read_as("pdf", {"a.pdf": content}))["a.pdf"]


def test_a_scanned_page_among_others_is_marked():
    page = converted(lines("Text."), PICTURE)

    assert "`Not converted (scanned page): page 2 of the original`" in page.body


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pdf(PICTURE), "it is a scan"),
        (b"%PDF-1.4 and no more", "damaged"),
        (pdf("", "", ""), "more than 2 pages"),
    ],
)
def test_a_pdf_that_gives_no_page_says_why(monkeypatch, content, reason):
    monkeypatch.setattr(pdf_reader, "MAX_PAGES", 2)

    assert reason in skipped_in(read_as("pdf", {"a.pdf": content}))["a.pdf"]
