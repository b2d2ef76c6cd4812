import pytest

from dreaming.entities import rebuilding, upkeep
from kb.actions.approval import approve_artifact, set_status
from kb.actions.changesets import undo_changeset
from kb.actions.tree import trash_artifact
from kb.models import Artifact, ChangeSet, Revision, Status, Via

NEWS = "Redis is our store for carts and sessions."


def entity(title):
    return Artifact.objects.get(origin=Via.DREAM, title=title)


def live_titles():
    live = Artifact.objects.filter(origin=Via.DREAM, status=Status.ACCEPTED, trashed_at=None)
    return sorted(live.values_list("title", flat=True))


def changed_by(job):
    changes = job.changeset.changes.all() if job.changeset else []
    return sorted(change.artifact.title for change in changes)


def cited_by(title):
    citations = entity(title).head.citations.all()
    return {(c.cited_revision.artifact_id, c.verdict) for c in citations}


def linked_from(title):
    return {link.destination for link in entity(title).head.links.all()}


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something after the next dream has read the library and before it writes."""

    def arrange(action):
        write_page = rebuilding.write_page

        def act_first(*arguments):
            monkeypatch.undo()
            action()
            write_page(*arguments)

        monkeypatch.setattr(rebuilding, "write_page", act_first)

    return arrange


def test_the_first_dream_writes_cited_and_linked_pages(library, dream):
    job = dream()

    redis = entity("Redis")
    assert changed_by(job) == live_titles() == ["Celery", "Redis"]
    assert (redis.kind, redis.parent, redis.version) == ("entity", None, 1)
    assert redis.description == "Redis is our store for sessions."
    assert cited_by("Redis") == {(page.pk, "supported") for page in library}
    assert linked_from("Redis") == {entity("Celery")}
    assert linked_from("Celery") == {redis}


def test_links_arrive_where_titles_are_shared_or_awkward(library, make_page, dream):
    homes = [make_page("Redis"), make_page("Celery")]
    twin = make_page("Sessions", "Redis drops idle clients.")
    awkward = make_page("Limits [draft] | #2", "Redis holds four gigabytes.")

    dream()

    assert cited_by("Redis") == {(page.pk, "supported") for page in [*library, twin, awkward]}
    assert linked_from("Redis") == {homes[0], entity("Celery")}
    assert linked_from("Celery") == {homes[1], entity("Redis")}
    make_page("Lunch")
    assert changed_by(dream()) == []


def test_a_dream_with_nothing_new_reads_no_text_and_writes_nothing(library, dream, monkeypatch):
    dream()
    revisions = Revision.objects.count()
    monkeypatch.delattr(upkeep, "source_pages")

    job = dream()

    assert (job.changeset, job.result) == (None, {"changes": 0, "proposals": 0})
    assert (Revision.objects.count(), ChangeSet.objects.count()) == (revisions, 1)


def test_a_changed_source_rewrites_only_the_pages_that_quote_it(library, dream, edit_page):
    dream()
    edit_page(library[0], body=NEWS)

    assert changed_by(dream()) == ["Redis"]
    assert entity("Redis").body.startswith(NEWS)


def test_a_source_that_is_replaced_by_its_copy_is_cited_afresh(library, dream, admin, make_page):
    dream()
    trash_artifact(actor=admin, artifact_id=library[0].pk)
    copy = make_page(library[0].title, library[0].body)

    dream()

    assert cited_by("Redis") == {(page.pk, "supported") for page in [copy, *library[1:]]}


def test_a_page_is_retired_with_its_support_and_returns_with_it(library, dream, edit_page):
    dream()
    celery = entity("Celery")
    shortened = edit_page(library[2], body="Redis restarts in ten seconds.")

    assert changed_by(dream()) == ["Celery", "Redis"]
    assert entity("Celery").status == Status.RETIRED
    assert linked_from("Redis") == set()

    edit_page(shortened, body=library[2].body)
    dream()

    assert live_titles() == ["Celery", "Redis"]
    assert linked_from("Redis") == {celery}
    assert {verdict for _, verdict in cited_by("Celery")} == {"supported"}


def test_only_the_spaces_own_library_is_quoted(
    library, dream, make_page, agent, admin, other_space
):
    body = "Redis holds the marker {}."
    make_page("Elsewhere", body.format(1), space=other_space)
    make_page("Guess", body.format(2), actor=agent)
    make_page("Task", body.format(3), kind="workshop")
    make_page("Folder", body.format(4), kind="index", fields={"folder": True})
    make_page("Refused", body.format(5), status=Status.REJECTED)
    make_page("Thing", body.format(6), kind="entity")
    trash_artifact(actor=admin, artifact_id=make_page("Binned", body.format(7)).pk)
    old = make_page("Old plan", "Redis keeps the invoices.", status=Status.SUPERSEDED)

    dream()

    assert cited_by("Redis") == {(page.pk, "supported") for page in [*library, old]}


def test_a_persons_own_entity_page_gets_no_twin(library, dream, make_page):
    make_page("redis", "Ours.", kind="entity")

    dream()

    assert live_titles() == ["Celery"]
    assert linked_from("Celery") == set()


@pytest.mark.parametrize("deed", ["edit", "retire", "trash", "approve"])
def test_what_a_person_did_to_a_page_stands(library, dream, admin, edit_page, deed):
    dream()
    page = entity("Redis")
    on_page = {"actor": admin, "artifact_id": page.pk}
    page = {
        "edit": lambda: edit_page(page, body=page.body.replace("ten", "twelve", 1)),
        "retire": lambda: set_status(**on_page, status=Status.RETIRED),
        "trash": lambda: trash_artifact(**on_page),
        "approve": lambda: approve_artifact(**on_page, version=1),
    }[deed]()
    edit_page(library[0], body=NEWS)

    dream()

    now = Artifact.objects.get(pk=page.pk)
    assert (now.version, now.status, now.trashed_at) == (page.version, page.status, page.trashed_at)
    assert Artifact.objects.filter(origin=Via.DREAM).count() == 2


def test_restoring_the_generated_text_hands_a_page_back(library, dream, edit_page):
    dream()
    generated = entity("Redis")
    edit_page(edit_page(generated, body="Mine."), body=generated.body)
    edit_page(library[0], body=NEWS)

    assert changed_by(dream()) == ["Redis"]


def test_an_undone_dream_is_redone_only_where_the_sources_change(
    library, dream, admin, edit_page, make_page
):
    undo_changeset(actor=admin, changeset_id=dream().changeset_id)
    make_page("Lunch", "Lunch is at noon.")

    assert changed_by(dream()) == live_titles() == []

    edit_page(library[0], body=NEWS)

    assert changed_by(dream()) == live_titles() == ["Redis"]
    assert linked_from("Redis") == set()


def test_an_undone_rewrite_and_retirement_are_not_redone(library, dream, admin, edit_page):
    dream()
    before = entity("Redis").body
    edit_page(library[2], body="Redis restarts in a minute.")
    undo_changeset(actor=admin, changeset_id=dream().changeset_id)

    assert changed_by(dream()) == []
    assert (entity("Redis").body, live_titles()) == (before, ["Celery", "Redis"])

    edit_page(library[0], body=NEWS)

    assert changed_by(dream()) == ["Redis"]


def test_a_quotation_that_vanishes_during_the_dream_is_not_written(
    library, dream, edit_page, meanwhile
):
    meanwhile(lambda: edit_page(library[0], body=NEWS))

    dream()

    assert live_titles() == ["Celery"]
    assert linked_from("Celery") == set()

    dream()

    assert entity("Redis").body.startswith(NEWS)


def test_an_edit_made_during_the_dream_stands(library, dream, edit_page, meanwhile):
    dream()
    edit_page(library[0], body=NEWS)
    meanwhile(lambda: edit_page(entity("Redis"), tags=["mine"]))

    assert changed_by(dream()) == []
    assert entity("Redis").tags == ["mine"]


def test_a_dream_that_is_stopped_midway_is_finished_by_the_next(library, dream, monkeypatch):
    write_page = rebuilding.write_page

    def write_one_and_stop(*arguments):
        write_page(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(rebuilding, "write_page", write_one_and_stop)
    with pytest.raises(KeyboardInterrupt):
        dream()
    monkeypatch.undo()

    assert changed_by(dream()) == ["Celery"]
    assert linked_from("Redis") == {entity("Celery")}
