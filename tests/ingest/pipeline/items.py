"""What the pipeline's tests hand it in a reader's place, and how they look at the result."""

from datetime import UTC, datetime

from ingest.documents import AttachedFile, Document, Evidence, Stamp
from kb.linking.rows import links_of
from kb.models import Artifact
from kb.search.query import search

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def document(key, body="", **more):
    given = {"path": f"{key}.wiki", "kind": "note", "title": key, "parent_key": ""}
    return Document(key=key, body=body, **{**given, "original": f"<p>{body}</p>", **more})


def evidence(key, text, **more):
    return Evidence(key=key, path=f"threads/{key}", text=text, **more)


def attached(path, content=PNG, **more):
    return AttachedFile(path=path, load=lambda: content, **more)


def stamp(author, day, summary=""):
    return Stamp(author=author, date=datetime(2019, 3, day, tzinfo=UTC), summary=summary)


def page(title):
    return Artifact.objects.get(title=title, trashed_at=None)


def counts(run):
    return tuple(run.report[name] for name in ("created", "updated", "unchanged"))


def destinations(revision):
    return [getattr(link.destination, "path", None) for link in links_of(revision)]


def found(actor, space, query):
    hits = search(actor=actor, space=space, query=query, limit=10, with_evidence=True)
    return [hit.title for hit in hits]
