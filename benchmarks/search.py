"""Times search over 100,000 passages in one space, beside PostgreSQL's any-word `ts_rank`.

    python -m benchmarks.search FOLDER... [--passages N] [--home DIR]

Each FOLDER holds corpus.jsonl and questions.jsonl. Their documents are shuffled into pages of five
sections, and repeated until there are enough passages. The passages' vectors are generated, since
embedding them would take an hour; each query is embedded by the real model. Every question is asked
once of each method.
"""

import argparse
import itertools
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import django
import numpy as np
import psutil
from django.db import connection

SECTIONS = 5
QUESTIONS_PER_SET = 100
RESULTS = 10
BASELINE = """
    CREATE TABLE baseline AS
    SELECT passage.id, to_tsvector('english', concat_ws(' ', title, heading, text)) AS words
    FROM kb_passage AS passage JOIN kb_searchentry AS entry ON entry.id = entry_id;
    CREATE INDEX ON baseline USING gin (words)
"""
TS_RANK = """
    SELECT id FROM baseline,
        CAST(replace(plainto_tsquery('english', %s)::text, ' & ', ' | ') AS tsquery) AS query
    WHERE words @@ query ORDER BY ts_rank(words, query) DESC LIMIT %s
"""


def add_passages(actor, space, documents, passages: int) -> None:
    from dreaming.evaluation.loading import add_pages
    from dreaming.evaluation.retrieval_sets import SetDocument
    from kb.models import Passage

    def pages():
        for seed in itertools.count():
            order = random.Random(seed).sample(documents, len(documents))
            for start in range(0, len(order), SECTIONS):
                parts = order[start : start + SECTIONS]
                text = "\n\n".join(f"## {part.title}\n\n{part.text}" for part in parts)
                yield SetDocument("", parts[0].title, text, "", None)

    endless = pages()
    while Passage.objects.count() < passages:
        list(add_pages(actor, space, list(itertools.islice(endless, 100))))


def add_vectors(space, topics: int = 500) -> None:
    from kb.embeddings.choice import current_embedder
    from kb.embeddings.embedder import unit_rows
    from kb.embeddings.graphs import keep_graphs
    from kb.embeddings.vectors import as_literal
    from kb.models import Passage, SearchEntry

    embedder = current_embedder()
    # Real vectors cluster by topic, so these are scattered round a sample of real ones.
    sample = Passage.objects.order_by("digest").values_list("text", flat=True)[:topics]
    centres, chance = embedder.embed_passages(list(sample)), np.random.default_rng(0)
    digests = set(Passage.objects.values_list("digest", flat=True))
    statement = "COPY kb_vector (space_id, is_evidence, model, digest, embedding) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for digest in digests:
            noise = chance.normal(0, centres.shape[1] ** -0.5, centres.shape[1])
            [vector] = unit_rows([centres[digest % len(centres)] + noise])
            copy.write_row((space.pk, False, embedder.key, digest, as_literal(vector)))
    SearchEntry.objects.update(embedded_by=embedder.key)
    keep_graphs(embedder.key, space.pk)


def loaded_space(actor, documents, passages: int):
    from kb.actions.spaces import create_space
    from kb.models import Space

    if space := Space.objects.first():
        return space
    space = create_space(actor=actor, name="Large")
    add_passages(actor, space, documents, passages)
    add_vectors(space)
    with connection.cursor() as cursor:
        cursor.execute(BASELINE)
        cursor.execute("VACUUM ANALYZE")
    return space


def ts_rank(question: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(TS_RANK, [question, RESULTS])
        cursor.fetchall()


def milliseconds(ask: Callable[[str], object], question: str) -> float:
    start = time.perf_counter()
    ask(question)
    return (time.perf_counter() - start) * 1000


def compare(folders: list[Path], passages: int) -> None:
    from dreaming.evaluation.retrieval_sets import read_set
    from kb.actions.accounts import operator
    from kb.models import Artifact, Passage, Vector
    from kb.search.index import Standing
    from kb.search.loading import current_index
    from kb.search.query import Method, find
    from kb.search.ranking import Question, Ranking
    from kb.search.terms import query_terms

    sets, actor = [read_set(folder) for folder in folders], operator()
    questions = [one.text for data in sets for one in data.questions[:QUESTIONS_PER_SET]]
    space = loaded_space(actor, [one for data in sets for one in data.documents], passages)

    def searching(method: Method) -> Callable[[str], None]:
        def ask(question: str) -> None:
            found = find(actor=actor, space=space, query=question, limit=RESULTS, method=method)
            if found.keyword_only:
                raise SystemExit(found.keyword_only)

        return ask

    def ranking(question: str) -> None:
        """Stops where the baseline does: at the ids of the best ten."""
        index = current_index(space.pk, with_evidence=False)
        terms, allowed = query_terms(question, space.language), index.having(Standing.FOR_PEOPLE)
        asked = Question(text=question, terms=terms, language=space.language, allowed=allowed)
        Ranking(index, asked).best(RESULTS)

    ways = {
        "keyword": searching(Method.KEYWORD),
        "ts_rank": ts_rank,
        "full": searching(Method.ENTITIES),
        "ranking": ranking,
    }
    counts = (model.objects.count() for model in (Artifact, Passage, Vector))
    print("{:,} pages, {:,} passages, {:,} generated vectors".format(*counts))
    for name, ask in ways.items():
        before = psutil.Process().memory_info().rss
        first = milliseconds(ask, "the first question of a process")
        grown = (psutil.Process().memory_info().rss - before) / 2**20
        print(f"{name:<8} first {first:6.0f} ms, and {grown:.0f} MB")
    # Each method asks them all before the next starts, so that none finds another's work cached.
    rounds = np.array([[milliseconds(ask, one) for one in questions] for ask in ways.values()]).T
    p50, p95 = (dict(zip(ways, np.percentile(rounds, n, axis=0), strict=True)) for n in (50, 95))
    for name in ways:
        print(f"{name:<8} p50 {p50[name]:6.1f} ms  p95 {p95[name]:6.1f} ms")
    print(f"Over {len(questions)} questions, at p95:")
    print(f"  ts_rank takes {p95['ts_rank'] / p95['keyword']:.1f} times as long as keyword search")
    print(f"  and {p95['ts_rank'] / p95['ranking']:.1f} times as long as its ranking alone")
    print(f"  full search takes {p95['full'] / p95['keyword']:.1f} times as long as keyword search")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time search beside ts_rank.")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--home", help="keep the loaded site here, and use it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as scratch:
        os.environ.update(
            LOREWELL_HOME=options.home or scratch,
            LOREWELL_EMBEDDINGS="local",
            DJANGO_SETTINGS_MODULE="config.settings",
            DATABASE_URL="",
        )
        django.setup()
        from config.database.session import open_database

        with open_database(migrate=True):
            compare(options.folders, options.passages)


if __name__ == "__main__":
    main()
