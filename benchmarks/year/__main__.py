"""Simulates a team's year through the real passes, with upkeep on and off.

    python -m benchmarks.year [--seeds 1 2 3] [--runs 10] [--embeddings off] [--quick] [--home DIR]

Each year runs in a space of a temporary site, with no language model. It exits with 1 if a target
is missed. docs/year.md has the method.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import CHECKOUT


def main() -> int:
    parser = argparse.ArgumentParser(description="Simulate a year of a team's memory.")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--weeks", type=int, default=52)
    parser.add_argument("--runs", type=int, default=10, help="agents' runs in a week")
    parser.add_argument("--embeddings", choices=["local", "off"], default="local")
    parser.add_argument("--quick", action="store_true", help="leave out the year of more runs")
    parser.add_argument("--home", type=Path, help="a new folder to keep the site in, to browse it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as scratch:
        off = dict.fromkeys(["DATABASE_URL", "LOREWELL_LLM_BASE_URL", "LOREWELL_LLM_MODEL"], "")
        env = {**os.environ, **off, "LOREWELL_EMBEDDINGS": options.embeddings}
        env["LOREWELL_HOME"] = str((options.home or Path(scratch, "home")).resolve())
        env["LOREWELL_FSYNC"] = "off"
        arguments = (options.seeds, options.weeks, options.runs, options.quick)
        code = f"from benchmarks.year.report import report; report{arguments!r}"
        command = [sys.executable, CHECKOUT / "manage.py", "shell", "--verbosity=0", "--traceback"]
        return subprocess.run([*command, "--command", code], env=env, cwd=CHECKOUT).returncode


if __name__ == "__main__":
    sys.exit(main())
