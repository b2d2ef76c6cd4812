from datetime import UTC, datetime

import pytest

from ingest.documents import AttachedFile
from kb.errors import InvalidInput
from kb.holders import holders_containing
from kb.models import Artifact, Attachment
from tests.ingest.readers.confluence.exports import entities, entity, page, read
from tests.ingest.readers.files import documents_in, files_at, read_as, skipped_in

HASH = "{PKCS5S2}c2FsdHNhbHRzYWx0aGFzaGhhc2hoYXNo"
CHILDREN = '<ac:structured-macro ac:name="children"/>'


def guard(key, owner, kind="View"):
    return entity("ContentPermissionSet", key, type=kind, owningContent=owner)


def test_pages_keep_their_tree_order_and_labels():
    pages = documents_in(
        read(
            page(4, "Zebra", parent=1, position=0),
            page(3, "beta", parent=1),
            page(2, "Alpha"),
            page(1, "Home", childrens=[2]),
            page(5, "News", kind="BlogPost"),
            entity("Label", 70, name="ops", namespace="global"),
            entity("Label", 71, name="favourite", namespace="my"),
            *(entity("Labelling", label + 10, label=label, content=2) for label in (70, 71)),
        )
    )

    children = sorted((p.position, title) for title, p in pages.items() if p.parent_key == "1")
    assert [title for _, title in children] == ["Zebra", "Alpha", "beta"]
    assert (pages["Alpha"].body, pages["Alpha"].tags) == ("Text.\n", ("ops",))
    assert pages["News"].parent_key == pages["Blog"].key


def test_a_body_is_found_from_its_page_too():
    body = entity("BodyContent", 9, body="<p>Found.</p>", bodyType=2)

    pages = documents_in(read(entity("Page", 1, title="A", bodyContents=[9]), body))

    assert pages["A"].body == "Found.\n"


def test_drafts_and_trash_stay_out_unnamed():
    items = read(
        page(1, "Home"),
        page(2, "Layoffs", contentStatus="draft"),
        page(3, "Old", contentStatus="deleted", parent=1),
        page(4, "Home", "<p>Unsaved</p>", contentStatus="draft", originalVersion=1),
        page(5, "Orphan", parent=3),
    )

    pages = documents_in(items)
    assert (set(pages), pages["Home"].history) == ({"Home", "Orphan"}, ())
    assert pages["Orphan"].parent_key == "1"
    assert set(skipped_in(items)) == {"entities.xml#2", "entities.xml#3", "entities.xml#4"}
    assert "Layoffs" not in repr(items)


def test_an_archived_page_is_retired():
    assert documents_in(read(page(1, "A", contentStatus="archived")))["A"].status == "retired"


def test_earlier_versions_become_history_with_authors_and_dates():
    items = read(
        page(1, "Home", "<p>Three</p>", version=3),
        page(3, "Home", "<p>Two</p>", version=2, originalVersionId=1, versionComment="Fix"),
        page(
            2,
            "Old name",
            "<p>One</p>",
            version=1,
            originalVersion=1,
            creator="u1",
            creationDate="2024-07-01 12:00:00.000",
        ),
        entity("ConfluenceUserImpl", "u1", name="ana"),
        files={"exportDescriptor.properties": "timezoneId=Europe/Berlin\n"},
    )

    first, second = documents_in(items)["Home"].history
    assert (first.body, second.body, second.stamp.summary) == ("One\n", "Two\n", "Fix")
    assert (first.stamp.author, first.stamp.date) == ("ana", datetime(2024, 7, 1, 10, tzinfo=UTC))


def test_comments_keep_their_threads_and_selections():
    items = read(
        page(1, "Home"),
        page(10, "", "<p>Why?</p>", "Comment", containerContent=1, contentProperties=[30]),
        page(11, "", "<p>Because.</p>", "Comment", containerContent=1, parent=10),
        page(12, "", "<p>Gone.</p>", "Comment", containerContent=1, contentStatus="deleted"),
        entity("ContentProperty", 30, name="inline-original-selection", stringValue="# Text"),
    )

    remarks = [(one.body, one.reply_to) for one in documents_in(items)["Home"].remarks]
    assert remarks == [("> \\# Text\n\nWhy?\n", ""), ("Because.\n", "10")]


@pytest.mark.parametrize("stored", ["attachments/1/20/2", "attachments/1/20"])
def test_an_attachment_gets_its_name_and_its_present_version(stored):
    link = '<ac:link><ri:attachment ri:filename="plan (v2).pdf"/></ac:link>'
    items = read(
        page(1, "Home", link),
        entity("Attachment", 20, title="plan (v2).pdf", version=2, containerContent=1),
        entity("Attachment", 21, title="plan (v2).pdf", containerContent=1, originalVersion=20),
        entity("Attachment", 22, title="lost.txt", containerContent=1),
        files={stored: b"new"} | ({"attachments/1/20/1": b"old"} if stored[-2] == "/" else {}),
    )

    (file,) = (item for item in items if isinstance(item, AttachedFile))
    assert (file.path, file.load()) == ("attachments/20/plan (v2).pdf", b"new")
    assert documents_in(items)["Home"].targets == {"attachments/plan (v2).pdf": file.path}
    assert skipped_in(items) == {"entities.xml#22": "The export lacks the attached file lost.txt."}


def test_view_restrictions_are_inherited_and_edit_restrictions_hide_nothing():
    items = read(
        page(1, "Home", CHILDREN),
        page(2, "Salaries", parent=1),
        page(3, "Bin", parent=2, contentStatus="deleted"),
        page(4, "Bonuses", parent=3),
        page(5, "Locked", parent=1),
        page(6, "Unsure", parent=1, contentPermissionSets=[99]),
        entity("Attachment", 20, title="salaries.xls", containerContent=2),
        guard(50, 2),
        guard(51, 5, "Edit"),
    )

    pages = documents_in(items)
    assert {t for t, one in pages.items() if one.is_restricted} == {"Salaries", "Bonuses", "Unsure"}
    assert pages["Home"].body == "- [[Locked]]\n"
    assert "salaries" not in repr(skipped_in(items)).lower()


def test_a_personal_space_in_a_site_export_is_restricted():
    items = read(entity("Space", 901, key="~ana"), page(1, "Home"), page(2, "Diary", space=901))

    assert [title for title, one in documents_in(items).items() if one.is_restricted] == ["Diary"]


def test_an_import_stores_no_password_hash_and_keeps_restricted_text_apart(import_files, space):
    export = entities(
        entity("InternalUser", 7, name="ana", credential=HASH),
        page(1, "Home", '<a href="entities.xml">a</a> <img src="../entities.xml"/>'),
        page(2, "Salaries", parent=1),
        entity("Attachment", 20, title="pay.txt", containerContent=2),
        guard(50, 2),
    )
    files = {"entities.xml": export, "attachments/2/20/1": "Ana: plenty"}

    import_files(files)
    again = import_files(files)

    assert not holders_containing(HASH[9:])
    assert Artifact.objects.get(title="Salaries").space != space
    assert [one.source.space == space for one in Attachment.objects.all()] == [False]
    assert (again.report["created"], again.report["updated"]) == (0, 0)


def test_one_bad_page_costs_no_other():
    items = read(page(1, "Deep", "<div>" * 500), page(2, "Fine"))

    assert list(documents_in(items)) == ["Fine"]
    assert "200 deep" in skipped_in(items)["OPS/Deep.xhtml"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_encodings_line_ends_and_control_characters_change_nothing(encoding):
    text = entities(page(1, "Café", "<p>a\x02\nb</p>")).replace("\n", "\r\n")

    items = read_as("confluence-xml", {"Entities.XML": text.encode(encoding)})

    assert documents_in(items)["Café"].body == "a b\n"


def test_an_export_that_is_cut_short_is_refused_whole():
    with pytest.raises(InvalidInput, match="cut short or damaged at line"):
        read_as("confluence-xml", {"entities.xml": entities(page(1, "A"), guard(50, 1))[:-60]})


def test_declared_entities_are_refused():
    text = '<!DOCTYPE x [<!ENTITY a "aaaa">]><hibernate-generic>&a;</hibernate-generic>'

    with pytest.raises(InvalidInput, match="declares XML entities"):
        read_as("confluence-xml", {"entities.xml": text})


def test_the_real_exports_give_their_counts(corpora):
    items = read_as("confluence-xml", files_at(corpora / "imports/confluence-xml").contents)

    pages = [item for item in items if getattr(item, "kind", "") == "note"]
    assert len(pages) == 26 + 1  # The blog post.
    assert sum(len(one.history) for one in pages) == 6
    assert sum(one.is_restricted for one in pages) == 5
