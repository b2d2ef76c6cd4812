"""Bold, italic and the like, in markups that put the same sign on both sides."""

import re
from collections.abc import Mapping


class Emphasis:
    """From each sign to its HTML tag. A sign that nothing closes stays as text."""

    def __init__(self, tags: Mapping[str, str]) -> None:
        self._tags = tags
        self._signs = re.compile(f"({'|'.join(map(re.escape, sorted(tags, key=len)[::-1]))})")

    def html(self, text: str) -> str:
        pieces = self._signs.split(text)
        written = list(pieces)
        opened: dict[str, int] = {}
        for index in range(1, len(pieces), 2):
            sign = pieces[index]
            before = (pieces[index - 1] or pieces[max(index - 2, 0)] * (index > 1))[-1:] or " "
            after = "".join(pieces[index + 1 : index + 3])[:1] or " "
            if sign in opened and _is_edge(sign, inside=before, outside=after):
                written[opened.pop(sign)] = f"<{self._tags[sign]}>"
                written[index] = f"</{self._tags[sign]}>"
            elif _is_edge(sign, inside=after, outside=before):
                opened[sign] = index
        return "".join(written)


def _is_edge(sign: str, *, inside: str, outside: str) -> bool:
    """A single sign is common in ordinary text, so it counts only around whole words."""
    if len(sign) == 1:
        return not (inside.isspace() or inside == sign or outside.isalnum() or outside == sign)
    return sign in ("**", "''") or not inside.isspace()
