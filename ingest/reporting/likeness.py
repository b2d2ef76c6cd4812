"""Finding texts that are nearly the same, in time and memory that grow with their number.

A sketch is the smallest hashes of a text's runs of words. The share that two sketches have in
common estimates the share that their texts have.
"""

import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Sequence

ALIKE = 0.7
_RUN = 4
_FEWEST_WORDS = 30
_SKETCH_SIZE = 64
# Texts that are alike all but surely share one of their first few hashes.
_HASHES_INDEXED = 8
# A hash that many texts share is a footer, and the first few stand for any true copies.
_MOST_SHARING = 8
_WORD = re.compile(rb"[0-9a-z]+|[\xc0-\xff][\x80-\xbf]+")
_LINK_ADDRESS = re.compile(r"\]\([^()\s]{0,1000}\)")


class Likeness:
    def __init__(self) -> None:
        self._sketches: dict[str, Sequence[int]] = {}
        self._by_hash: dict[int, list[str]] = defaultdict(list)

    def add(self, key: str, text: str) -> tuple[str, float] | None:
        """The earlier text that is most like this one, if any is alike, and how much they share."""
        sketch = _sketch(text)
        earlier: dict[str, None] = {}
        for value in sketch[:_HASHES_INDEXED]:
            sharing = self._by_hash[value]
            earlier |= dict.fromkeys(sharing)
            if len(sharing) < _MOST_SHARING:
                sharing.append(key)
        self._sketches[key] = sketch
        # Most have only a stock phrase in common with it, which is quicker to see than their share.
        ours, fewest = set(sketch), ALIKE * len(sketch)
        near = (one for one in earlier if len(ours.intersection(self._sketches[one])) >= fewest)
        shares = ((other, _share(sketch, self._sketches[other])) for other in near)
        best = max(shares, key=lambda pair: pair[1], default=None)
        return best if best and best[1] >= ALIKE else None


def _sketch(text: str) -> Sequence[int]:
    # Python salts the hashes of strings for each process, but not those of numbers.
    words = list(map(zlib.crc32, _WORD.findall(_LINK_ADDRESS.sub(" ", text).casefold().encode())))
    if len(words) < _FEWEST_WORDS:
        return ()
    runs = zip(*(words[start:] for start in range(_RUN)), strict=False)
    return array("q", sorted(set(map(hash, runs)))[:_SKETCH_SIZE])


def _share(one: Sequence[int], other: Sequence[int]) -> float:
    sample = sorted({*one, *other})[:_SKETCH_SIZE]
    return len(set(one).intersection(other, sample)) / len(sample)
