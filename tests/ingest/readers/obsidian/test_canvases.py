import json

import pytest

from ingest.readers.obsidian.canvases import canvas_markdown
from kb.errors import InvalidInput


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "“nodes” must be a list"),
        ('{"nodes": [""]}', "“nodes” must be a list of objects"),
        ('{"edges": 1}', "“edges” must be a list"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["list", "card", "edges", "deep"],
)
def test_json_of_another_shape_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        canvas_markdown(text)


@pytest.mark.parametrize(
    "value", ["far", [1], {"a": 1}, 10**400], ids=["text", "list", "map", "huge"]
)
def test_a_card_with_an_odd_place_or_id_keeps_its_text(value):
    canvas = {"nodes": [{"id": value, "x": value, "text": "Idea"}], "edges": [{"toNode": value}]}

    assert canvas_markdown(json.dumps(canvas)) == "Idea\n\n## Connections\n\n- ? → Idea\n"
