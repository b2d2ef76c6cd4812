import pytest

from kb.actions.contracts import own_definition, set_contract
from kb.contracts.definitions import builtin_contracts, contract_for
from kb.contracts.findings import findings_for

SETTINGS = "/s/payments/settings"


@pytest.fixture
def open_editor(maintainer, browse):
    """Opens a contract, and gives a function that sends its form as a browser would."""
    client = browse(maintainer)

    def open_kind(kind):
        url = f"{SETTINGS}/contract?kind={kind}"
        form = client.get(url).context["form"]
        parts = [form, form.rows.management_form, *form.rows]
        shown = {field.html_name: as_sent(field) for part in parts for field in part}
        return lambda changes=None: client.post(url, shown | (changes or {}))

    return open_kind


def as_sent(field):
    value = field.value()
    if isinstance(value, list):
        return [name for name, _ in field.field.choices if name in value]
    return "" if value is None else str(value).replace("\r", "").replace("\n", "\r\n")


def test_saving_a_built_in_contract_untouched_stores_nothing(open_editor, space):
    for kind in builtin_contracts():
        assert open_editor(kind)().status_code == 302
        assert own_definition(space, kind) == {}


def test_a_new_kind_checks_its_pages(open_editor, maintainer, space, browse, make_page):
    added = browse(maintainer).post(f"{SETTINGS}/kinds", {"label": "Postmortem"})
    assert added.url == f"{SETTINGS}/contract?kind=postmortem"
    open_editor("postmortem")(
        {
            "template": "## Impact\r\n",
            "sections": "## Impact | Damage\r\n\r\nCause",
            "relations": ["see-also"],
            "strict": "on",
            "field-0-title": "Severity level",
            "field-0-type": "choice",
            "field-0-choices": "low\r\n high \r\nlow",
            "field-0-is_expected": "on",
        }
    )
    assert own_definition(space, "postmortem") == {
        "label": "Postmortem",
        "template": "## Impact\n",
        "sections": {"Impact": ["Damage"], "Cause": []},
        "relations": ["see-also"],
        "strict": True,
        "fields": {"severity_level": {"title": "Severity level", "enum": ["low", "high"]}},
        "expects_fields": ["severity_level"],
    }
    page = make_page(body="## Damage", kind="postmortem")
    findings = findings_for(page, page.head, contract_for(space.pk, "postmortem"))
    assert [(finding.message, finding.severity) for finding in findings] == [
        ("It has no Cause section.", "error"),
        ("“Severity level” is empty.", "error"),
    ]


def test_a_field_keeps_its_key_and_the_rules_that_the_editor_cannot_show(open_editor, admin, space):
    fields = {"a": {"type": "string", "pattern": "^T-"}, "b": {"enum": [1, 2]}, "c": {}}
    set_contract(actor=admin, space=space, kind="note", definition={"fields": fields})
    open_editor("note")({"field-0-title": "Ticket", "field-2-DELETE": "on", "field-3-title": "A"})

    assert own_definition(space, "note")["fields"] == {
        "a": {"type": "string", "pattern": "^T-", "title": "Ticket"},
        "b": {"enum": [1, 2], "title": "B"},
        "a_2": {"type": "string", "title": "A"},
    }


def test_a_mistake_or_a_second_editor_loses_nothing(open_editor, space):
    first, second = open_editor("note"), open_editor("note")
    mistaken = first({"guidance": "Mine.", "field-0-title": "Size", "field-0-type": "choice"})
    assert "Give at least one choice" in mistaken.text
    assert "Mine." in mistaken.text
    assert "Nothing is saved yet" in first({"field-TOTAL_FORMS": "x"}).text

    first({"guidance": "Mine."})
    overtaken = second({"guidance": "Theirs."})
    assert "someone else changed this contract" in overtaken.text
    assert "Theirs." in overtaken.text
    assert own_definition(space, "note") == {"guidance": "Mine."}
    second({"guidance": "Theirs.", "based_on": overtaken.context["digest"]})
    assert own_definition(space, "note") == {"guidance": "Theirs."}


def test_a_built_in_contract_is_reset(open_editor, maintainer, space, browse, make_page):
    make_page(kind="note")
    open_editor("note")({"strict": "on"})
    browse(maintainer).post(f"{SETTINGS}/contract/remove", {"kind": "note"})
    assert contract_for(space.pk, "note") == builtin_contracts()["note"]
