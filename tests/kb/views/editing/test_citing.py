import pytest

from kb.access import Actor
from kb.models import Snapshot

SOURCE = """## What happened

All **40** connections were [waiting](https://example.com/a_(b)) on
the [[Pool|same pool]].[^n] R&amp;D said "stop".

1. Drain the queue
2. Restart <kbd>it</kbd>

> Never retry
> in the request.
>
> - [x] Not once

| Limit | Value |
|---|--:|
| Pool | 40 |

[^n]: A note.
"""


def cite(client, target, text):
    data = {"target": target, "text": text}
    return client.post("/cite", data, headers={"Accept": "application/json"})


@pytest.mark.parametrize(
    "selected",
    [
        "All 40 connections",
        "waiting on the same pool.",
        'R&D said "stop".',
        "What happened All 40",
        "Drain the queue Restart it",
        "Never retry in the request. Not once",
        "Limit Value Pool 40",
    ],
)
def test_a_selection_gives_a_footnote_that_verifies(browse, reader, make_page, selected):
    source = make_page("Incident [1] | #2", SOURCE)

    definition = cite(browse(reader), f"page:{source.pk}", selected).json()["definition"]

    citation = make_page("Claim", f"So.[^1]\n\n[^1]: {definition}").head.citations.get()
    assert (citation.cited_revision, citation.verdict) == (source.head, "unclear")
    assert SOURCE[citation.start : citation.end].startswith(selected[0])


def test_an_imported_file_can_be_cited_by_those_who_see_it(browse, reader, outsider, import_files):
    import_files({"a.md": "# A\n\nOne *two*\nthree."})
    key = f"source:{Snapshot.objects.get().pk}"

    answer = cite(browse(reader), key, "*two* three").json()

    assert answer["definition"] == f'[[{key}|a.md]] "*two* three"'
    hidden, missing = (cite(browse(outsider), each, "One") for each in (key, "source:x"))
    assert (hidden.status_code, hidden.text) == (missing.status_code, missing.text)


def test_what_would_not_verify_is_refused(browse, reader, make_page, space):
    page = make_page("Title", "Words.")
    dreamt = make_page("Entity", "Words.", kind="entity", actor=Actor.dreaming(space))

    def error(target, text):
        return cite(browse(reader), f"page:{target.pk}", text).json()["error"]

    assert "not together in the source" in error(page, "Title Words")
    assert "not together in the source" in error(page, " ")
    assert "the limit is 2,000" in error(page, "x" * 2001)
    assert "not evidence" in error(dreamt, "Words")
