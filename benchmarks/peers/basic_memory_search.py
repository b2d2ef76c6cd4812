"""basic-memory on SQLite, with its text index alone, through its MCP tool. See searching.py."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from loguru import logger
from searching import RESULTS, compare

# It writes frontmatter into the notes, so it gets a copy.
PROJECT = Path("notes").resolve()
os.environ.update(BASIC_MEMORY_HOME=str(PROJECT), LOGFIRE_IGNORE_NO_CONFIG="1")
logger.remove()
loop = asyncio.new_event_loop()


def load(folder):
    shutil.copytree(folder, PROJECT)
    command = [Path(sys.executable).with_name("basic-memory"), "reindex", "--search"]
    subprocess.run(command, check=True, capture_output=True)


def search(question):
    # Only now, since importing it reads the settings above.
    from basic_memory.mcp.tools.search import search_notes

    options = {"search_type": "text", "page_size": RESULTS, "output_format": "json"}
    found = loop.run_until_complete(search_notes(question, "main", **options))
    return [one["file_path"] for one in found["results"]]


compare(load, search)
sys.stdout.flush()
# Its database's threads would keep the process alive.
os._exit(0)
