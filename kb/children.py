"""Running one of Lorewell's modules as a child process."""

import os
import sys


def module_command(module: str, *arguments: str) -> list[str]:
    # Without -P, a folder named "config" in the working directory would be imported as ours.
    return [sys.executable, "-P", "-m", module, *arguments]


def module_environment(**extra: str) -> dict[str, str]:
    """Lets a child import what this process can, even in a checkout that is not installed."""
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path)), **extra}
