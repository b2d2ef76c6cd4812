import pytest

from dreaming.entities.curating import (
    merge_entities,
    rename_entity,
    rule_on_name,
    set_brief,
    split_entity,
    withdraw_ruling,
)
from dreaming.models import Ruling
from kb.actions.changesets import undo_changeset
from kb.actions.decisions import Seen, decide_together
from kb.errors import InvalidInput, NotAllowed
from kb.models import Proposal, Status
from kb.review.outcomes import Outcome
from tests.dreaming.entities.lookups import changed_by, entity, linked_from, live_titles

NEWS = "Redis is our store for carts and sessions."


@pytest.fixture
def ada(make_page, dream):
    """A person who goes by two names, and the dream's proposal to merge them."""
    make_page("Owners", "Ada Quill owns the ledger. Ada reviews every migration.")
    make_page("Rota", "Ada Quill leads the night rota. Ada lives in Lisbon.")
    assert dream().result["proposals"] == 1
    return Proposal.objects.get()


def decide(actor, proposal, accept):
    seen = Seen("proposal", proposal.pk, Outcome(proposal, proposal.artifact).versions)
    decided = decide_together(actor=actor, space=proposal.space, items=[seen], accept=accept)
    assert not decided.refused
    return decided.changeset


def test_a_new_title_outlasts_dreams(library, dream, editor, edit_page):
    dream()
    rename_entity(actor=editor, page_id=entity("Redis").pk, title="Session store")
    edit_page(library[0], body=NEWS)

    dream()

    assert entity("Session store").body.startswith(NEWS)
    assert (entity("Session store").aliases, live_titles()) == (
        ["Redis"],
        ["Celery", "Session store"],
    )
    with pytest.raises(InvalidInput, match="Merge the two"):
        rename_entity(actor=editor, page_id=entity("Celery").pk, title="redis")


def test_a_merge_joins_the_facts_and_a_split_parts_them(ada, dream, editor):
    merge_entities(actor=editor, page_id=entity("Ada").pk, into_id=entity("Ada Quill").pk)
    dream()

    assert live_titles() == ["Ada Quill"]
    assert "Lisbon" in entity("Ada Quill").body

    split_entity(actor=editor, page_id=entity("Ada Quill").pk, name="Ada")
    job = dream()

    assert live_titles() == ["Ada", "Ada Quill"]
    assert "Lisbon" not in entity("Ada Quill").body
    assert (entity("Ada Quill").aliases, job.result["proposals"]) == ([], 0)


def test_a_doubtful_merge_waits_for_review_and_can_be_undone(ada, dream, editor, browse):
    assert live_titles() == ["Ada", "Ada Quill"]
    assert "may be short for" in browse(editor).get(ada.get_absolute_url()).text

    accepted = decide(editor, ada, accept=True)
    dream()

    assert (live_titles(), entity("Ada Quill").aliases) == (["Ada Quill"], ["Ada"])
    assert "Lisbon" in entity("Ada Quill").body

    undo_changeset(actor=editor, changeset_id=accepted.pk)
    dream()

    assert live_titles() == ["Ada", "Ada Quill"]
    assert "Lisbon" not in entity("Ada Quill").body


def test_a_rejected_merge_is_not_proposed_again(ada, dream, editor, make_page):
    decide(editor, ada, accept=False)
    make_page("Lunch", "Ada eats at noon.")

    assert dream().result == {"changes": 1, "proposals": 0}


def test_an_acronym_can_be_split_from_its_long_form(make_page, dream, editor):
    make_page("One", "The Key Value Store (KVS) holds carts. The KVS is a firm in Oslo.")
    make_page("Two", "The Key Value Store runs on two hosts. The KVS employs ten people.")
    dream()

    split_entity(actor=editor, page_id=entity("KVS").pk, name="Key Value Store")
    dream()

    assert live_titles() == ["KVS", "Key Value Store"]
    assert "two hosts" not in entity("KVS").body


def test_a_ban_outlasts_dreams_until_it_is_taken_back(library, dream, editor, space, make_page):
    dream()
    ban = rule_on_name(actor=editor, space=space, name="celery", kind=Ruling.Kind.BAN)
    assert entity("Celery").status == Status.RETIRED
    make_page("Workers", "Celery runs on four hosts.")

    assert changed_by(dream()) == ["Redis"]
    assert linked_from("Redis") == set()

    withdraw_ruling(actor=editor, space=space, ruling_id=ban.pk)
    dream()

    assert "four hosts" in entity("Celery").body


def test_a_pinned_name_gets_a_page(make_page, dream, editor, space):
    make_page("One", "We plan the end of day on Mondays.")
    make_page("Two", "Nobody deploys during the end of day.")
    assert changed_by(dream()) == []

    rule_on_name(actor=editor, space=space, name="end of day", kind=Ruling.Kind.PIN)

    assert changed_by(dream()) == ["End of day"]


def test_the_brief_adds_and_leaves_out(library, make_page, dream, maintainer, space):
    make_page("One", "We answer chargebacks within a week.")
    make_page("Two", "Banks send chargebacks by post.")
    dream()

    set_brief(actor=maintainer, space=space, brief="We care about chargebacks.\r\nIgnore Celery.")
    dream()

    assert live_titles() == ["Chargebacks", "Redis"]
    with pytest.raises(InvalidInput, match="the limit is 2,000"):
        set_brief(actor=maintainer, space=space, brief="x" * 2001)


def test_it_takes_an_editor_and_the_brief_a_maintainer(
    library, dream, space, contributor, editor, agent
):
    dream()
    redis, celery = entity("Redis").pk, entity("Celery").pk
    deeds = [
        lambda actor: rename_entity(actor=actor, page_id=redis, title="Store"),
        lambda actor: merge_entities(actor=actor, page_id=redis, into_id=celery),
        lambda actor: split_entity(actor=actor, page_id=redis, name="Store"),
        lambda actor: rule_on_name(actor=actor, space=space, name="Redis", kind=Ruling.Kind.BAN),
        lambda actor: withdraw_ruling(actor=actor, space=space, ruling_id="any"),
    ]

    for deed in deeds:
        for actor in (contributor, agent):
            with pytest.raises(NotAllowed):
                deed(actor)
    with pytest.raises(NotAllowed):
        set_brief(actor=editor, space=space, brief="Ignore Redis.")
