import pytest

from ingest.jobs import import_now
from ingest.origins import open_origin
from kb.actions.changesets import undo_changeset
from kb.actions.tree import move_artifact, trash_artifact
from kb.errors import InvalidInput, NotAllowed
from kb.holders import holders_containing
from kb.linking.rows import links_of
from kb.models import Artifact, Proposal, Revision, Snapshot, Source
from kb.tree import in_reading_order

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
RULES = "# Rules\n\n## Tests\n\nRun make test.\n\n## Money\n\nNo floats.\n"


def adr(number, title, status):
    return (
        f"# {number}. {title}\n\n## Status\n\n{status}\n\n## Context\n\nWhy {number}.\n\n"
        f"## Decision\n\nWe choose {title}.\n\n## Consequences\n\nSome.\n"
    )


def page(title):
    return Artifact.objects.get(title__endswith=title, trashed_at=None)


def counts(run):
    return tuple(run.report[name] for name in ("created", "updated", "unchanged"))


def targets(title):
    links = links_of(page(title).head)
    return [getattr(link.destination, "path", None) for link in links]


def test_a_file_becomes_a_snapshot_and_an_accepted_page(import_files):
    text = "---\ndescription: How to ship.\ntags: [ops]\nteam: blue\n---\n# Deploying\n\nSteps.\n"

    import_files({"deploy.md": text})

    made = page("Deploying")
    assert (made.description, made.tags, made.status) == ("How to ship.", ["ops"], "accepted")
    assert (made.body.strip(), made.fields) == ("Steps.", {"frontmatter": {"team": "blue"}})
    assert made.head.snapshot.text == text


def test_folders_become_the_tree_and_a_readme_stands_for_its_folder(import_files):
    run = import_files(
        {"README.md": "# Top", "ops/a.md": "# A", "dev/index.md": "# Dev", "dev/b.md": "# B"}
    )

    assert run.report["pages"] == 4
    assert page("Top").parent is None
    assert page("B").parent == page("Dev")
    assert (page("A").parent.title, page("A").parent.is_folder) == ("Ops", True)
    assert page("A").parent.parent == page("Top")


def test_links_resolve_whatever_the_order_of_the_files(import_files):
    body = (
        "# A\n\n[z](sub/Z%20z.md#top) [[z z]] [dir](sub/) [gone](no.md) ![i](img/i.png) [e](e.md)"
    )

    run = import_files(
        {
            "a.md": body,
            "sub/Z z.md": "# Last",
            "sub/README.md": "# Sub",
            "img/i.png": PNG,
            "e.md": "",
        }
    )

    assert targets("A") == ["sub/Z z.md", "sub/Z z.md", "sub/README.md", None, "img/i.png", None]
    assert run.report["links"] == {"resolved": 4, "broken_in_source": 1, "lost": 1}


def test_names_that_differ_only_by_case_stay_apart(import_files):
    import_files({"ITEM.md": "# Loud", "Item.md": "# Soft", "a.md": "# A\n[](Item.md) [](ITEM.md)"})

    assert targets("A") == ["Item.md", "ITEM.md"]


def test_a_citation_of_a_later_file_is_pinned(import_files):
    import_files(
        {"a.md": '# A\n\nIt is 40.[^1]\n\n[^1]: [[Z]] "is 40"', "z.md": "# Z\n\nIt is 40."}
    )

    citation = page("A").head.citations.get()
    assert citation.cited_revision.body[citation.start : citation.end] == "is 40"


def test_one_bad_file_is_reported_and_the_rest_come_in(import_files):
    run = import_files(
        {"bad.md": PNG + bytes(range(256)), "good.md": "# Good", "more.md": "# More"}
    )

    assert [file["path"] for file in run.report["skipped"]] == ["bad.md"]
    assert counts(run) == (2, 0, 0)


def test_a_source_with_nothing_readable_is_an_error(import_files):
    with pytest.raises(InvalidInput, match=r"no Markdown file that can be read\. bad\.md"):
        import_files({"bad.md": PNG + bytes(range(256))})


def test_a_secret_is_stored_nowhere(import_files):
    secret = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    commit = "3f786850e387550fdab836ed7e6dc881de23001b"

    run = import_files(
        {
            "a.md": f"---\nkey: {secret}\n---\n# Use {secret}\n\nAt {commit}. [conf](conf.yml)",
            "conf.yml": f"token: {secret}\n",
            f"{secret}.md": "Named for it.",
        }
    )

    assert holders_containing(secret[4:]) == []
    assert "kb.Revision.body" in holders_containing(commit)
    scrubbed = {file["path"] for file in run.report["scrubbed"]}
    assert scrubbed == {"a.md", "conf.yml", "SCRUBBED-github-token.md"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_same_text_saved_another_way_changes_nothing(import_files, encoding):
    files = {"a.md": "# Café\n\nOne.\n", "b.md": "# B\n\nTwo.\n"}
    import_files(files)
    revisions = Revision.objects.count()

    run = import_files(
        {p: text.replace("\n", "\r\n").encode(encoding) for p, text in files.items()}
    )

    assert counts(run) == (0, 0, 2)
    assert (Revision.objects.count(), Snapshot.objects.count()) == (revisions, 2)
    assert not run.job.changeset.changes.exists()


def test_importing_again_touches_only_what_changed(import_files, space):
    import_files({"b.md": "# B", "c.md": "# C", "d.md": "# D\nOld."})

    run = import_files({"a.md": "# A", "b.md": "# B", "c.md": "# C", "d.md": "# D\nNew."})

    assert counts(run) == (1, 1, 2)
    assert {change.artifact.title for change in run.job.changeset.changes.all()} == {"A", "D"}
    notes = in_reading_order(space.pk, Artifact.objects.filter(kind="note"))
    assert [note.title for note in notes] == ["A", "B", "C", "D"]


def test_a_copy_of_the_folder_is_the_same_source_and_another_project_is_not(import_files):
    files = {"README.md": "# One", "a.md": "# A", "b.md": "# B"}
    import_files(files)

    assert counts(import_files(files, folder="copy")) == (0, 0, 3)
    assert counts(import_files({"README.md": "# Two", "a.md": "# A"}, folder="other")) == (2, 0, 0)
    assert Source.objects.count() == 2


def test_a_renamed_file_keeps_its_page(import_files):
    import_files({"a.md": "# A\n\nSame words.", "b.md": "# B"})
    before = page("A")

    run = import_files({"new/z.md": "# A\n\nSame words.", "b.md": "# B\n[a](new/z.md)"})

    assert (page("A").pk, targets("B")) == (before.pk, ["new/z.md"])
    assert run.report["removed_at_source"] == []


def test_an_edit_here_merges_with_a_change_at_the_source(import_files, edit_page):
    import_files({"a.md": "# A\n\nIntro.\n\none\n\ntwo\n"})
    edit_page(page("A"), body=page("A").body.replace("one", "ONE"), tags=["mine"])

    import_files({"a.md": "# A\n\nIntro.\n\none\n\nTWO\n"})

    assert (page("A").body.split(), page("A").tags) == (["Intro.", "ONE", "TWO"], ["mine"])


def test_a_conflict_keeps_the_edit_and_proposes_the_source(import_files, edit_page):
    import_files({"a.md": "# A\n\none\n"})
    edit_page(page("A"), body="mine\n")

    run = import_files({"a.md": "# A\n\ntheirs\n"})
    import_files({"a.md": "# A\n\ntheirs\n"})

    assert page("A").body == "mine\n"
    assert [conflict["title"] for conflict in run.report["conflicts"]] == ["A"]
    assert Proposal.objects.get().payload["body"].strip() == "theirs"


def test_it_respects_what_people_moved_and_trashed(import_files, admin):
    import_files({"a.md": "# A", "b.md": "# B"})
    move_artifact(actor=admin, artifact_id=page("A").pk, parent_id=None)
    trash_artifact(actor=admin, artifact_id=page("B").pk)

    import_files({"a.md": "# A\nNew.", "b.md": "# B\nNew."})

    assert page("A").parent is None
    assert Artifact.objects.get(title="B").trashed_at


def test_a_page_removed_at_the_source_stays_and_is_listed(import_files):
    import_files({"a.md": "# A", "b.md": "# B", "c.md": "# C"})

    run = import_files({"a.md": "# A", "b.md": "# B"})

    assert [removed["title"] for removed in run.report["removed_at_source"]] == ["C"]
    assert page("C").status == "accepted"


def test_an_undone_import_comes_in_again_without_duplicates(import_files, admin):
    files = {"a.md": "# A\n[b](b.md)", "b.md": "# B", "AGENTS.md": RULES}
    undo_changeset(actor=admin, changeset_id=import_files(files, approve=True).job.changeset_id)
    assert not Artifact.objects.visible_to(admin).exists()

    run = import_files(files)

    assert counts(run) == (4, 0, 0)
    assert not Artifact.objects.exclude(trashed_at=None).exists()
    assert (targets("A"), page("A").parent.title) == (["b.md"], "handbook")
    assert (page("Tests").status, page("Tests").approved) == ("candidate", None)


def test_an_undone_update_is_made_again(import_files, admin):
    import_files({"a.md": "# A\nOld."})
    undo_changeset(actor=admin, changeset_id=import_files({"a.md": "# A\nNew."}).job.changeset_id)
    assert page("A").body == "Old."

    assert counts(import_files({"a.md": "# A\nNew."})) == (0, 1, 0)
    assert page("A").body == "New."


def test_nothing_is_approved_unless_asked(import_files):
    import_files({"CLAUDE.md": RULES, "adr/0001-a.md": adr(1, "Queues", "Accepted")})

    assert (page("Tests").status, page("Queues").status) == ("candidate", "accepted")
    assert not Artifact.objects.exclude(approved=None).exists()


def test_approve_takes_rules_and_accepted_decisions_only(import_files):
    files = {
        "CLAUDE.md": RULES,
        "adr/0001-a.md": adr(1, "Cron", "Superseded by [2](0002-b.md)"),
        "adr/0002-b.md": adr(2, "Queues", "Accepted"),
        "adr/0003-c.md": adr(3, "Streams", "Pending"),
        "note.md": "# A note",
    }
    import_files(files)

    run = import_files(files, approve=True)

    assert set(Artifact.objects.exclude(approved=None)) == set(
        map(page, ["Tests", "Money", "Queues"])
    )
    assert (run.report["approved"], counts(run)) == (3, (0, 0, 6))
    assert (page("Cron").status, page("Streams").status) == ("superseded", "candidate")


def test_a_changed_rule_waits_for_approval_again(import_files):
    import_files({"CLAUDE.md": RULES}, approve=True)

    import_files({"CLAUDE.md": RULES.replace("No floats", "Floats are fine")})

    assert page("Money").approved.body.strip() == "No floats."
    assert page("Money").body.strip() == "Floats are fine."


def test_a_changed_script_reaches_an_approved_rule_only_with_a_new_version(import_files):
    rule = "## Set up\n\nRun [this](up.sh), as in ![](up.png)."

    def linked(revision):
        return [
            link.snapshot.text.encode() if link.snapshot else link.attachment.file.read()
            for link in links_of(revision)
        ]

    import_files({"CLAUDE.md": rule, "up.sh": "old", "up.png": PNG}, approve=True)
    import_files({"CLAUDE.md": rule, "up.sh": "new", "up.png": PNG * 2})
    assert linked(page("Set up").approved) == [b"old", PNG * 2]

    import_files({"CLAUDE.md": f"{rule} Twice.", "up.sh": "new", "up.png": PNG * 2}, approve=True)
    assert linked(page("Set up").approved) == [b"new", PNG * 2]


def test_approve_does_not_take_in_someone_elses_edit(import_files, edit_page, editor):
    import_files({"CLAUDE.md": RULES})
    edit_page(page("Money"), actor=editor, body="Push to main.")

    import_files({"CLAUDE.md": RULES}, approve=True)

    assert (page("Money").approved, page("Tests").approved) == (None, page("Tests").head)


def test_a_rule_that_left_its_source_is_retired_once_a_maintainer_agrees(import_files):
    import_files({"CLAUDE.md": RULES + "\n## Old\n\nUse tabs.\n"}, approve=True)

    import_files({"CLAUDE.md": RULES})
    assert (page("Old").status, Proposal.objects.get().operation) == ("accepted", "retire")

    import_files({"CLAUDE.md": RULES}, approve=True)
    assert page("Old").status == "retired"


def test_an_editor_can_only_propose_that_an_approved_decision_is_superseded(import_files, editor):
    import_files({"adr/0001-a.md": adr(1, "Cron", "Accepted")}, approve=True)

    import_files({"adr/0001-a.md": adr(1, "Cron", "Superseded")}, actor=editor)

    assert (page("Cron").status, Proposal.objects.get().operation) == ("accepted", "supersede")


def test_the_compiled_block_is_neither_imported_nor_kept_as_evidence(import_files):
    block = "<!-- lorewell:begin -->\n## Ours\n\nzebra crossing\n<!-- lorewell:end -->\n"

    run = import_files({"AGENTS.md": f"{RULES}\n{block}"})

    assert (run.report["pages"], holders_containing("zebra")) == (2, [])


def test_importing_takes_an_editor(import_files, contributor):
    with pytest.raises(NotAllowed, match="editor role"):
        import_files({"a.md": "# A"}, actor=contributor)


@pytest.mark.parametrize(
    ("folder", "kinds"),
    [("commonplace", {"note": 367}), ("adr/nygard-govuk-aws", {"decision": 38})],
)
def test_real_sources_come_in_whole_and_only_once(admin, space, corpora, folder, kinds):
    with open_origin(str(corpora / "imports" / folder)) as origin:
        first, second = (import_now(actor=admin, space=space, origin=origin) for _ in range(2))

    assert (first.report["kinds"], first.report["links"]["lost"]) == (kinds, 0)
    assert counts(second) == (0, 0, first.report["pages"])


def test_a_dump_is_not_among_the_files_left_out(import_files):
    page = "<page><title>A</title><ns>0</ns><revision><text>Words.</text></revision></page>"

    report = import_files({"dump.xml": f"<mediawiki>{page}</mediawiki>", "a.png": b"\0"}).report

    assert (report["pages"], report["other_paths"]) == (1, ["a.png"])
