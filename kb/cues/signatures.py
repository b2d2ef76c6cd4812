"""An error's signature: its wording, without what differs each time that it happens."""

import re
from functools import lru_cache

from kb.texts import without_colours

_QUOTES = str.maketrans("", "", "\"'`‘’“”")
# Other numbers stay: a port, a status or an exit code is often the whole point.
_CHANGING = re.compile(
    r"\b\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d(?::\d\d)?[\d.,]*+z?)?|\b\d\d:\d\d:\d\d[\d.,]*+"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]{9,}+"
    r"|\b(?=[a-f]{0,63}\d)(?=\d{0,63}[a-f])[0-9a-f]{7,64}\b"
    r"|(?:(?<=\bline )|(?<=\bcolumn )|(?<=\bpid )|(?<=\bprocess )|(?<=\btransaction ))\d++"
    r"|(?<![\w.])\d++(?:\.\d++)? ?(?:ms|s|seconds|[kmg]i?b|bytes)\b"
)
_LINE_NUMBER = re.compile(r"(\.[a-z]{1,4}):\d++(?::\d++)?")
_FOLDERS = re.compile(r"(?<![\w./:-])/(?:home|users|tmp|private|var/folders)/(?>[^\s/]++/)*+")
_NUMBER = re.compile(r"\d+")
_GAP = re.compile(r"\*|\.\.\.|…|<[a-z_ -]{1,20}>")


def normalised(text: str) -> str:
    text = " ".join(without_colours(text).lower().translate(_QUOTES).split())
    return _CHANGING.sub("#", _LINE_NUMBER.sub(r"\1:#", _FOLDERS.sub("/", text)))


@lru_cache(maxsize=20_000)
def _pieces(signature: str) -> tuple[str, ...]:
    pieces = (normalised(piece).strip(" .") for piece in _GAP.split(signature))
    return tuple(piece for piece in pieces if any(map(str.isalnum, piece)))


def has_signature(output: str, signature: str) -> bool:
    """`output` is normalised. A signature may leave gaps, with `*`, `...` or `<name>`."""
    pieces = _pieces(signature)
    if not pieces or pieces[0] not in output:
        return False
    # A gap stays within what could be one message.
    return bool(_expression(pieces).search(output))


def numbers_in(output: str) -> set[str]:
    return set(_NUMBER.findall(output))


@lru_cache(maxsize=20_000)
def numbers_of(signature: str) -> set[str]:
    """However an error is worded, it is another one if it lacks these."""
    return numbers_in(" ".join(_pieces(signature)))


@lru_cache(maxsize=1000)
def _expression(pieces: tuple[str, ...]) -> re.Pattern[str]:
    first, *others = map(_whole_words, pieces)
    return re.compile(first + "".join(f"(?>.{{0,200}}?{piece})" for piece in others))


def _whole_words(piece: str) -> str:
    """So that `exit code 1` is not found in `exit code 137`."""
    opens, closes = (end.isascii() and end.isalnum() for end in (piece[0], piece[-1]))
    return "(?<![a-z0-9])" * opens + re.escape(piece) + "(?![a-z0-9])" * closes
