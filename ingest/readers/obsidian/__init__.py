"""Obsidian vaults."""

from functools import partial

from ingest.documents import Format
from ingest.readers.obsidian.detection import is_vault
from ingest.readers.obsidian.vaults import read_vault
from ingest.readers.repositories.reading import read_repository

FORMATS = [
    Format(
        name="obsidian",
        label="Obsidian vault",
        detect=is_vault,
        read=partial(read_repository, read_rest=read_vault),
    )
]
