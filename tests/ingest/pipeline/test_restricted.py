import json
from dataclasses import replace

import pytest

from ingest.documents import Remark, Skipped
from kb.actions.changesets import undo_changeset
from kb.models import Artifact, Attachment, Snapshot, Space
from tests.ingest.pipeline.items import (
    PNG,
    attached,
    counts,
    destinations,
    document,
    evidence,
    found,
    page,
)

PAYROLL = document(
    "Payroll",
    "Payroll is [[nowhere]].",
    parent_key="Home",
    is_restricted=True,
    unconverted=("macro: payroll",),
    remarks=(Remark(key="1", body="Payroll again"),),
)
ITEMS = (
    attached("payroll.png", owner_key="Payroll"),
    document(
        "Home",
        "[[That]] ![](chart) [raw](x)",
        targets={"That": "Payroll", "chart": "payroll.png", "x": "Payroll.wiki"},
    ),
    PAYROLL,
    document("Holidays", parent_key="Payroll"),
    evidence("payroll", "Payroll talk", is_restricted=True),
    Skipped("payroll.png", "Its older version is left out."),
)
FILES = {"payroll.png": PNG, "Payroll.wiki": "Payroll"}


@pytest.fixture
def run(import_items, editor):
    return import_items(*ITEMS, files=FILES, actor=editor)


def test_nothing_restricted_is_in_the_open_space_or_its_report(run, space, maintainer):
    assert "payroll" not in json.dumps(run.report).lower()
    for model in (Artifact, Snapshot, Attachment):
        assert "payroll" not in str(list(model.objects.filter(space=space).values())).lower()
    assert list(Space.objects.visible_to(maintainer)) == [space]
    assert destinations(page("Home").head) == [None] * 3
    assert page("Holidays").parent == page("Home")


def test_whoever_imports_has_it_all_in_a_private_space(run, editor):
    private = Space.objects.visible_to(editor).get(name="Payments (restricted)")

    assert sorted(found(editor, private, "payroll")) == ["Payroll", "threads/payroll"]
    assert Attachment.objects.get().space == private
    assert run.report["links"] == {"resolved": 0, "broken_in_source": 0, "lost": 0}
    numbers = {"pages": 1, "evidence": 1, "attachments": 1, "links": 3, "space": private.slug}
    assert run.report["restricted"].items() >= numbers.items()
    assert counts(run) == (3, 0, 0)


def test_undo_covers_the_private_space_and_a_new_import_reuses_it(run, import_items, editor):
    undo_changeset(actor=editor, changeset_id=run.job.changeset_id)
    assert not Artifact.objects.filter(trashed_at=None).exists()

    again = import_items(*ITEMS, files=FILES, actor=editor)

    assert (counts(again), Space.objects.count()) == ((3, 0, 0), 2)


def test_someone_outside_the_private_space_changes_nothing_there(run, import_items, maintainer):
    changed = [replace(one, body="Rewritten") if one is PAYROLL else one for one in ITEMS]

    again = import_items(*changed, files=FILES, actor=maintainer)
    undo_changeset(actor=maintainer, changeset_id=run.job.changeset_id)

    assert (again.report["restricted"]["skipped"], again.report["restricted"]["space"]) == (2, "")
    assert page("Payroll").body == PAYROLL.body


def test_a_page_that_becomes_restricted_leaves_the_open_space(import_items, space):
    home, open_payroll = document("Home"), replace(PAYROLL, is_restricted=False)
    import_items(home, open_payroll)

    run = import_items(home, PAYROLL)
    assert page("Payroll").space != space
    assert run.report["restricted"]["withdrawn"] == 1
    assert "payroll" not in json.dumps(run.report).lower()

    import_items(home, open_payroll)
    assert space.artifacts.get(title="Payroll").trashed_at is None


def test_files_left_out_are_not_named_beside_restricted_pages(import_items):
    items = document("Open"), document("Payroll", is_restricted=True)

    report = import_items(*items, files={"salaries.png": b"\0"}).report

    assert (report["other_files"], report["other_paths"]) == (1, [])
