import pytest

from kb.contracts.definitions import contract_for
from kb.contracts.findings import check, findings_for
from kb.linking.citations import citations_of
from kb.linking.rows import links_of

CITING = 'So.[^1]\n\n[^1]: [[Trial]] "It held"'


def rules(page):
    return [f.rule for f in findings_for(page, page.head, contract_for(page.space_id, page.kind))]


@pytest.mark.parametrize("body", ["See [[Trial]].", CITING])
def test_the_library_should_not_rest_on_the_workshop(
    make_page, edit_page, body, django_assert_num_queries
):
    item = make_page("Trial", "It held.", kind="workshop")
    page = make_page(body=body, description="A page.")
    assert (rules(page), page.status) == (["workshop-link"], "accepted")
    assert "workshop-link" not in rules(make_page("Other", body, kind="workshop"))

    shown = {"links": links_of(page.head), "citations": citations_of(page.head)}
    contract = contract_for(page.space_id, "note")
    with django_assert_num_queries(0):
        assert "“Trial”" in check(contract, page.content, **shown, artifact=page)[0].message

    edit_page(item, kind="note")
    assert rules(page) == []


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, []),
        ({"expires": "2030-02-28"}, []),
        ({"expires": ""}, []),
        ({"expires": "2030-02-30"}, ["field-value"]),
        ({"expires": "next week"}, ["field-value"]),
        ({"owner": "the team"}, ["owner"]),
    ],
)
def test_an_items_fields(make_page, fields, expected):
    page = make_page(kind="workshop", fields={"goal": "G", "closes_when": "C", **fields})
    assert rules(page) == expected
