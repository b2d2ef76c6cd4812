"""Counting tokens without knowing whose tokenizer will read the text. The count errs high."""

import re

_LETTERS_PER_TOKEN = 4
_PIECE = re.compile(
    # Hashes, ids and Base64 have no words for a vocabulary to know.
    r"(?P<random> ?\b(?=[A-Za-z]{0,40}[0-9])(?=[0-9]{0,40}[A-Za-z])[A-Za-z0-9]{8,})"
    r"|(?P<word> ?[A-Z]?[a-z]+)"
    r"| ?[A-Z]"
    r"|[\s\S]"
)
_CONSONANTS = re.compile(r"[^aeiouy ]{4,}", re.IGNORECASE)


def count_tokens(text: str) -> int:
    """A word costs one, and one more for each four letters. Anything else costs one a byte.

    No piece spans a line end, so a text costs exactly the sum of its lines.
    """
    total = 0
    for piece in _PIECE.finditer(text):
        bare = piece[0].lstrip(" ") or " "
        if piece.lastgroup == "word":
            unpronounceable = sum(len(run) - 2 for run in _CONSONANTS.findall(bare))
            total += 1 + len(bare) // _LETTERS_PER_TOKEN + unpronounceable
        else:
            total += len(bare.encode(errors="replace"))
    return total
