import pytest

from ingest.documents import Remark, Skipped, Stamp, Version
from ingest.pipeline.cleaning import Cleaner
from kb.holders import holders_containing
from kb.models import Attachment
from tests.ingest.pipeline.items import SECRET, attached, counts, document, evidence


def test_a_secret_is_scrubbed_from_all_that_a_reader_gives(import_items):
    signed = Stamp(author=SECRET, summary=f"Add {SECRET}")
    items = [
        document(
            SECRET,
            f"Use [[{SECRET}]]",
            description=SECRET,
            tags=(SECRET,),
            aliases=(SECRET,),
            fields={SECRET: [{"a": SECRET}]},
            unconverted=(f"macro: {SECRET}",),
            stamp=signed,
            history=(Version(SECRET, signed),),
            remarks=(Remark(key=SECRET, body=SECRET, stamp=signed),),
        ),
        document("Child", parent_key=SECRET),
        evidence(f"t/{SECRET}", SECRET, title=SECRET, stamp=signed),
        attached(f"{SECRET}.txt", f"token: {SECRET}".encode("utf-16")),
        Skipped(SECRET, f"Because of {SECRET}"),
    ]

    first, second = import_items(*items), import_items(*items)

    assert holders_containing(SECRET[4:]) == []
    assert Attachment.objects.get().file.read().decode("utf-16") == "token: SCRUBBED-github-token"
    assert (len(first.report["scrubbed"]), counts(second)) == (3, (0, 0, 2))


@pytest.mark.parametrize(
    ("original", "given"),
    [
        ("", {"body": SECRET.replace("_", "\\_")}),
        ("", {"history": (Version("DB\\_PASSWORD=Tr0ub4dor\\*3x"),)}),
        ("", {"fields": {"frontmatter": {"password": "Tr0ub4dor3x"}}}),
        ("password: Tr0ub4dor3x", {"body": "| Tr0ub4dor3x |", "title": "Tr0ub4dor3x"}),
    ],
)
def test_conversion_does_not_hide_a_secret(original, given):
    cleaner = Cleaner()
    cleaner.original(original)

    clean = repr(cleaner.document(document("A", **given)))

    assert "SCRUBBED-" in clean
    assert "Tr0ub4dor" not in clean and SECRET[4:] not in clean


def test_a_password_that_is_a_common_word_is_scrubbed_only_where_it_is_one():
    clean = Cleaner().text("DB_PASSWORD=elephants\n\nWe like elephants.")

    assert clean == "DB_PASSWORD=SCRUBBED-password\n\nWe like elephants."


def test_a_binary_original_that_holds_a_secret_is_not_kept(import_items):
    run = import_items(
        document("A", SECRET, path="a.pdf"),
        document("B", path="b.pdf"),
        attached("a.pdf", b"%PDF-1.4 a"),
        attached("b.pdf", b"%PDF-1.4 b"),
    )

    assert Attachment.objects.get().path == "b.pdf"
    assert [one["path"] for one in run.report["skipped"]] == ["a.pdf"]
