from dataclasses import replace

import pytest

from kb.actions import workshop_alternatives as alternatives
from kb.actions.contracts import set_contract
from kb.actions.workshop import set_state
from kb.actions.workshop_closing import close_item
from kb.contracts.definitions import contract_for
from kb.contracts.findings import findings_for
from kb.errors import InvalidInput
from kb.linking.rows import links_of
from kb.models import Artifact
from kb.workshop.drafts import Outcome, draft_episode, draft_promotion
from kb.workshop.items import Item

OUTCOME = Outcome("Use a **table**. It is enough.", chosen="A table")


@pytest.fixture
def item(make_page):
    fields = {
        "goal": "Never lose an event.",
        "alternatives": ["A table", "A broker", "Files"],
        "ruled_out": {"A broker": "It ignores rollbacks"},
    }
    return make_page("Where do events wait?", "Tried both.", kind="workshop", fields=fields)


def drafts(page, kind="decision"):
    return {
        "artifact_id": page.pk,
        "outcome": OUTCOME,
        "promotion": draft_promotion(Item(page), OUTCOME, kind),
        "episode": draft_episode(Item(page), OUTCOME),
    }


def test_it_makes_a_decision_and_an_episode(maintainer, item):
    closed = close_item(actor=maintainer, **drafts(item))
    decision, episode = closed.pages
    considered = (
        "- A table: chosen.\n- A broker: ruled out. It ignores rollbacks.\n- Files: not chosen."
    )
    assert (decision.title, decision.description) == ("A table", "Use a table.")
    assert decision.body == (
        f"## Context\n\nNever lose an event.\n\n## Decision\n\n{OUTCOME.conclusion}\n\n"
        f"## Alternatives\n\n{considered}\n\n## Consequences\n"
    )
    assert f"## What was tried\n\nTried both.\n\n{considered}\n\n## Outcome" in episode.body
    for page in closed.pages:
        assert findings_for(page, page.head, contract_for(page.space_id, page.kind)) == []
    links = [(link.relation, link.target) for link in links_of(closed.item.head)]
    assert links == [("grounds", decision), ("grounds", episode)]
    assert (closed.item.fields["state"], closed.item.fields["chosen"]) == ("closed", "A table")


@pytest.mark.parametrize(
    ("who", "kind", "statuses"),
    [
        ("contributor", "note", ["candidate", "candidate"]),
        ("agent", "note", ["candidate", "candidate"]),
        ("editor", "note", ["accepted", "accepted"]),
        ("editor", "instruction", ["candidate", "accepted"]),
        ("maintainer", "decision", ["accepted", "accepted"]),
    ],
)
def test_closing_grants_no_role(request, item, who, kind, statuses):
    pages = close_item(actor=request.getfixturevalue(who), **drafts(item, kind)).pages
    assert [page.status for page in pages] == statuses
    assert bool(pages[0].approved) == (who == "maintainer")


def test_closing_twice_makes_nothing_more(editor, item):
    request = drafts(item)
    assert close_item(actor=editor, **request) == close_item(actor=editor, **request)
    with pytest.raises(InvalidInput, match="already closed"):
        close_item(actor=editor, **drafts(item, "note"))
    assert Artifact.objects.count() == 3

    set_state(actor=editor, artifact_id=item.pk, state="open")
    assert len(close_item(actor=editor, **drafts(item, "note")).item.fields["links"]) == 4


@pytest.mark.parametrize(
    "body", ["[[Where do events wait?]]", 'So.[^1]\n\n[^1]: [[Where do events wait?]] "Tried both"']
)
def test_a_link_into_the_workshop_undoes_it_all(editor, item, body):
    request = drafts(item)
    with pytest.raises(InvalidInput, match="episode links to the workshop item"):
        close_item(actor=editor, **request | {"episode": replace(request["episode"], body=body)})
    assert Artifact.objects.get().version == 1


def test_drafts_keep_library_links_and_drop_the_others(item, make_page, edit_page, editor):
    note, other = make_page("Outbox"), make_page("Load test", "It held.", kind="workshop")
    body = f"[[Outbox]], [[Load test]], [[load test|this]], [that](/p/{other.pk}).[^1]\n\n"
    item = edit_page(item, body=body + '[^1]: [[Load test]] "It held"')
    episode = close_item(actor=editor, **drafts(item)).pages[1]
    assert "[[Outbox]], Load test, this, that." in episode.body
    assert [link.target for link in links_of(episode.head)] == [note]


def test_a_draft_has_the_sections_that_the_space_asks_for(admin, space, item):
    set_contract(actor=admin, space=space, kind="note", definition={"sections": {"Risks": []}})
    assert drafts(item, "note")["promotion"].body == f"{OUTCOME.conclusion}\n\n## Risks\n"


def test_one_alternative_is_chosen_at_a_time(editor, item):
    at = {"actor": editor, "artifact_id": item.pk}
    alternatives.add_alternative(**at, text=" files ")
    alternatives.choose_alternative(**at, text="A table")
    alternatives.choose_alternative(**at, text="A broker")
    page = alternatives.rule_out_alternative(**at, text="Files", reason="Slow.")
    assert [(each.standing, each.reason) for each in Item(page).alternatives] == [
        ("open", ""),
        ("chosen", ""),
        ("ruled-out", "Slow."),
    ]
    with pytest.raises(InvalidInput, match="Say why"):
        alternatives.rule_out_alternative(**at, text="A table", reason=" ")
    with pytest.raises(InvalidInput, match="no longer has"):
        alternatives.choose_alternative(**at, text="Pigeons")
