"""Names that Windows, macOS, Linux and Obsidian all accept, and that none of them confuses."""

import posixpath
import re
import unicodedata
from collections import Counter

LONGEST_NAME_BYTES = 140

_FORBIDDEN = re.compile(r'[<>:"/\\|?*#^\[\]`]|%(?=%|[\da-fA-F]{2})')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))", re.I)
# Coding agents obey the first few, and an import would pass over the others.
_RESERVED = re.compile(
    r"(?:agents?|claude|gemini|copilot-instructions)(?:\.local|\.override)?(?=\.md$)"
    r"|(?:node_modules|bower_components|site-packages|__pycache__|__macosx|conda-meta)$"
    r"|(?:thumbs(?=\.db$)|desktop(?=\.ini$)|pyvenv(?=\.cfg$))",
    re.IGNORECASE,
)


def safe_name(stem: str, suffix: str = "") -> str:
    suffix = suffix if re.fullmatch(r"\.[A-Za-z\d]{1,12}", suffix) else ""
    visible = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", stem))
    words = " ".join(_FORBIDDEN.sub(" ", visible.replace("`", "")).split())
    short = words.encode()[: LONGEST_NAME_BYTES - len(suffix)].decode(errors="ignore")
    name = (short.strip(". ") or "Untitled") + suffix
    match = _DEVICE.match(name) or _RESERVED.match(name)
    return f"{match[0]}_{name[match.end() :]}" if match else name


def safe_file_name(name: str) -> str:
    stem, suffix = posixpath.splitext(name)
    is_suffix = re.fullmatch(r"\.[A-Za-z\d]{1,12}", suffix)
    return safe_name(stem, suffix) if is_suffix else safe_name(name)


def folded(path: str) -> str:
    return unicodedata.normalize("NFKC", path).upper().casefold()


class Paths:
    """Hands out each path once."""

    def __init__(self) -> None:
        self._files: set[str] = set()
        # From the folded form to the spelling in use.
        self._folders: dict[str, str] = {}
        self._repeats: Counter[str] = Counter()

    def file(self, folder: str, name: str) -> str:
        path = self._unused(folder, *posixpath.splitext(name))
        self._files.add(folded(path))
        return path

    def folder(self, parent: str, name: str) -> str:
        path = self._unused(parent, name, "")
        self._folders[folded(path)] = path
        return path

    def exactly(self, path: str) -> str | None:
        """That file, if its name is safe and nothing is in its way."""
        names = path.split("/")
        folders = ["/".join(names[:depth]) for depth in range(1, len(names))]
        is_safe = all(name == safe_file_name(name) for name in names)
        clashes = any(
            folded(f) in self._files or self._folders.get(folded(f), f) != f for f in folders
        )
        if not is_safe or clashes or self._is_taken(path):
            return None
        self._folders.update({folded(folder): folder for folder in folders})
        self._files.add(folded(path))
        return path

    def _is_taken(self, path: str) -> bool:
        return folded(path) in self._files or folded(path) in self._folders

    def _unused(self, folder: str, stem: str, suffix: str) -> str:
        path = first = posixpath.join(folder, stem + suffix)
        while self._is_taken(path):
            self._repeats[folded(first)] += 1
            path = posixpath.join(folder, f"{stem} ({self._repeats[folded(first)] + 1}){suffix}")
        return path
