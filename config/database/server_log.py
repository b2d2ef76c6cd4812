import os
import re
from contextlib import suppress
from typing import IO

from config.database.layout import Layout
from config.errors import StartupError


def fresh_log(layout: Layout) -> IO[bytes]:
    """Keeps the log before this one, which explains a crash."""
    with suppress(FileNotFoundError):
        layout.log.replace(layout.log.with_suffix(".previous.log"))
    return os.fdopen(os.open(layout.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab")


def failure(layout: Layout, what: str) -> StartupError:
    text = layout.log.read_text(errors="replace") if layout.log.exists() else ""
    causes = re.findall(r"(?:FATAL|PANIC|error|postgres|initdb): +(?:error: )?(.+)", text)
    causes = [cause for cause in causes if not cause.startswith("the database system is")]
    reason = f" ({causes[0].strip()})" if causes else ""
    return StartupError(f"PostgreSQL {what}{reason}. See {layout.log}.")
