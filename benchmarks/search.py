"""Measures search on a retrieval set, beside PostgreSQL's own any-word ranking.

    python -m benchmarks.search FOLDER

FOLDER holds corpus.jsonl (id, title, text) and questions.jsonl (question, gold). Rows may have a
group, which becomes a space of its own. Everything is loaded into a temporary home.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django
from django.db import connection

Row = dict[str, Any]
Searcher = Callable[[Row], list[str]]

DEPTH = 5
TS_RANK = """
    SELECT id FROM baseline,
        CAST(replace(plainto_tsquery('english', %s)::text, ' & ', ' | ') AS tsquery) AS query
    WHERE space = %s AND words @@ query ORDER BY ts_rank(words, query) DESC, id LIMIT %s
"""


def read_rows(path: Path) -> list[Row]:
    if not path.is_file():
        raise SystemExit(f"There is no {path}.")
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    return [json.loads(line) for line in lines if line.strip()]


def group_of(row: Row) -> str:
    return str(row.get("group") or "all")


def load_lorewell(corpus: list[Row]) -> Searcher:
    from kb.actions.accounts import operator
    from kb.actions.artifacts import create_artifact
    from kb.actions.spaces import create_space
    from kb.content import Content
    from kb.search.query import search

    actor = operator()
    groups = sorted({group_of(row) for row in corpus})
    spaces = {group: create_space(actor=actor, name=group) for group in groups}
    document_ids = {}
    for position, row in enumerate(corpus):
        artifact = create_artifact(
            actor=actor.importing(),
            space=spaces[group_of(row)],
            content=Content(title=row["title"] or "Untitled", body=row["text"]),
            position=position,
        )
        document_ids[artifact.pk] = row["id"]

    def find(question: Row) -> list[str]:
        space = spaces[group_of(question)]
        hits = search(actor=actor, space=space, query=question["question"], limit=DEPTH)
        return [document_ids[hit.artifact.pk] for hit in hits]

    return find


def load_ts_rank(corpus: list[Row]) -> Searcher:
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE baseline (id text, space text, words tsvector)")
        cursor.executemany(
            "INSERT INTO baseline VALUES (%s, %s, to_tsvector('english', %s))",
            [(row["id"], group_of(row), f"{row['title']}\n{row['text']}") for row in corpus],
        )
        cursor.execute("CREATE INDEX ON baseline USING gin (words)")
        cursor.execute("ANALYZE baseline")

    def find(question: Row) -> list[str]:
        with connection.cursor() as cursor:
            cursor.execute(TS_RANK, [question["question"], group_of(question), DEPTH])
            return [row[0] for row in cursor.fetchall()]

    return find


def measure(find: Searcher, questions: list[Row]) -> str:
    recalls, milliseconds = [], []
    for question in questions:
        start = time.perf_counter()
        found = find(question)
        milliseconds.append((time.perf_counter() - start) * 1000)
        gold = set(question["gold"])
        recalls.append(len(gold.intersection(found)) / len(gold))
    milliseconds.sort()
    p50, p95 = (milliseconds[int(share * len(milliseconds))] for share in (0.5, 0.95))
    return (
        f"Recall@{DEPTH} {100 * statistics.mean(recalls):.1f}  p50 {p50:.1f} ms  p95 {p95:.1f} ms"
    )


def compare(corpus: list[Row], questions: list[Row]) -> None:
    print(f"{len(corpus):,} documents, {len(questions):,} questions")
    for name, load in [("lorewell", load_lorewell), ("ts_rank", load_ts_rank)]:
        start = time.perf_counter()
        find = load(corpus)
        seconds = time.perf_counter() - start
        print(f"{name:<9} {measure(find, questions)}  load {seconds:.1f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure search on a retrieval set.")
    parser.add_argument("folder", type=Path, help="holds corpus.jsonl and questions.jsonl")
    folder = parser.parse_args().folder
    corpus = read_rows(folder / "corpus.jsonl")
    questions = [row for row in read_rows(folder / "questions.jsonl") if row["gold"]]
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as home:
        os.environ.update(LOREWELL_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        from config.database.session import open_database

        with open_database(migrate=True):
            compare(corpus, questions)


if __name__ == "__main__":
    main()
