import pytest

from dreaming.entities.page import description_of
from dreaming.entities.sources import SourcePage
from kb.markup.parser import parse
from kb.markup.references import find_references


def test_a_whole_page(wiki_of, markdown_of):
    wiki = wiki_of(
        SourcePage(id="home", title="Redis", body="**Redis** is our store for short-lived values."),
        "Celery reads its queue from [Redis](redis.md).",
        'Redis answers "busy" while Celery is draining.',
    )

    assert description_of(wiki["Redis"].entity) == "Redis is our store for short-lived values."
    assert description_of(wiki["Celery"].entity) == (
        "What 2 sources say about Celery, in their own words."
    )
    assert markdown_of(wiki["Redis"]) == (
        "Redis is our store for short-lived values.[^1]\n\n"
        "**Main page:** [[Redis]]\n\n"
        "## What the sources say\n\n"
        '- Redis answers "busy" while Celery is draining.[^2]\n'
        "- Celery reads its queue from Redis.[^3]\n\n"
        "## Related\n\n"
        "- [[Celery]]\n\n"
        '[^1]: [[Redis]] "**Redis** is our store for short-lived values."\n'
        '[^2]: [[Note 3]] "Redis answers "busy" while Celery is draining."\n'
        '[^3]: [[Note 2]] "Celery reads its queue from [Redis](redis.md)."\n'
    )


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "*starred* and _lined_",
        "[^1]",
        "&amp;",
        "https://example.com/a",
        "ops@example.com",
        "a\\b",
    ],
)
def test_source_text_never_becomes_markup(wiki_of, markdown_of, text):
    body = f"Redis prints `{text}` when the disk is full."
    markdown = markdown_of(wiki_of(body, "Redis stores carts.", "Redis needs memory.")["Redis"])

    inline = {child.type for token in parse(markdown).tokens for child in token.children or ()}
    claims = {claim.quote: claim.text for claim in find_references(markdown).claims}

    assert inline == {"text", "footnote_ref"}
    assert claims[body] == body.replace("`", "")
