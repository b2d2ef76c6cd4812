import pytest

from kb.actions.approval import mark_verified, set_status
from kb.actions.contracts import set_contract
from kb.contracts.definitions import contract_for, steering_kinds
from kb.contracts.findings import findings_for
from kb.errors import InvalidInput
from kb.models.artifacts import STEERING_KINDS


@pytest.fixture
def define(admin, space):
    return lambda kind, **own: set_contract(actor=admin, space=space, kind=kind, definition=own)


def rules(page):
    findings = findings_for(page, page.head, contract_for(page.space_id, page.kind))
    return [finding.rule for finding in findings]


def test_warnings_name_their_rule_and_block_nothing(make_page):
    page = make_page(kind="decision", body="## Background\n## Decision\n## Options\n[[Absent]]")
    assert (rules(page), page.status) == (["description", "section", "red-link"], "accepted")


def test_an_error_blocks_acceptance_but_not_saving(admin, make_page):
    page = make_page(body="Draft.", kind="instruction", fields={"placement": "paths"})
    assert (page.body, page.status, page.approved) == ("Draft.", "candidate", None)
    with pytest.raises(InvalidInput, match="paths"):
        set_status(actor=admin, artifact_id=page.pk, status="accepted")


def test_a_space_tightens_its_own_contract(define, make_page, other_space):
    define("note", strict=True, sections={"Risks": []})
    assert make_page().status == "candidate"
    assert make_page(space=other_space).status == "accepted"
    assert make_page("B", "## Risks\n[[A page]]", description="Fine.").status == "accepted"


def test_a_space_cannot_loosen_a_contract(define, make_page):
    define("decision", expects=[], sections={"Context": [""]}, fields={"date": {}})
    page = make_page(kind="decision", body="## Other", fields={"date": 1})
    assert rules(page) == ["field-value", "description", *["section"] * 4]


def test_a_space_adds_a_kind(define, make_page, edit_page, other_space):
    define("incident", fields={"level": {"enum": [1, 2]}}, relations=["grounds"])
    page = make_page(kind="incident", body="extends: [[A page]]", fields={"level": 3})
    assert rules(page) == ["field-value", "relation"]
    assert edit_page(make_page(fields={"level": 3}), kind="incident").status == "candidate"
    with pytest.raises(InvalidInput, match="no kind"):
        make_page(kind="incident", space=other_space)


@pytest.mark.parametrize(
    "own",
    [
        {"steers": False},
        {"fields": {"a": {"$ref": "#/b"}}},
        {"fields": {"a": {"pattern": "("}}},
        {"most_bytes": 0},
    ],
)
def test_a_bad_definition_is_refused(define, own):
    with pytest.raises(InvalidInput):
        define("note", **own)


def test_a_derived_page_is_stale_until_verified(admin, make_page, edit_page):
    origin, page = make_page("Origin"), make_page(body="[[Origin]]", description="A page.")
    origin = edit_page(origin, body="two")
    page = edit_page(page, body="derived from: [[Origin]]")
    assert rules(page) == []
    edit_page(origin, body="three")
    assert rules(page) == ["stale"]
    assert rules(mark_verified(actor=admin, artifact_id=page.pk, version=2)) == []


def test_the_review_queue_knows_every_kind_that_steers():
    assert set(STEERING_KINDS) == set(steering_kinds())
