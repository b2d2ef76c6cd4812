"""DokuWiki's rules for what a written name means. An id is like `team:ops:on_call`."""

import re
import unicodedata
from collections.abc import Container, Iterator
from urllib.parse import unquote

_SPELLED_OUT = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "þ": "th"}
)
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def id_of_file(relative_path: str) -> str:
    return clean(unquote(relative_path).replace("/", ":"))


def clean(written: str) -> str:
    lower = unicodedata.normalize("NFC", written.lower())
    steps = (re.sub(r"[^\w.-]+", "_", step) for step in re.split("[:;]", lower))
    return ":".join(filter(None, (re.sub("_+", "_", step).strip("._-") for step in steps)))


def namespace_of(page_id: str) -> str:
    return page_id.rpartition(":")[0]


def resolve(written: str, *, on: str, among: Container[str], start: str) -> str:
    """The id that exists, or else the one that DokuWiki would offer to create."""
    candidates = list(_candidates(written.strip(), on, start))
    return next((found for found in candidates if found in among), candidates[0])


def section_id(heading: str) -> str:
    return re.sub(r"[:.]", "", _without_accents(clean(heading))).lstrip("0123456789_-")


def _candidates(written: str, on: str, start: str) -> Iterator[str]:
    # Whether a slash is a colon, and whether accents are removed, are settings.
    for spelling in dict.fromkeys([written, written.replace("/", ":")]):
        absolute = _absolute(spelling, on)
        for found in (absolute, _without_accents(absolute)):
            if spelling.endswith((":", ";")) or not spelling.strip("."):
                last = found.rpartition(":")[2]
                yield from (clean(f"{found}:{name}") for name in (start, last, ""))
            else:
                yield found


def _absolute(written: str, on: str) -> str:
    if written.startswith("~"):
        return clean(f"{on}:{written[1:]}")
    is_relative = written.startswith(".") or ":" not in written
    steps = on.split(":")[:-1] if is_relative else []
    for step in re.sub(r"^((?:\.+:)*\.+)(?=[^:.])", r"\1:", written).split(":"):
        if step == "..":
            del steps[-1:]
        elif step != ".":
            steps.append(step)
    return clean(":".join(steps))


def _without_accents(page_id: str) -> str:
    decomposed = unicodedata.normalize("NFD", page_id.translate(_SPELLED_OUT))
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", decomposed))
