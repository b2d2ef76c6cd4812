import pytest

from kb.compiling.structure import fitted


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("# A\n\n### B\n\n##### C", "#### A\n\n###### B\n\n###### C"),
        ("Two\nlines\n===\n\n> B\n> ---", "#### Two lines\n\n> ##### B"),
        ("# The *rule*\n\n## Why\n", "#### Why"),
        ("```sh\n# a comment\n```", "```sh\n# a comment\n```"),
        ("````sh\nmake\n```\n", "````sh\nmake\n```\n````"),
        ("> 1. ~~~\n>    make", "> 1. ~~~\n>    make\n>    ~~~"),
        ("<!-- draft\n\nmore", "<!-- draft\n\nmore\n-->"),
        ("<script>\nlet a", "<script>\nlet a\n</script>"),
        ("\ufeff\r\n    code\r\nText.\r\n", "    code\nText."),
    ],
)
def test_it_fits_a_body_under_its_title(body, expected):
    assert fitted(body, title="The rule", level=3) == expected
