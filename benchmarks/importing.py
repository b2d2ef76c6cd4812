"""Times imports: a folder of notes beside django-wiki, and a MediaWiki dump beside ten of itself.

    python -m benchmarks.importing --notes FOLDER --dump FILE

Each figure is one whole command, from starting Python to its exit, with the tables already made.
Lorewell's includes starting and stopping its PostgreSQL. Memory is the command's peak resident
size, without PostgreSQL's.
"""

import argparse
import gzip
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.commands import LOREWELL, Measured, measure, run, site_environment
from benchmarks.peers.environments import DJANGO_WIKI, load_django_wiki

COPIES = 10


def import_into_new_site(source: Path, scratch: Path) -> Measured:
    home = scratch / "site"
    shutil.rmtree(home, ignore_errors=True)
    subprocess.run(["cp", "-a", scratch / "empty", home], check=True)
    command = [*LOREWELL, "ingest", source, "--space", "wiki", "--json"]
    return measure(*command, env=site_environment(home), stderr=subprocess.DEVNULL)


def compare_with_peer(notes: Path, scratch: Path) -> None:
    DJANGO_WIKI.install()
    theirs = load_django_wiki(notes, scratch / "django-wiki")
    ours = import_into_new_site(notes, scratch)
    last_note = max(notes.rglob("*.md")).stem.replace("-", " ")
    search = [*LOREWELL, "search", last_note, "--space", "wiki", "--json"]
    if not measure(*search, env=site_environment(scratch / "site")).output["results"]:
        raise SystemExit("The notes are not searchable.")
    print(f"django-wiki  {len(theirs.output['paths']):>6,} pages  {theirs.seconds:6.1f} s")
    print(f"Lorewell     {ours.output['pages']:>6,} pages  {ours.seconds:6.1f} s, searchable")
    print(f"django-wiki takes {theirs.seconds / ours.seconds:.2f} times as long")


def write_copies(dump: Path, copies: int, file: Path) -> Path:
    """Each copy of a page has a title, ids and text of its own, so that no cache can help."""
    content = dump.read_bytes()
    text = (gzip.decompress(content) if dump.suffix == ".gz" else content).decode()
    start, end = text.index("<page>"), text.rindex("</page>") + len("</page>")
    with gzip.open(file, "wt", encoding="utf-8", compresslevel=1) as out:
        out.write(text[:end])
        for number in range(1, copies):
            pages = text[start:end].replace("</title>", f" {number}</title>")
            pages = pages.replace("</text>", f"\n\nCopy {number}.</text>")
            out.write(re.sub(r"<(id|parentid)>(?=\d)", rf"<\1>{number}0000", pages))
        out.write(text[end:])
    return file


def compare_with_larger(dump: Path, scratch: Path) -> None:
    runs = []
    for copies in (1, COPIES):
        file = write_copies(dump, copies, scratch / "dump.xml.gz")
        runs.append(one := import_into_new_site(file, scratch))
        print(
            f"dump x {copies:<5} {one.output['pages']:>6,} pages  {one.seconds:6.1f} s"
            f"  {one.megabytes:5.0f} MB"
        )
    small, large = runs
    print(
        f"The larger takes {large.seconds / small.seconds:.1f} times as long, and "
        f"{large.megabytes / small.megabytes:.2f} times the memory"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time imports.")
    parser.add_argument("--notes", type=Path, help="a folder of Markdown notes")
    parser.add_argument("--dump", type=Path, help="a MediaWiki dump in UTF-8, plain or .gz")
    options = parser.parse_args()
    if not (options.notes or options.dump):
        parser.error("give --notes, --dump or both")
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as folder:
        scratch = Path(folder)
        run(*LOREWELL, "shell", "--command", "pass", env=site_environment(scratch / "empty"))
        if options.notes:
            compare_with_peer(options.notes.resolve(), scratch)
        if options.dump:
            compare_with_larger(options.dump.resolve(), scratch)


if __name__ == "__main__":
    main()
