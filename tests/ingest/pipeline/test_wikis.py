"""Each wiki's own rules for links and history hold after a real import."""

import re
from datetime import UTC, datetime

import pytest

from kb.linking.rows import links_of
from kb.models import Artifact
from tests.ingest.readers.mediawiki.dumps import dump, page

SOURCES = {
    "mediawiki": {
        "wiki.xml": dump(
            page("Start", "Old words.", "[[ITEM]], [[thing]] and [[Gone]].", id=1),
            page("ITEM", "Upper.", id=2),
            page("Item", "Lower.", id=3),
            page("Thing", "#REDIRECT [[Item]]", id=4),
        )
    },
    "dokuwiki": {
        "pages/start.txt": "[[a:item]], [[b:item]] and [[item]].",
        "pages/a/item.txt": "Upper.",
        "pages/b/item.txt": "Lower.",
        "attic/start.100.txt": "Old words.",
    },
    "gollum": {
        "Start.md": "[[one|ITEM]], [two](Item) and [[Gone]].",
        "ITEM.md": "Upper.",
        "Item.textile": "Lower.",
        "_Sidebar.md": "",
    },
}


@pytest.mark.parametrize("name", SOURCES)
def test_links_reach_pages_of_like_names_and_a_second_import_changes_nothing(import_files, name):
    first = import_files(SOURCES[name]).report
    start = Artifact.objects.get(title="Start")

    reached = [link.destination and link.destination.body.strip() for link in links_of(start.head)]
    assert (first["format"], reached) == (name, ["Upper.", "Lower.", None])
    assert first["links"] == {"resolved": 2, "broken_in_source": 1, "lost": 0}
    assert start.revisions.count() == (1 if name == "gollum" else 2)
    assert import_files(SOURCES[name]).report["unchanged"] == first["pages"]


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("2020-01-02T22:00:00+21:40", datetime(2020, 1, 2, 0, 20, tzinfo=UTC)),
        ("0001-01-01T00:00:00+05:00", None),
    ],
)
def test_a_date_that_the_database_would_refuse_costs_no_page(import_files, written, stored):
    xml = re.sub("(?<=<timestamp>)[^<]*", written, dump(page("Start", "Words.", id=1)))

    import_files({"wiki.xml": xml})

    assert Artifact.objects.get(title="Start").head.source_date == stored
