"""What the peers' scripts share. Standard library only, since each has its own environment.

    python PEER_search.py NOTES_FOLDER QUESTIONS_FILE

They print how long loading took, and each question's time and whether it found its note.
"""

import json
import sys
import time
from pathlib import Path

RESULTS = 10


def compare(load, search):
    """`load` takes the folder; `search` takes a question, and gives paths within that folder."""
    start = time.perf_counter()
    load(Path(sys.argv[1]))
    seconds = time.perf_counter() - start
    questions = json.loads(Path(sys.argv[2]).read_text("utf-8"))
    print(json.dumps({"seconds": seconds, **ask_each(search, questions)}))


def ask_each(search, questions):
    search("the first question, which is not timed")
    times, found = [], 0
    for question, path in questions:
        start = time.perf_counter()
        results = search(question)
        times.append((time.perf_counter() - start) * 1000)
        found += path in results
    return {"times": times, "found": found / len(questions)}


def notes_in(folder):
    files = sorted(folder.rglob("*.md"))
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in files}
