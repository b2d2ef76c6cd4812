from django.db import connection
from django.test.utils import CaptureQueriesContext

from kb.access import Actor
from kb.actions.proposals import propose
from kb.actions.tree import trash_artifact
from kb.contracts.definitions import steering_kinds
from kb.models import Artifact
from kb.review import count_waiting
from kb.review.queue import queue_of
from kb.review.waiting import waiting_pages

RULES = "## Lint\n\nRun the linter.\n\n## Tests\n\nRun the tests.\n"


def retire(page, actor):
    return propose(actor=actor, artifact_id=page.pk, base_version=1, operation="retire")


def listed(actor, space):
    queue = queue_of(actor, space)
    assert count_waiting(actor, space) == len(queue)
    return [(item.label, item.title) for item in queue]


def test_what_steers_agents_now_comes_first(admin, space, agent, editor, make_page, edit_page):
    make_page("Fact", actor=agent)
    retire(make_page("Old note"), agent)
    make_page("Fresh rule", kind="instruction", actor=editor)
    edit_page(make_page("Rule", kind="instruction"), actor=editor, body="new")
    assert listed(admin, space) == [
        ("Edit", "Rule"),
        ("New instruction", "Fresh rule"),
        ("Retire", "Old note"),
        ("New note", "Fact"),
    ]


def test_what_never_enters(admin, space, agent, outsider, make_page, import_files):
    retire(make_page("Task", kind="workshop", actor=agent), agent)
    entity = make_page("Entity", kind="entity", actor=Actor.dreaming(space), status="candidate")
    retire(entity, agent)
    trash_artifact(actor=admin, artifact_id=make_page("Trashed", actor=agent).pk)
    pending = "# 1. Use queues\n\n## Status\n\nProposed\n\n## Context\n\nA.\n\n## Decision\n\nB.\n"
    import_files({"adr/0001-use-queues.md": pending, "note.md": "# Note\n\nText."})
    assert listed(admin, space) == []
    make_page(actor=agent)
    assert listed(outsider, space) == []


def test_every_kind_that_steers_waits_for_approval(admin, space, make_page):
    for kind in steering_kinds():
        make_page(kind, kind=kind)
    Artifact.objects.update(approved=None)
    assert [title for _, title in listed(admin, space)] == steering_kinds()


def test_an_import_is_one_item(admin, space, editor, import_files, edit_page):
    import_files({"AGENTS.md": RULES + "\n## Old\n\nGo.\n", "a.md": "# A\n\none\n"}, approve=True)
    edit_page(Artifact.objects.get(title="A"), body="mine\n")
    edit_page(Artifact.objects.get(title="Tests"), actor=editor, body="By a person.")
    changed = RULES.replace("the linter", "ruff") + "\n## New\n\nStay.\n"
    import_files({"AGENTS.md": changed, "a.md": "# A\n\ntheirs\n"})

    assert listed(admin, space) == [("Edit", "Tests"), ("Import", "handbook")]
    assert sorted((one.title, one.operation) for one in queue_of(admin, space)[1].members) == [
        ("A", "edit"),
        ("Lint", "edit"),
        ("New", "new"),
        ("Old", "retire"),
    ]


def test_the_queries_do_not_grow(admin, space, agent, make_page, django_assert_num_queries):
    counts = []
    for _ in range(3):
        absorbing = {make_page().pk: 1}
        page = make_page(actor=agent)
        propose(
            actor=agent, artifact_id=page.pk, base_version=1, operation="merge", absorbing=absorbing
        )
        with CaptureQueriesContext(connection) as queries:
            queue_of(admin, space)
        counts.append(len(queries))
    assert counts == [5, 5, 5]
    with django_assert_num_queries(1):
        assert count_waiting(agent, space) == 6


def test_the_count_reads_no_settled_page(admin, space):
    now = space.created_at
    Artifact.objects.bulk_create(
        Artifact(space=space, kind="note", status="accepted", version=1, updated_at=now)
        for _ in range(2000)
    )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE kb_artifact")
    assert "artifact_unsettled" in waiting_pages(admin, space).explain()
