"""With 10,000 pages a screen takes as many queries as with 10, and a lookup reads few rows."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from kb.actions.writing import lock_space
from kb.linking.names import answering_to
from kb.models import Artifact

SCREENS = [
    "/p/{hub}",
    "/p/{hub}/trail",
    "/p/{hub}/neighbourhood",
    "/s/payments",
    "/s/payments/pages",
    "/s/payments/pages?tag=ops&kind=note",
    "/s/payments/tags",
    "/s/payments/recent",
    "/s/payments/tree?parent={folder}",
    "/s/payments/jump?q=spoke",
]


def clone(table, where, copies, **replacements):
    """Writing 10,000 pages through the actions would take minutes, so their rows are copied."""
    with connection.cursor() as cursor:
        names = [c.name for c in connection.introspection.get_table_description(cursor, table)]
        values = ", ".join(replacements.get(name, f'"{name}"') for name in names)
        cursor.execute(
            f"INSERT INTO {table} SELECT {values} FROM {table}, generate_series(1, {copies}) n "
            f"WHERE {where}"
        )


def test_query_counts_are_flat(browse, editor, make_page):
    folder = make_page("Folder")
    hub = make_page("Hub", "[[Spoke 0]] [[Spoke 1]]", parent_id=folder.pk)
    spokes = [
        make_page(f"Spoke {n}", "[[Hub]]", parent_id=folder.pk, tags=["ops"]) for n in range(8)
    ]
    client = browse(editor)

    def counts():
        found = {}
        for screen in SCREENS:
            lock_space(hub.space_id)  # Empties the cache, which would hide any growth.
            with CaptureQueriesContext(connection) as queries:
                assert client.get(screen.format(hub=hub.pk, folder=folder.pk)).status_code == 200
            found[screen] = len(queries)
        return found

    with_ten = counts()
    model, page_id, row_id = spokes[0].pk, "lpad(n::text, 12, 'z')", "1000000 + n"
    own = f"artifact_id = '{model}'"
    clone("kb_artifact", f"id = '{model}'", 9990, id=page_id, head_id=row_id, position="-n")
    clone("kb_revision", own, 9990, id=row_id, artifact_id=page_id)
    clone("kb_link", own, 9990, id=row_id, artifact_id=page_id, revision_id=row_id)
    clone("kb_auditevent", f"subject_id = '{model}'", 9990, id=row_id, subject_id=page_id)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE kb_artifact, kb_revision, kb_link, kb_auditevent")

    assert "10,000 pages" in client.get("/s/payments/pages").text
    assert counts() == with_ten
    assert max(with_ten.values()) <= 25


def test_many_names_are_looked_up_without_reading_every_page(make_page):
    page = make_page("Spoke")
    clone("kb_artifact", f"id = '{page.pk}'", 10_000, id="lpad(n::text, 12, 'z')", head_id="NULL")
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE kb_artifact")

    names = [f"name:page {n}" for n in range(3000)]
    plan = Artifact.objects.filter(answering_to(Artifact, names), space=page.space).explain()
    assert "Index Cond: ((id)::text = " in plan, plan
