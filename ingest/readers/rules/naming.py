"""A title that makes sense alone in a list, and a key that survives edits around it."""

import re
from collections import Counter
from hashlib import sha256
from pathlib import PurePosixPath

from ingest.readers import prose
from ingest.readers.file_types import is_rule_file, rule_folder_owner
from ingest.readers.outline import Outline
from ingest.readers.rules.scopes import governed_folder
from ingest.readers.rules.sections import Heading, Section

_MAX_OPENING = 80
_KEY_WORDS = 6
_MAX_SLUG = 150


def section_title(path: str, outline: Outline, section: Section, *, implied: Heading | None) -> str:
    """`implied` is the file's own title, where repeating it in every rule would add nothing."""
    above = [heading for heading in section.headings[:-1] if heading != implied]
    headings = [h for h in (*above, *section.headings[-1:]) if _says_something(h)]
    names = [heading.text.rstrip(": ") for heading in headings] or [_opening(outline, section)]
    subject = _file_subject(path)
    has_own_subject = bool(headings) and headings[0].level == 1 and _mentions(names[0], subject)
    if subject and not has_own_subject:
        names.insert(0, subject)
    title = ": ".join(names)
    return title if len(title) <= prose.MAX_TITLE else prose.shorten(names[-1], prose.MAX_TITLE)


def _file_subject(path: str) -> str:
    """What a rule file is about, by its name or place; "" for the main file of a source."""
    if rule_folder_owner(path) or path.lower().endswith(".mdc"):
        file = PurePosixPath(path)
        name = file.parent.name if file.stem.lower() == "rule" else file.name.partition(".")[0]
        words = prose.flattened(re.sub(r"^\d+|[-_]", " ", name))
        return words[:1].upper() + words[1:]
    return governed_folder(path)


def section_name(outline: Outline, section: Section) -> str:
    """The headings below the file's title, or the opening words where there are none."""
    if not section.headings:
        return "-".join(_slug(_opening(outline, section)).split("-")[:_KEY_WORDS])
    headings = [heading for heading in section.headings if heading.level > 1] or section.headings
    return "/".join(_slug(heading.text) for heading in headings)[-_MAX_SLUG:]


def unique_name(name: str, body: str, taken: Counter[str]) -> str:
    """Sections of one name are told apart by their text, which moving them does not change."""
    if not name or name in taken:
        name = f"{name}-{sha256(body.encode()).hexdigest()[:8]}".lstrip("-")
    taken[name] += 1
    return name if taken[name] == 1 else f"{name}~{taken[name]}"


def _says_something(heading: Heading) -> bool:
    return bool(heading.text.rstrip(": ")) and not is_rule_file(heading.text.strip("`"))


def _mentions(title: str, subject: str) -> bool:
    return _slug(subject.rpartition("/")[2]).removesuffix("s") in _slug(title)


def _opening(outline: Outline, section: Section) -> str:
    for block in section.blocks:
        if items := prose.list_items(outline, block, backticks=True):
            return prose.shorten(prose.join_items(items), _MAX_OPENING) or items[0]
    return prose.shorten(prose.flattened(section.body[:1000]), _MAX_OPENING)


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[\w+]+", text.casefold().replace("#", "sharp")))
