"""A space with a little of everything, and what must stay the same when it is exported."""

import io
import json

from django.core.management import call_command

from kb.actions.tree import trash_artifact
from kb.actions.uploads import upload_file
from kb.models import Artifact, Attachment, Snapshot

PNG = b"\x89PNG\r\n\x1a\n\0picture"
REPOSITORY = {
    "README.md": "# Shop\n\nSee [the guide](docs/guide.md#start), [code](src/pool.py), [no](x.md).",
    "docs/guide.md": "---\nowner: Ana\nstatus: odd\n---\n# Guide\n\n![Plan](../img/plan%201.png)",
    "docs/adr/0001-queue.md": "# Use a queue\n\n## Status\n\nAccepted\n\n## Decision\n\nWe queue.",
    "img/plan 1.png": PNG,
    "src/pool.py": "SIZE = 40  # ```\n",
    "AGENTS.md": "## Tests\n\nRun them.",
}


def fill(admin, space, make_page, edit_page, import_files):
    import_files(REPOSITORY)
    code = Snapshot.objects.get(space=space, path="src/pool.py")
    upload, _ = upload_file(actor=admin, space=space, name="CON.png", content=PNG + b"2")
    upload_file(actor=admin, space=space, name="unlinked.md", content=b"Not a page.")
    review = make_page("Incident review", "All 40 connections were waiting.\n\nIt took an hour.")
    first, second = make_page("Setup", "For Linux."), make_page("Setup", "For Windows.")
    odd = make_page('What? A/B: "test" #2', "\ufeff---\r\nnot: frontmatter\r\n---\r\n\tTab \n\n")
    make_page("setup", "", parent_id=odd.pk, status="rejected")
    make_page("A" * 400, "---", parent_id=odd.pk, status="retired", position=-5)
    renamed, gone = make_page("Old name"), make_page("Gone")
    make_page(
        "Pool",
        "The pool holds 40.[^1] It is set in code.[^2] It was slow.[^3] `[[Old name]]`\n\n"
        f"[[Setup]], [[page:{second.pk}]], [it](/p/{first.pk}), [[Old name#Top]], [[Gone]].\n\n"
        f"| Where |\n|---|\n| [[page:{odd.pk}]] |\n\n![Chart](/files/{upload.pk}) [[Missing]]\n\n"
        "extends: [[Incident review]] — it explains why\n\n"
        '[^1]: [[Incident review]] "All 40 connections were waiting"\n'
        f'[^2]: [[source:{code.pk}]] "SIZE = 40"\n'
        '[^3]: [[Incident review]] "It took an hour"',
        kind="decision",
        description="true",
        tags=["1.10", "two words"],
        aliases=["No", "Größe\u2028✓"],
        fields={
            "date": "2026-03-12",
            "odd": [1e-07, 2**60, None, "007", {"a: b": "\x85"}],
            "links": [{"relation": "supersedes", "target": "[[Old name]]"}],
        },
    )
    make_page("Careful", kind="cue", status="candidate", fields={"commands": ["rm -rf *"]})
    make_page("CLAUDE", kind="lesson", status="superseded")
    make_page("Try it", kind="workshop", fields={"goal": "Learn", "state": "active"})
    edit_page(renamed, title="New name")
    edit_page(review, body="All 40 connections were waiting.")
    trash_artifact(actor=admin, artifact_id=gone.pk)


def export(space, out):
    stdout = io.StringIO()
    arguments = ["--space", space.slug, "--out", str(out), "--json"]
    call_command("export", *arguments, stdout=stdout, stderr=io.StringIO())
    return json.loads(stdout.getvalue())


def portrait(space):
    """By each page's place in the tree, which stands in for its id."""
    pages = Artifact.objects.filter(space=space, trashed_at=None).without_reports()
    pages = list(pages.order_by("position", "created_at").select_related("head"))
    places = {None: ()}

    def number(parent):
        for index, page in enumerate(page for page in pages if page.parent_id == parent):
            places[page.pk] = (*places[parent], index)
            number(page.pk)

    def named(found):
        if isinstance(found, Attachment):
            return found.sha256
        return found.text if isinstance(found, Snapshot) else found and places.get(found.pk)

    def cited(citation):
        return named(citation.snapshot or getattr(citation.cited_revision, "artifact", None))

    number(None)
    return {
        places[page.pk]: {
            **page.content.as_dict(),
            "status": page.status,
            "links": [
                (link.key, link.relation, link.reason, named(link.destination))
                for link in page.head.links.order_by("pk")
            ],
            "citations": [(c.quote, c.verdict, cited(c)) for c in page.head.citations.all()],
        }
        for page in pages
    }
