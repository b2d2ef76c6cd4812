"""Measures when recall's pack is empty, beside always taking search's results.

    python -m benchmarks.recall FOLDER FOLDER…

Each FOLDER is a retrieval set, of which a sample becomes a space. A space is asked its own
questions, which should find their pages, and the other sets' questions, which should find nothing.
"""

import argparse
import json
import os
import random
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import django

Row = dict[str, Any]


@dataclass
class Sample:
    name: str
    space: Any
    questions: list[Row]
    # The set's id for each page.
    documents: dict[str, str]


def read_rows(path: Path) -> list[Row]:
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    return [json.loads(line) for line in lines if line.strip()]


def load(actor: Any, folder: Path, *, pages: int, seed: int) -> Sample:
    """Up to 40 questions whose pages fill at most half of the space. Others fill the rest."""
    from kb.actions.artifacts import create_artifact
    from kb.actions.spaces import create_space
    from kb.content import Content

    chance = random.Random(seed)
    corpus, candidates = read_rows(folder / "corpus.jsonl"), read_rows(folder / "questions.jsonl")
    chance.shuffle(corpus)
    chance.shuffle(candidates)
    group = candidates[0].get("group")
    questions: list[Row] = []
    gold: set[str] = set()
    for row in candidates:
        fits = len(gold.union(row["gold"])) <= pages // 2 and len(questions) < 40
        if row["gold"] and row.get("group") == group and fits:
            questions.append(row)
            gold.update(row["gold"])
    space = create_space(actor=actor, name=f"{folder.name} {pages} {seed}")
    in_group = (row for row in corpus if row.get("group") == group)
    documents = {}
    for row in sorted(in_group, key=lambda row: row["id"] not in gold)[:pages]:
        content = Content(title=row["title"] or "Untitled", body=row["text"])
        page = create_artifact(actor=actor.importing(), space=space, content=content)
        documents[page.pk] = row["id"]
    return Sample(folder.name, space, questions, documents)


def measure(actor: Any, sample: Sample, foreign: list[Row]) -> str:
    from kb.recall.finding import MOST_PAGES
    from kb.recall.recalling import recall
    from kb.search.query import search

    def searched(row: Row) -> list[str]:
        asked = {"query": row["question"], "limit": MOST_PAGES, "literal": True}
        return [hit.id for hit in search(actor=actor, space=sample.space, **asked)]

    def recalled(row: Row) -> list[str]:
        pack = recall(actor=actor, space=sample.space, question=row["question"])
        return [item.id for item in pack.items]

    columns = []
    for find in (recalled, searched):
        own = [({sample.documents[pk] for pk in find(row)}, row) for row in sample.questions]
        gold = statistics.mean(
            len(ids & set(row["gold"])) / len(set(row["gold"])) for ids, row in own
        )
        size = statistics.mean(len(ids) for ids, _ in own)
        empty = statistics.mean(not find(row) for row in foreign)
        columns.append(
            f"{find.__name__}: gold {gold:4.0%} of {size:4.1f} pages, empty {empty:4.0%}"
        )
    counts = f"{len(sample.documents):3} pages {len(sample.questions):2}+{len(foreign)} questions"
    return f"{sample.name:<9} {counts}  {'  '.join(columns)}"


def compare(folders: list[Path], *, pages: int, seed: int) -> None:
    from kb.actions.accounts import operator
    from kb.embeddings.filling import embed_now

    actor = operator()
    samples = [load(actor, folder, pages=pages, seed=seed) for folder in folders]
    for sample in samples:
        others = [row for other in samples if other is not sample for row in other.questions]
        print("keyword", measure(actor, sample, others), flush=True)
        if failure := embed_now(sample.space.pk):
            raise SystemExit(failure)
        print("vectors", measure(actor, sample, others), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure when recall's pack is empty.")
    parser.add_argument("folders", type=Path, nargs="+", help="two or more unrelated sets")
    parser.add_argument("--pages", type=int, default=100, help="in each space")
    parser.add_argument("--seed", type=int, default=2, help="chooses the samples")
    arguments = parser.parse_args()
    if len(arguments.folders) < 2:
        parser.error("give at least two sets")
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as home:
        os.environ.update(LOREWELL_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        from config.database.session import open_database

        with open_database(migrate=True):
            compare(arguments.folders, pages=arguments.pages, seed=arguments.seed)


if __name__ == "__main__":
    main()
