"""Which files and folders are not a team's writing."""

# Agent rules, documentation, and the images that GitBook and Azure DevOps pages show.
KEPT_HIDDEN_FOLDERS = frozenset(
    {".cursor", ".claude", ".github", ".gemini", ".agents", ".gitlab", ".gitbook", ".attachments"}
)
# A file of one of these names makes its folder a virtual environment.
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta/history")
# Kept although their folder is left out, since they show what wrote the source.
SIGNS = (".obsidian/app.json", ".obsidian/appearance.json", ".obsidian/core-plugins.json")

_TOOL_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".lorewell", ".obsidian", ".idea", ".vscode", ".venv", ".tox"}
    | {"node_modules", "bower_components", "site-packages", "__pycache__", "__macosx"}
)
_LITTER = frozenset({".ds_store", "thumbs.db", "desktop.ini", ".git"})


def is_tool_folder(path: str) -> bool:
    """Left out without a word, since nobody expects it to be imported."""
    path = path.lower()
    name = path.rpartition("/")[2]
    is_cache = name.startswith(".") and name.endswith("cache")
    return name in _TOOL_FOLDERS or is_cache or f"/{path}".endswith("/.claude/worktrees")


def is_hidden_folder(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.startswith(".") and name.lower() not in KEPT_HIDDEN_FOLDERS


def is_litter(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.lower() in _LITTER or name.startswith("._")


def folders_of(path: str) -> list[str]:
    """Each folder above a path, outermost first."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]
