"""Times a backup, a restore into a new home and the doctor, and checks that nothing differs.

    python -m benchmarks.backup FOLDER...

Each folder is imported into a space of a temporary site and dreamt, with no embeddings. The times
are of whole commands, so they include starting PostgreSQL and, for the restore, setting it up.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.commands import CHECKOUT

# A backup and a restore leave their own traces in the first two. The rest are not backed up.
CHECKSUMS = """
from django.db import connection
apart = ("kb_auditevent", "kb_job", "django_migrations", "django_q_ormq", "kb_cacheentry")
with connection.cursor() as cursor:
    for table in sorted(set(connection.introspection.table_names()) - set(apart)):
        rows = f"SELECT md5(whole::text) AS one FROM {table} AS whole ORDER BY 1"
        cursor.execute(f"SELECT md5(string_agg(one, '')) FROM ({rows}) AS hashes")
        print(table, *cursor.fetchone())
"""


def lorewell(home: Path, *arguments: object) -> str:
    inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    env = inherited | {"LOREWELL_HOME": str(home), "LOREWELL_EMBEDDINGS": "off"}
    command = [sys.executable, CHECKOUT / "manage.py", *map(str, arguments)]
    return subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout


def timed(home: Path, name: str, *arguments: object) -> dict:
    start = time.perf_counter()
    result = json.loads(lorewell(home, name, *arguments, "--json"))
    print(f"{name:<8} {time.perf_counter() - start:6.1f} s")
    return result


def contents(home: Path) -> set[str]:
    files = [home / "secret-key", *(path for path in home.glob("files/**/*") if path.is_file())]
    hashes = (f"{path.name} {hashlib.sha256(path.read_bytes()).hexdigest()}" for path in files)
    return {*lorewell(home, "shell", "-v0", "-c", CHECKSUMS).splitlines(), *hashes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    folders = parser.parse_args().folders
    with tempfile.TemporaryDirectory() as scratch:
        home, archive = Path(scratch) / "home", Path(scratch) / "site.zip"
        for folder in folders:
            lorewell(home, "ingest", folder, "--space", folder.resolve().name)
            lorewell(home, "dream", "--space", folder.resolve().name)
        before = contents(home)
        made = timed(home, "backup", archive)
        shutil.rmtree(home)
        timed(home, "restore", archive)
        differing = sorted({line.split()[0] for line in before ^ contents(home)})
        timed(home, "doctor")
    print(f"{made['rows']:,} rows, {made['files']:,} files, {made['bytes'] / 1e6:.1f} MB")
    print(f"{len(before)} tables and files compared, {len(differing)} differ", *differing)
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
