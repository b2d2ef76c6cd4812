"""Writing an export into a folder that may hold an earlier one, and other people's files."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from kb.compiling.checkout import Checkout
from kb.errors import InvalidInput
from kb.exporting import manifest
from kb.exporting.files import Export
from kb.exporting.manifest import digest, read_manifest

_MOST_NAMED = 5


@dataclass(frozen=True)
class Outcome:
    written: int
    removed: int
    # Of an earlier export and no longer part of this one, but changed by hand.
    kept: list[str]


def write_export(export: Export, folder: Checkout) -> Outcome:
    """A file is ours while it has the checksum that the last export gave it.

    Nothing is written until every file is known to be free, ours, or already right.
    """
    earlier = _earlier_files(export, folder)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            changed = _set_aside(export, folder, earlier, Path(scratch))
            # Removing comes first: a renamed file may differ from its successor only in case.
            removed, kept = _remove_leftovers(export, folder, earlier)
            for path, copy in changed.items():
                folder.write(path, copy.read_bytes())
    except OSError as error:
        raise InvalidInput(f"Could not export: {error.strerror or error}.") from None
    return Outcome(len(changed), removed, kept)


def _earlier_files(export: Export, folder: Checkout) -> dict[str, str]:
    if (content := folder.read(manifest.NAME)) is None:
        return {}
    earlier = read_manifest(content)
    if (slug := earlier.space.get("slug")) != export.space.slug:
        raise InvalidInput(f"{folder.root} holds an export of {slug!r}. Choose another folder.")
    return earlier.files | {manifest.NAME: digest(content)}


def _set_aside(
    export: Export, folder: Checkout, earlier: dict[str, str], scratch: Path
) -> dict[str, Path]:
    changed: dict[str, Path] = {}
    foreign = []
    for path, content in export.files():
        present = folder.read(path)
        if present is not None and present != content and digest(present) != earlier.get(path):
            foreign.append(path)
        elif present != content:
            changed[path] = scratch / str(len(changed))
            changed[path].write_bytes(content)
    if foreign:
        more = f" and {len(foreign) - _MOST_NAMED:,} more" if len(foreign) > _MOST_NAMED else ""
        raise InvalidInput(
            f"Nothing was written. In {folder.root}, the export would replace what it did not "
            f"write, or what has been edited since: {', '.join(foreign[:_MOST_NAMED])}{more}. "
            "Move those away, or choose another folder."
        )
    return changed


def _remove_leftovers(
    export: Export, folder: Checkout, earlier: dict[str, str]
) -> tuple[int, list[str]]:
    removed, kept = 0, []
    for path in sorted(earlier.keys() - export.manifest.files.keys() - {manifest.NAME}):
        present = folder.read(path)
        if present is not None and digest(present) == earlier[path]:
            folder.remove(path)
            removed += 1
        elif present is not None:
            kept.append(path)
    return removed, kept
