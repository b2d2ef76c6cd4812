from dataclasses import replace

import pytest

from dreaming import synthesis
from dreaming.entities import rebuilding, stored_readings, upkeep
from kb.actions.approval import approve_artifact, set_status
from kb.actions.changesets import undo_changeset
from kb.actions.tree import trash_artifact
from kb.models import Artifact, ChangeSet, Revision, Status, Via
from tests.dreaming.entities.lookups import changed_by, cited_by, entity, linked_from, live_titles

NEWS = "Redis is our store for carts and sessions."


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


def test_an_edit_parses_one_page_and_weighs_only_its_entities(
    library, dream, edit_page, make_page, monkeypatch
):
    make_page("Mail", "Postfix sends the receipts.")
    mail = make_page("Relay", "Postfix runs on one host.")
    dream()
    parsed, weighed = [], []
    read_page, entities_among = stored_readings.read_page, rebuilding.entities_among
    monkeypatch.setattr(
        stored_readings, "read_page", lambda *given: parsed.append(given[0]) or read_page(*given)
    )
    monkeypatch.setattr(
        rebuilding,
        "entities_among",
        lambda found, *rest: weighed.extend(c.key for c in found) or entities_among(found, *rest),
    )
    edit_page(mail, body="Postfix runs on two hosts.")

    assert changed_by(dream()) == ["Postfix"]
    assert (parsed, weighed) == (["Relay"], ["postfix"])


def test_a_new_title_is_found_in_pages_that_were_read_before(make_page, dream):
    make_page("Audit", "Auditors read each bill of materials in spring.")
    make_page("Builds", "Every build writes two bills of materials.")
    dream()

    make_page("Bill of materials", "Owned by the platform team.")

    assert changed_by(dream()) == ["Bill of materials"]


def test_an_entity_keeps_its_page_when_its_long_name_gets_one(make_page, dream):
    make_page("Images", "Images come from the Content Delivery Network (CDN) in every region.")
    make_page("Caching", "The CDN keeps a file for one day.")
    make_page("Purging", "The CDN forgets a file on request.")
    dream()
    page = entity("CDN")

    make_page("Content Delivery Network", "The Content Delivery Network is our cache of files.")
    dream()

    assert live_titles() == ["Content Delivery Network"]
    assert entity("Content Delivery Network") == page


def test_a_persons_section_and_tags_survive_rebuilding(library, dream, edit_page):
    dream()
    own = '## Ask us\n\nWe run it.[^9]\n\n[^9]: [[Queues]] "reads its queue"'
    edit_page(entity("Redis"), body=f"{entity('Redis').body}\n{own}\n", tags=["ours"])

    for news in (NEWS, "Redis is our store for locks."):
        library[0] = edit_page(library[0], body=news)
        dream()
        page = entity("Redis")
        assert (page.body.startswith(news), page.body.count(own), page.tags) == (True, 1, ["ours"])


def test_a_page_with_a_persons_section_outlives_its_support(library, dream, edit_page):
    dream()
    edit_page(entity("Celery"), body=entity("Celery").body + "\n## Ask us\n\nWe run it.\n")
    edit_page(library[2], body="Redis restarts in ten seconds.")

    dream()

    assert live_titles() == ["Celery", "Redis"]
    assert "We run it." in entity("Celery").body
    assert "retries" not in entity("Celery").body + entity("Celery").description


@pytest.mark.parametrize("result", ["empty", "much poorer"])
def test_a_poor_result_only_takes_out_what_is_no_longer_said(
    library, dream, edit_page, make_page, monkeypatch, result
):
    for fact in ["drops idle clients", "holds four gigabytes", "listens on one port"]:
        make_page(fact, f"Redis {fact}.")
    dream()
    before, entities_among = entity("Redis"), rebuilding.entities_among

    def poorly(*given):
        found = entities_among(*given) if result == "much poorer" else []
        return [replace(one, outline=replace(one.outline, groups={})) for one in found]

    monkeypatch.setattr(rebuilding, "entities_among", poorly)
    edit_page(library[2], body="Celery retries a task twice.")

    dream()

    kept = [line for line in before.body.splitlines() if "restarts" not in line]
    assert entity("Redis").body.splitlines() == kept != before.body.splitlines()
    assert {verdict for _, verdict in cited_by("Redis")} == {"supported"}


def test_a_model_adds_labelled_sentences_and_is_asked_again_if_it_was_away(
    library, dream, monkeypatch
):
    def synthesise(*, name, facts, related, **_):
        number = next(n for n, fact in enumerate(facts) if "queue" in fact.text)
        quote = facts[number].text
        return synthesis.Synthesis(
            (synthesis.CitedSentence(f"{name} is <b>queued</b>.", number, quote),),
            (synthesis.Relation(related[0], "works with", number, quote),),
        )

    monkeypatch.setattr(synthesis, "synthesise", lambda **_: synthesis.Synthesis(is_final=False))
    dream()
    monkeypatch.setattr(synthesis, "synthesise", synthesise)

    assert changed_by(dream()) == ["Celery", "Redis"]
    redis = entity("Redis")
    assert "## In short, by a model\n\n- Redis is \\<b>queued\\</b>.[^2]" in redis.body
    assert "- [[Celery]] *(by a model: works with)*" in redis.body
    assert redis.description == "Redis is our store for sessions."
    assert changed_by(dream()) == []
