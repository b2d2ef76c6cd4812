import pytest

ALIAS_BOMB = "a0: &a0 [x]\n" + "\n".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("2024-03-01", "2024-03-01"),
        ("2024-03-01 10:30:00", "2024-03-01T10:30:00"),
        ("{{date:YYYY}}", "{{date:YYYY}}"),
        ("\n  - 🌲\n  - {{title}}", ["🌲", "{{title}}"]),
        ("2024-13-45", "2024-13-45"),
        ("[1, 1.5, 1.10, .nan, true, no, null]", [1, 1.5, "1.10", ".nan", True, "no", None]),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        (r'"a\0b\ud800 \ud83c\udf32"', "ab\ufffd 🌲"),
        ("{1: &x {a: b}, 2: {<<: *x, c: d}}", {"1": {"a": "b"}, "2": {"a": "b", "c": "d"}}),
    ],
)
def test_unknown_keys_are_kept_as_json(read_one, source, value):
    assert read_one(f"---\nKey: {source}\n---\n").fields == {"frontmatter": {"Key": value}}


def test_toml_is_kept_as_json(read_one):
    note = read_one("+++\nday = 2024-03-01\nratio = nan\n[extra]\nn = 1\n+++\nText")
    assert note.fields["frontmatter"] == {"day": "2024-03-01", "ratio": "nan", "extra": {"n": 1}}


@pytest.mark.parametrize(
    "source",
    [
        "key: [unclosed",
        "key: 1\nkey: 2",
        "key: {{date}} {{time}}",
        "key: !!python/object/apply:os.getcwd []",
        "key: &loop [*loop]",
        pytest.param(f"key: {'[' * 30}{']' * 30}", id="deep"),
        pytest.param(f"key:\n{'- ' * 2000}x", id="deeper than the stack"),
        pytest.param(ALIAS_BOMB, id="alias bomb"),
    ],
)
def test_invalid_frontmatter_stays_visible(read_one, source):
    note = read_one(f"---\n{source}\n---\n# Title\n\nIt runs.\n")
    assert note.body == f"```\n---\n{source}\n---\n```\n\nIt runs.\n"
    assert (note.title, note.description, note.fields) == ("Title", "It runs.", {})


def test_a_stray_colon_hides_neither_title_nor_tags(read_one):
    note = read_one("---\ntitle: Runbook: restores\ntags: [ops, db]\n---\nText")
    assert (note.title, note.tags) == ("Runbook: restores", ("ops", "db"))
