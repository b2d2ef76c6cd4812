"""Runs `lorewell evaluate retrieval` on each set, beside bm25s.

    python -m benchmarks.retrieval FOLDER...

Each FOLDER holds corpus.jsonl and questions.jsonl. No language model is used.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import CHECKOUT, run
from benchmarks.peers.environments import BM25S


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure recall beside bm25s.")
    parser.add_argument("folders", type=Path, nargs="+")
    folders = parser.parse_args().folders
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as scratch:
        BM25S.install()
        env = {name: value for name, value in os.environ.items() if "LOREWELL_LLM" not in name}
        env |= {"LOREWELL_HOME": f"{scratch}/home", "DATABASE_URL": ""}
        for folder in folders:
            command = [sys.executable, CHECKOUT / "manage.py", "evaluate", "retrieval", folder]
            ours = json.loads(run(*command, "--json", env=env))
            theirs = BM25S.measure("bm25s_recall.py", folder.resolve(), home=Path(scratch))
            methods = {"bm25s": theirs.output, **ours["methods"]}
            print("{set}: {questions} questions, {entity_pages} entity pages".format(**ours))
            for name, figures in methods.items():
                print("  {:<9} R@5 {recall_at_5:5}  R@10 {recall_at_10:5}".format(name, **figures))
            print(ours["keyword_only"], flush=True)


if __name__ == "__main__":
    main()
