from kb.search.passages import LONGEST_PASSAGE, PassageText, split_passages


def test_passages_know_the_headings_above_them():
    body = "Intro\n\n# A\n\n## B\n\nOne\n\nTwo\n\n## Empty\n\n# C\n\n```\n# code\n```\n"
    assert split_passages(body) == [
        PassageText((), "Intro"),
        PassageText(("A", "B"), "One\nTwo"),
        PassageText(("A", "Empty"), ""),
        PassageText(("C",), "# code"),
    ]


def test_citations_and_link_destinations_are_left_out():
    body = (
        'See [the docs](https://host/hidden) and [[Target|this]].[^1]\n\n[^1]: [[Review]] "quoted"'
    )
    assert split_passages(body) == [PassageText((), "See the docs and this.")]


def test_html_gives_its_visible_text():
    body = "<table><tr><td>a &amp; b</td><td>c</td></tr></table><script>x</script>\n\nd<br>e"
    assert split_passages(body) == [PassageText((), "a & b c\nd e")]


def test_a_long_section_is_cut_between_sentences_and_loses_nothing():
    body = " ".join(f"This is sentence number {number}." for number in range(200))
    texts = [passage.text for passage in split_passages(body)]
    assert " ".join(texts) == body
    assert all(text.endswith(".") and 300 < len(text) <= LONGEST_PASSAGE for text in texts)


def test_endless_headings_are_read_as_text():
    passages = split_passages("# same\n\nword\n\n" * 1500 + "# last")
    assert len(passages) < 1010
    assert passages[-1].headings == ()
    assert passages[-1].text.endswith("word\nlast")


def test_a_table_keeps_its_rows():
    [passage] = split_passages("Sizes:\n\n| | Pool |\n|-|-|\n| Live | 40 |\n| Test | 4 |")
    assert passage.text == "Sizes:\n | Pool\nLive | 40\nTest | 4"
