import random

import pytest
from django.forms.models import model_to_dict

from ingest.documents import Format, Remark, Skipped, Version
from ingest.pipeline import batches
from kb.actions.artifacts import create_artifact
from kb.actions.changesets import undo_changeset
from kb.actions.comments import delete_comment, post_comment
from kb.actions.tree import move_artifact
from kb.errors import InvalidInput
from kb.models import Artifact, AuditEvent, Comment, Notification, SearchEntry, Source, User
from kb.tree import in_reading_order
from tests.ingest.pipeline.items import (
    PNG,
    attached,
    counts,
    destinations,
    document,
    evidence,
    found,
    page,
    stamp,
)


def undo(actor, run):
    undo_changeset(actor=actor, changeset_id=run.job.changeset_id)


def test_the_reader_gives_the_tree_in_any_order(import_items, space):
    import_items(
        document("Second", parent_key="Home", position=7),
        document("First", parent_key="Home", position=2),
        document("Home"),
        document("Orphan", parent_key="Gone"),
        document("Hen", parent_key="Egg"),
        document("Egg", parent_key="Hen"),
    )

    pages = in_reading_order(space.pk, Artifact.objects.filter(kind="note"))
    assert [(one.title, one.parent and one.parent.title) for one in pages] == [
        ("Home", None),
        ("First", "Home"),
        ("Second", "Home"),
        ("Orphan", None),
        ("Hen", None),
        ("Egg", "Hen"),
    ]


def test_history_keeps_its_authors_and_dates_and_makes_no_account(import_items, browse, reader):
    accounts = User.objects.count()
    history = (Version("See [[B]].", stamp("10.0.0.7", 1, "Stub")),)

    run = import_items(
        document("A", "Do see [[B]].", history=history, stamp=stamp("<b>Ada</b>", 2)), document("B")
    )

    first = page("A").revisions.get(version=1)
    assert (first.body, first.written_at.day, destinations(first)) == ("See [[B]].", 1, ["B.wiki"])
    assert (page("A").version, page("A").head.snapshot.text) == (2, "<p>Do see [[B]].</p>")
    assert (User.objects.count(), run.report["revisions"]) == (accounts, 1)
    shown = browse(reader).get(f"{page('A').get_absolute_url()}/history").text
    for words in ("10.0.0.7 (imported)", "Stub", "&lt;b&gt;Ada", ", 1 March 2019, 00:00 UTC"):
        assert words in shown


def test_a_later_export_adds_only_the_versions_since(import_items, admin):
    one, two, three = (Version(f"v{day}", stamp("Ada", day)) for day in (1, 2, 3))
    import_items(document("A", "v2", history=(one,), stamp=two.stamp))

    run = import_items(document("A", "v4", history=(one, two, three), stamp=stamp("Bo", 4)))

    bodies = page("A").revisions.order_by("version").values_list("body", flat=True)
    assert list(bodies) == ["v1", "v2", "v3", "v4"]
    undo(admin, run)
    assert page("A").body == "v2"


def test_remarks_become_threads_that_tell_nobody(import_items, browse, reader):
    remarks = (
        Remark(key="3", body="Agreed.", reply_to="2", stamp=stamp("Cy", 3)),
        Remark(key="2", body="See [[Bee]].", reply_to="1", stamp=stamp("Bo", 2)),
        Remark(key="1", body=f"Why, @{reader.user.name}?", stamp=stamp("Ada", 1)),
    )

    import_items(document("A", remarks=remarks, targets={"Bee": "B"}), document("B"))

    opening = Comment.objects.get(parent=None)
    assert (opening.source_author, opening.replies.count()) == ("Ada", 2)
    assert Comment.objects.get(source_author="Bo").links.get().target == page("B")
    assert not Notification.objects.exists()
    shown = browse(reader).get(page("A").get_absolute_url()).text
    assert shown.index("Bo (imported)") < shown.index("Cy (imported)")


def test_remarks_follow_the_source_but_a_deleted_one_stays_deleted(import_items, admin):
    def with_remarks(*bodies):
        remarks = tuple(Remark(key=str(key), body=body) for key, body in enumerate(bodies))
        return import_items(document("A", remarks=remarks))

    with_remarks("Typo", "Rude")
    delete_comment(actor=admin, comment_id=Comment.objects.get(body="Rude").pk)

    run = with_remarks("Fixed", "Ruder", "New", "Answered")

    assert {one.body for one in Comment.objects.all()} == {"Fixed", "New", "Answered"}
    answered = Comment.objects.get(body="Answered")
    post_comment(actor=admin, artifact_id=page("A").pk, body="Mine", reply_to=answered.pk)
    undo(admin, run)
    assert {one.body for one in Comment.objects.all()} == {"Fixed", "Answered", "Mine"}


def test_links_go_where_the_reader_says(import_items):
    targets = {"item": "2", "Item": "1", "pic": "m/1", "talk": "t", "Twin": None, "Draft": "d"}
    body = "[[Item]] [x](item) ![](pic) [[talk]] [[Twin]] [[Draft]] [y](raw.bin)"

    run = import_items(
        document("A", body, targets=targets),
        document("1", title="Twin"),
        document("2", title="Twin"),
        attached("m/1"),
        evidence("t", "Words."),
        Skipped("d", "A draft."),
        files={"raw.bin": PNG, "d": "Unfinished", "unused.bin": PNG},
    )

    wanted = ["1.wiki", "2.wiki", "m/1", "threads/t", None, None, "raw.bin"]
    assert destinations(page("A").head) == wanted
    assert run.report["links"] == {"resolved": 5, "broken_in_source": 1, "lost": 1}
    assert [link["detail"] for link in run.report["broken_links"]] == ["Twin"]
    assert [link["detail"] for link in run.report["lost_links"]] == ["Draft"]
    assert (run.report["attachments"], run.report["other_files"]) == (2, 1)


def test_a_link_follows_a_redirect_that_was_pointed_elsewhere(import_items):
    for target in ("B", "C"):
        import_items(document("A", "[[Latest]]", targets={"Latest": target}), *map(document, "BC"))

    assert (destinations(page("A").head), page("A").version) == (["C.wiki"], 1)


def test_evidence_is_cited_and_searched_until_it_leaves_its_source(import_items, admin, space):
    citing = document("A", 'So.[^1]\n\n[^1]: [[talk]] "zebra"', targets={"talk": "t"})
    import_items(citing, evidence("t", "A zebra crossing.", title="Roads"))
    citation = page("A").head.citations.get()
    assert citation.snapshot.text[citation.start : citation.end] == "zebra"
    assert found(admin, space, "crossing") == ["Roads"]

    run = import_items(citing)
    assert (run.report["evidence_removed"], found(admin, space, "crossing")) == (1, [])
    assert page("A").head.citations.get().verdict == "stale"

    undo(admin, run)
    assert found(admin, space, "crossing") == ["Roads"]
    assert page("A").head.citations.get().verdict == "unclear"


def test_undoing_an_import_takes_its_evidence_out_of_search(import_items, admin, space):
    first = import_items(evidence("t", "zebra"))
    undo(admin, import_items(evidence("t", "pelican")))
    assert (found(admin, space, "zebra"), found(admin, space, "pelican")) == (["threads/t"], [])

    undo(admin, first)
    assert found(admin, space, "zebra") == []


def test_a_quotation_that_only_history_has_is_stale(import_items):
    import_items(
        document("A", 'So.[^1]\n\n[^1]: [[B]] "is 40"', targets={"B": "B"}),
        document("B", "It is 80.", history=(Version("It is 40."),)),
    )

    citation = page("A").head.citations.get()
    assert (citation.verdict, citation.cited_revision.version) == ("stale", 1)


def test_a_second_import_changes_nothing(import_items):
    items = [
        document("A", "[[B]]", history=(Version("Old"),), remarks=(Remark(key="1", body="Hm"),)),
        document("B", parent_key="A", fields={"sizes": (1, 2.5)}, path="A.wiki"),
        evidence("t", "Words."),
        attached("a.png"),
    ]
    import_items(*items)

    run = import_items(*items)

    assert counts(run) == (0, 0, 2)
    actions = AuditEvent.objects.filter(changeset=run.job.changeset).values_list("action")
    assert set(actions) == {("source.read",)}


def test_next_months_export_is_the_same_source_though_every_page_changed(import_items):
    import_items(document("1", "Old"), document("2", "Older"), folder="march")

    run = import_items(document("1", "New"), document("2", "Newer"), folder="april")

    assert (counts(run), Source.objects.count()) == ((0, 2, 0), 1)


def test_a_removed_page_is_flagged_until_someone_keeps_it(import_items, browse, editor, reader):
    import_items(document("A"), document("B", "Bee"), document("C", "Sea"))
    import_items(document("A"))
    address = page("B").get_absolute_url()
    assert "Removed at the source" in browse(reader).get(address).text
    assert browse(reader).post(f"{address}/keep").status_code == 403

    browse(editor).post(f"{address}/keep")
    run = import_items(document("A"))

    assert "Removed at the source" not in browse(reader).get(address).text
    assert [removed["title"] for removed in run.report["removed_at_source"]] == ["C"]
    assert not run.job.changeset.changes.exists()


def test_the_flag_goes_when_the_page_returns_or_the_import_is_undone(import_items, admin):
    both = document("A"), document("B", "Bee")
    import_items(*both)
    undo(admin, import_items(both[0]))
    assert not page("B").left_source

    import_items(both[0])
    assert page("B").left_source
    import_items(*both)
    assert not page("B").left_source


def test_a_description_written_here_outlasts_the_readers(import_items, edit_page):
    import_items(document("A", "One.", description="One."))
    edit_page(page("A"), description="Mine.")

    run = import_items(document("A", "Two.", description="Two."))

    assert (page("A").description, page("A").body, run.report["conflicts"]) == ("Mine.", "Two.", [])


def test_placeholders_and_unknown_kinds_are_counted(import_items):
    run = import_items(
        document("A", unconverted=("macro: toc", "macro: jira", "macro: jira")),
        document("B", kind="recipe"),
    )

    assert run.report["unconverted"] == {"macro: jira": 2, "macro: toc": 1, "kind: recipe": 1}
    assert [one["title"] for one in run.report["unconverted_pages"]] == ["A", "A", "B"]
    assert page("B").kind == "note"


def test_odd_titles_come_in_and_open(import_items, browse, reader):
    titles = [
        "ITEM",
        "ITEM",
        "Item",
        "My note #2",
        "long " * 60 + "end",
        "x" * 600,
        "a\0b\ud800",
        "",
    ]

    import_items(*(document(str(key), title=title) for key, title in enumerate(titles)))

    pages = list(Artifact.objects.filter(kind="note").order_by("position"))
    assert [one.title for one in pages] == [*titles[:5], "x" * 499 + "…", "ab", "7.wiki"]
    assert pages[5].fields["shortened"] == {"title": titles[5]}
    assert browse(reader).get(pages[3].get_absolute_url()).status_code == 200


def test_a_link_with_escapes_that_are_not_utf8_costs_only_itself(import_files):
    run = import_files({"a.md": "# A\n\n[bad](%E0%A4%A.md) [good](d/b.md)", "d/b.md": "# B"})

    assert destinations(page("A").head) == [None, "d/b.md"]
    assert run.report["skipped"] == []


def test_a_page_that_cannot_be_stored_stops_no_other(import_items, monkeypatch):
    monkeypatch.setattr("kb.linking.drafts.MOST_REFERENCES", 1)

    run = import_items(
        *map(document, "ABCD"),
        document("Bad", "[[A]] [[B]]"),
        document("Child", parent_key="Bad"),
        document("A", "Again"),
    )

    assert {one["path"] for one in run.report["skipped"]} == {"A.wiki", "Bad.wiki"}
    assert (counts(run), page("Child").parent, page("A").body) == ((5, 0, 0), None, "")


def test_a_reader_that_breaks_stores_nothing_and_quotes_nothing(import_files, monkeypatch):
    def read(_files):
        yield document("A")
        raise ValueError("Private words")

    broken = Format(name="broken", label="Broken", detect=bool, read=read)
    monkeypatch.setattr("ingest.readers.formats.FORMATS", [broken])

    with pytest.raises(InvalidInput, match=r"as Broken \(ValueError\)\. Nothing was stored\.$"):
        import_files({"a.md": "A"})

    assert not Artifact.objects.exists()


def test_a_page_in_the_sources_trash_is_removed_but_an_unreadable_file_is_not(import_items):
    import_items(*map(document, "ABC"))

    import_items(
        document("A"),
        Skipped("B.wiki", "It is in the trash."),
        Skipped("C.wiki", "It is corrupt."),
        files={"C.wiki": "?"},
    )

    assert (page("B").left_source, page("C").left_source) == (True, False)


def test_a_page_added_in_bulk_is_what_adding_it_singly_gives(import_items, admin, space):
    run = import_items(
        document("A", 'See [[Z]].[^1]\n\n[^1]: [[Z]] "so"', tags=("t",), original=None)
    )
    in_bulk = page("A")
    singly = create_artifact(
        actor=admin.importing().within(run.job.changeset),
        space=space,
        content=in_bulk.content,
        position=in_bulk.position,
        source=in_bulk.source,
        path=in_bulk.path,
    )

    def stored(one):
        own = ["id", "artifact", "revision", "revision_after", "head", "subject_id", "updated_at"]
        rows = [one, one.head, *one.head.links.all(), *one.head.citations.all(), *one.changes.all()]
        rows += [
            *AuditEvent.objects.filter(subject_id=one.pk),
            *SearchEntry.objects.filter(artifact=one),
        ]
        return str([model_to_dict(row, exclude=own) for row in rows]).replace(one.pk, "ID")

    assert stored(in_bulk) == stored(Artifact.objects.get(pk=singly.pk))


def test_a_batch_ends_early_when_its_pages_are_large():
    class Quiet:
        def report(self, *_):
            pass

    sizes = [1] * 200 + [batches.MOST_BYTES] * 4

    made = list(batches.in_batches("Writing", sizes, Quiet(), int))

    assert [size for batch in made for size in batch] == sizes
    assert (len(made[0]), max(map(len, made))) == (1, batches.MOST_ITEMS)
    assert max(map(sum, made)) <= 2 * batches.MOST_BYTES


def test_a_new_first_page_moves_no_other(import_items, space):
    import_items(*map(document, "BCD"))

    run = import_items(*map(document, "ABCD"))

    assert [change.artifact.title for change in run.job.changeset.changes.all()] == ["A"]
    assert [one.title for one in in_reading_order(space.pk, space.artifacts.all())] == list("ABCD")


def test_a_new_order_leaves_a_page_where_someone_moved_it(import_items, admin):
    import_items(*map(document, "ABC"))
    move_artifact(actor=admin, artifact_id=page("A").pk, parent_id=page("C").pk)

    import_items(*map(document, "BCA"))

    assert page("A").parent == page("C")


def test_a_path_too_long_to_index_costs_no_page(import_items):
    title = "".join(random.Random(1).choices([chr(0x4E00 + n) for n in range(9000)], k=1500))

    assert counts(import_items(document(title, "Words."))) == (1, 0, 0)


@pytest.mark.parametrize("quote", ["It is 40 [^3].", "It is [40][pool]."])
def test_a_claim_that_repeats_its_quotation_as_shown_is_supported(import_items, quote):
    import_items(document("A", f'It is 40.[^1]\n\n[^1]: [[B]] "{quote}"'), document("B", quote))

    assert page("A").head.citations.get().verdict == "supported"


def test_a_file_stored_under_a_better_name_is_reached_by_its_old_one(import_items):
    run = import_items(
        document("A", "![](files/7)"),
        attached("A/chart.png", read_from="files/7"),
        files={"files/7": PNG},
    )

    assert destinations(page("A").head) == ["A/chart.png"]
    assert (run.report["attachments"], run.report["other_files"]) == (1, 0)
