import re

import pytest

from dreaming.entities.page import description_of
from kb.markup.parser import parse
from kb.markup.references import find_references
from tests.dreaming.entities.wikis import source, wiki_of


def test_a_whole_page():
    wiki = wiki_of(
        source("Redis", "**Redis** is our store for short-lived values."),
        "Celery reads its queue from [Redis](redis.md).",
        'Redis answers "busy" once its memory is full.',
        "Celery retries a task twice.",
    )

    assert description_of(wiki["Redis"].entity) == "Redis is our store for short-lived values."
    assert description_of(wiki["Celery"].entity) == "Celery reads its queue from Redis."
    assert wiki["Redis"].markdown == (
        "Redis is our store for short-lived values.[^1]\n\n"
        "**Main page:** [[Redis]]\n\n"
        "## Facts\n\n"
        '- Redis answers "busy" once its memory is full.[^2]\n\n'
        "## Related\n\n"
        "- [[Celery]]\n"
        "  - Celery reads its queue from Redis.[^3]\n\n"
        '[^1]: [[Redis]] "**Redis** is our store for short-lived values."\n'
        '[^2]: [[Note 3]] "Redis answers "busy" once its memory is full."\n'
        '[^3]: [[Note 2]] "Celery reads its queue from [Redis](redis.md)."\n'
    )


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "*starred* and _lined_",
        "&amp;",
        "https://example.com/a",
        "ops@example.com",
        "a\\b",
    ],
)
def test_source_text_never_becomes_markup(text):
    escaped = re.sub(r"[^\w\s]|_", r"\\\g<0>", text)
    body = f"Redis prints {escaped} or `{text}` when the disk is full."
    markdown = wiki_of(body, "Redis stores carts.", "Redis needs memory.")["Redis"].markdown

    inline = {child.type for token in parse(markdown).tokens for child in token.children or ()}
    claims = {claim.quote: claim.text for claim in find_references(markdown).claims}

    assert inline == {"text", "code_inline", "footnote_ref"}
    assert claims[body] == f"Redis prints {text} or {text} when the disk is full."
