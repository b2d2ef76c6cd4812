import pytest

from dreaming.entities.doubts import doubts_among


@pytest.mark.parametrize(
    ("titles", "pairs"),
    [
        (["Acme", "Acme Sync", "Sync"], [("Acme Sync", "Sync")]),
        (["Ada", "Ada Quill"], [("Ada Quill", "Ada")]),
        (["Ada", "Ada Quill", "Ada King"], []),
        (["SLO", "Service level objective"], [("Service level objective", "SLO")]),
        (["Tokeniser", "Tokenizer"], [("Tokeniser", "Tokenizer")]),
        (["Standard library", "Stdlib", "Sdist"], [("Standard library", "Stdlib")]),
        (["RFC 1122", "RFC 122"], []),
    ],
)
def test_which_names_may_be_one_thing(titles, pairs):
    assert [doubt[:2] for doubt in doubts_among(dict.fromkeys(titles, ()))] == pairs
