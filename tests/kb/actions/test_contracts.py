import pytest

from kb.actions.contracts import add_kind, remove_contract
from kb.contracts.definitions import contracts_of
from kb.errors import InvalidInput


@pytest.mark.parametrize(
    ("label", "start"), [("Post mortem", "post-mortem"), ("障害報告", "kind-"), ("1:1", "kind-")]
)
def test_any_name_makes_a_kind_once(maintainer, space, label, start):
    kind = add_kind(actor=maintainer, space=space, label=label)
    assert kind.startswith(start)
    assert contracts_of(space.pk)[kind].label == label
    with pytest.raises(InvalidInput, match="already a kind"):
        add_kind(actor=maintainer, space=space, label=label.upper())


def test_a_kind_stays_while_any_version_has_it(maintainer, space, make_page, edit_page):
    used, unused = (add_kind(actor=maintainer, space=space, label=x) for x in ("Used", "Unused"))
    edit_page(make_page(kind=used, actor=maintainer), kind="note")

    remove_contract(actor=maintainer, space=space, kind=unused)
    with pytest.raises(InvalidInput, match="cannot be removed"):
        remove_contract(actor=maintainer, space=space, kind=used)
    assert {used, unused} & contracts_of(space.pk).keys() == {used}
