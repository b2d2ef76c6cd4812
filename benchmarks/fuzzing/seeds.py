"""First inputs and a dictionary of words, taken from our own tests and source.

As a pytest plugin, it records the files that the readers' tests make.
"""

import ast
import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.fuzzing.catalogue import Target

LONGEST_INPUT = 6_000
_NEXT_FILE = "\n\x1c"


def write_seeds(target: Target, folder: Path) -> None:
    words = {word for word in _strings(target.source) if 1 < len(word) < 30}
    entries = ("".join(f"\\x{byte:02x}" for byte in _encoded(word)) for word in sorted(words))
    (folder / "words").write_text("".join(f'"{entry}"\n' for entry in entries))
    corpus = folder / "corpus"
    if corpus.exists():
        return
    corpus.mkdir()
    if target.is_recorded:
        command = [sys.executable, "-m", "pytest", "-q", "-p", __name__, *target.tests.split()]
        environment = os.environ | {"FUZZ_CORPUS": str(corpus)}
        tests = subprocess.run(command, env=environment, capture_output=True, text=True)
        if tests.returncode:
            shutil.rmtree(corpus)
            raise SystemExit(f"{tests.stdout}\nThe tests that give the first inputs failed.")
    else:
        for text in _strings(target.tests):
            _keep(corpus, _encoded(text))


def unpacked(text: str) -> dict[str, str]:
    """Each file is its path, a line end and its content. Paths are as an origin would give them."""
    files = dict(part.partition("\n")[::2] for part in text.split(_NEXT_FILE))
    is_odd = re.compile(r"(^|/)\.{0,2}(/|$)|[\x00-\x1f\\]|.{1000}").search
    return {path: content for path, content in files.items() if not is_odd(path)}


def pytest_collection_modifyitems(items):
    from ingest.readers.transcripts import reading
    from tests.ingest.readers.files import MemoryFiles

    corpus, make, unpack = Path(os.environ["FUZZ_CORPUS"]), MemoryFiles.__init__, reading.unpack

    def record_files(self, contents, *more, **options):
        make(self, contents, *more, **options)
        parts = (_encoded(path) + b"\n" + _encoded(content) for path, content in contents.items())
        _keep(corpus, _NEXT_FILE.encode().join(parts))

    def record_transcript(content):
        _keep(corpus, content)
        return unpack(content)

    if corpus.parent.name == "transcripts":
        reading.unpack = record_transcript
    else:
        MemoryFiles.__init__ = record_files
    items[:] = [item for item in items if not {"corpora", "db"} & set(item.fixturenames)]


def _strings(places: str) -> set[str]:
    paths = map(Path, places.split())
    files = (file for path in paths for file in ([path] if path.is_file() else path.rglob("*.py")))
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    return {one.value for one in nodes if isinstance(one, ast.Constant) and type(one.value) is str}


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _keep(corpus: Path, content: bytes) -> None:
    if 2 < len(content) <= LONGEST_INPUT:
        (corpus / hashlib.sha1(content).hexdigest()).write_bytes(content)
