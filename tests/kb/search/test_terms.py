import pytest

from kb.search.terms import query_terms, text_terms, title_key


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("The pools were waiting", "pool wait"),
        ("getUserName", "getusernam get user name"),
        ("HTTPServer URLs", "httpserver http server url"),
        ("src/app/foo_bar.py", "src/app/foo_bar.pi src app foo_bar.pi foo_bar foo bar py"),
        ("__init__", "__init__ init"),
        ("Python 3.11, C++ and C#.", "python 3.11 c++ c#"),
        ("Django’s", "django"),
        ("数据库", "数 据 库 数据 据库"),
        ("用Redis", "用 redi"),
        ("हिन्दी", "हिन्दी"),
        ("___ \x00 \ud800 🙂", ""),
    ],
    ids=range(11),
)
def test_terms_of_a_text(text, terms):
    assert text_terms(text) == terms.split()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Café", "CAFE"),
        ("cafe\u0301s", "café"),
        ("Straße", "strasse"),
        ("Łódź", "lodz"),
        ("ＡＰＩ", "api"),
    ],
)
def test_case_and_accents_are_folded(one, other):
    assert text_terms(one) == text_terms(other) != []


def test_a_query_uses_pairs_of_characters_unless_one_stands_alone():
    assert query_terms("数据库 猫 pool pools") == ["数据", "据库", "猫", "pool"]


@pytest.mark.parametrize("length", [100, 100_000])
def test_long_words_stay_distinct(length):
    one, other = text_terms(f"{'q' * length}1 {'q' * length}2")
    assert one != other


def test_a_title_key_ignores_case_accents_and_punctuation():
    assert title_key("Café: the Menu") == title_key('"cafe the menu"')
    assert len({title_key(title) for title in ["C", "C++", "C#", "?", "🙂"]}) == 5
