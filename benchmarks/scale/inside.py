"""The steps that run inside a site, where Django is set up. Each prints one JSON object."""

import json
import time
from pathlib import Path

from django.db import connection
from django.test import Client

from benchmarks.hook import cue
from benchmarks.peers.searching import RESULTS, ask_each
from benchmarks.scale.corpus import note
from benchmarks.search import BASELINE, add_vectors
from kb.access import Actor
from kb.actions.accounts import operator
from kb.actions.artifacts import create_artifact
from kb.actions.tokens import issue_token
from kb.content import Content
from kb.embeddings.choice import current_embedder
from kb.embeddings.filling import embed_now
from kb.models import Artifact, Job, Membership, Passage, Role, Space, User
from kb.search.query import Method, find

_TS_RANK = """
    SELECT path FROM (
        SELECT id FROM baseline,
            CAST(replace(plainto_tsquery('english', %s)::text, ' & ', ' | ') AS tsquery) AS query
        WHERE words @@ query ORDER BY ts_rank(words, query) DESC LIMIT %s
    ) AS best
    JOIN kb_passage USING (id) JOIN kb_searchentry AS entry ON entry.id = entry_id
    JOIN kb_artifact AS page ON page.id = artifact_id
"""


def generate_vectors() -> None:
    """Also gives the real model's rate on one core, and the folder that holds the model."""
    embedder, texts = current_embedder(), Passage.objects.values_list("text", flat=True)[:100]
    embedder.embed_passages(["This loads the model."])
    start = time.perf_counter()
    embedder.embed_passages(list(texts))
    rate = len(texts) / (time.perf_counter() - start)
    add_vectors(Space.objects.get(), topics=100)
    model = str(embedder._stored()[0])
    print(json.dumps({"passages": Passage.objects.count(), "rate": rate, "model": model}))


def add_team(cues: int, people: int, agents: int) -> None:
    space, actor = Space.objects.get(), operator()
    for number in range(cues):
        title = f"Lesson {number}"
        content = Content(
            kind="cue", title=title, description=title, body="Why. " * 40, fields=cue(number)
        )
        create_artifact(actor=actor, space=space, content=content)
    if problem := embed_now(space.pk):
        raise SystemExit(problem)
    # Where no dream was run, the one that the import queued is still waiting.
    Job.objects.filter(state=Job.State.QUEUED).delete()
    members = [_member(space, number) for number in range(people)]
    with connection.cursor() as cursor:
        cursor.execute(BASELINE)
        # What the server would have done by itself, some time after so large an import.
        cursor.execute("VACUUM ANALYZE")
    tokens = [
        issue_token(actor=Actor(member), space=space, role=Role.CONTRIBUTOR, is_agent=True)
        for member in members[:agents]
    ]
    team = {
        "cues": cues,
        "sessions": list(map(_session, members)),
        "agent_tokens": tokens,
        "editor_token": issue_token(actor=Actor(members[0]), space=space, role=Role.EDITOR),
        "pages": dict(Artifact.objects.filter(kind="note").values_list("path", "pk")),
        "most_linked": Artifact.objects.get(path=note(0).path).pk,
    }
    print(json.dumps(team))


def _member(space: Space, number: int) -> User:
    user = User.objects.create(name=f"Member {number}", email=f"{number}@example.com")
    Membership.objects.create(user=user, space=space, role=Role.EDITOR)
    return user


def _session(user: User) -> str:
    client = Client()
    client.force_login(user)
    return client.cookies["sessionid"].value


def search(questions_file: str) -> None:
    """Within the process, as the peers do."""
    space, actor = Space.objects.get(), operator()
    paths = dict(Artifact.objects.values_list("pk", "path"))
    questions = json.loads(Path(questions_file).read_text("utf-8"))

    def ours(method: Method, question: str) -> list[str]:
        found = find(actor=actor, space=space, query=question, limit=RESULTS, method=method)
        if found.keyword_only:
            raise SystemExit(found.keyword_only)
        return [paths[hit.id] for hit in found.hits]

    def ts_rank(question: str) -> list[str]:
        with connection.cursor() as cursor:
            cursor.execute(_TS_RANK, [question, RESULTS])
            return [path for (path,) in cursor]

    start = time.perf_counter()
    ours(Method.KEYWORD, "the first question of a process")
    answers = {
        "first_seconds": time.perf_counter() - start,
        "keyword": ask_each(lambda question: ours(Method.KEYWORD, question), questions),
        "full": ask_each(lambda question: ours(Method.ENTITIES, question), questions),
        "ts_rank": ask_each(ts_rank, questions),
    }
    print(json.dumps(answers))
