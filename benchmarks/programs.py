"""Programs that are no Python packages."""

import platform
import shutil
import subprocess
from pathlib import Path

from config.home import cache_folder
from kb.children import module_command, module_environment


def from_conda_forge(name: str, package: str) -> Path:
    """Downloaded once, into Lorewell's cache."""
    prefix = cache_folder() / f"program-{name}-{platform.machine()}"
    if not (prefix / "installed").exists():
        print(f"Downloading {package} into {prefix}, once...", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        command = module_command("config.database.download", str(prefix), package)
        result = subprocess.run(command, env=module_environment(), capture_output=True, text=True)
        if result.returncode:
            raise SystemExit(f"Could not download {name} ({result.stdout.strip()}).")
        (prefix / "installed").touch()
    return prefix / "bin" / name
