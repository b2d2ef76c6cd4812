"""Telling a vault from a GitHub wiki, and from plain Markdown with a few wiki links."""

import re

from ingest.documents import Files
from ingest.readers.obsidian.names import Names
from ingest.readers.texts import text_or_nothing
from kb.markup.code_regions import without_code
from kb.markup.wikilinks import WIKILINK, parse_wikilink

_SAMPLE = 40
_OWN_FILE = re.compile(r"(?:^|/)\.obsidian/|\.canvas$")
_GOLLUM_FILE = re.compile(
    r"(?:^|/)_(?:sidebar|footer|header)\.\w+$|\.(?:mediawiki|textile|creole)$"
)
_TITLE = re.compile(r"^# |^title *:", re.MULTILINE)


def is_vault(files: Files) -> bool:
    if any(map(_OWN_FILE.search, files.paths)):
        return True
    if files.name.endswith(".wiki") or any(_GOLLUM_FILE.search(p.lower()) for p in files.paths):
        return False
    notes = [path for path in files.paths if path.lower().endswith(".md")]
    texts = {path: text_or_nothing(files, path) for path in notes[:: len(notes) // _SAMPLE + 1]}
    prose = {path: without_code(text) for path, text in texts.items() if "[[" in text}
    if not prose:
        return False
    names = Names(files.paths)
    links = [(path, match) for path, text in prose.items() for match in WIKILINK.finditer(text)]
    found = [m for path, m in links if names.find(parse_wikilink(m[1])[0].written, path)]
    # Gollum puts the label first, and writes a name's spaces as hyphens.
    as_gollum = [m for p, m in links if names.find(m[1].split("|")[-1].replace(" ", "-"), p)]
    if not found or len(found) < len(as_gollum):
        return False
    # In a vault the file's name is the title, so few notes state one.
    untitled = sum(not _TITLE.search(text[:1000]) for text in texts.values())
    is_flat_wiki = "Home.md" in notes and not any("/" in path or " " in path for path in notes)
    embeds = any(match.string[match.start() - 1 : match.start()] == "!" for _, match in links)
    return embeds or (2 * untitled > len(texts) and not is_flat_wiki)
