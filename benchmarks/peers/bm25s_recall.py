"""Prints bm25s's recall on a retrieval set, with its own defaults and English stemming."""

import json
import sys
from pathlib import Path
from statistics import mean

import bm25s
import Stemmer


def rows(name):
    lines = (Path(sys.argv[1]) / name).read_text(encoding="utf-8-sig").split("\n")
    return [json.loads(line) for line in lines if line.strip()]


def tokens(texts):
    stemmer = Stemmer.Stemmer("english")
    return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)


corpus, questions, found = rows("corpus.jsonl"), rows("questions.jsonl"), []
for group in {question.get("group") for question in questions}:
    documents = [row for row in corpus if row.get("group") == group]
    asked = [row for row in questions if row.get("group") == group and row["gold"]]
    model = bm25s.BM25()
    model.index(
        tokens([f"{row['title']}\n{row['text']}" for row in documents]), show_progress=False
    )
    queries, depth = tokens([row["question"] for row in asked]), min(10, len(documents))
    results, _ = model.retrieve(queries, k=depth, show_progress=False)
    for question, places in zip(asked, results, strict=True):
        found.append((set(question["gold"]), [documents[place]["id"] for place in places]))

recalls = {
    f"recall_at_{depth}": mean(len(gold & set(ids[:depth])) / len(gold) for gold, ids in found)
    for depth in (5, 10)
}
print(json.dumps({name: round(100 * recall, 1) for name, recall in recalls.items()}))
