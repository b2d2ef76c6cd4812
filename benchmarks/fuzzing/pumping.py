"""Looks for time that grows faster than the input, which short inputs cannot show.

A piece of an input that the fuzzer kept is repeated in place, and if that is slow, repeated four
times as often. Arguments: the target's name, its folder, and seconds.
"""

import random
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.fuzzing.harness import (
    OWN_FOLDERS,
    Harness,
    TooSlow,
    as_text,
    start_django,
    stopped_after,
)

_SIZES = (3_000, 12_000, 48_000)
# Of the time that four times the input takes. Linear is 4, and quadratic 16.
_MOST_GROWTH = 9
_NOTICEABLE_SECONDS = (0.004, 0.06)
_SLOW_FOR_A_PATTERN = 0.003
_TRIES_FOR_A_PATTERN = 30


class Pump(NamedTuple):
    before: str
    piece: str
    after: str

    def to(self, size: int) -> str:
        return self.before + self.piece * (size // len(self.piece)) + self.after


def pump_at(text: str, start: int, length: int, chance: random.Random) -> Pump:
    # What never closes is what makes a pattern search again and again.
    after = chance.choice([text[start:], "", "!", "!" + text[start:]])
    return Pump(text[:start], text[start : start + length] + chance.choice(["", "", " "]), after)


def any_pump(texts: list[str], chance: random.Random) -> Pump:
    text, length = chance.choice(texts), chance.choice([1, 1, 2, 2, 3, 4, 6, 10, 20, 40])
    return pump_at(text, chance.randrange(len(text)), length, chance)


def suspects(pattern: re.Pattern, texts: list[str], chance: random.Random) -> Iterator[Pump]:
    """Pieces of a pattern's matches that slow it. Trying it alone is far quicker than parsing."""
    searches = (pattern.search(text) for text in chance.sample(texts, min(200, len(texts))))
    matches = [match for match in searches if match and match[0]]
    for match in chance.choices(matches, k=_TRIES_FOR_A_PATTERN) if matches else ():
        start = chance.choice([match.start(), chance.randrange(*match.span())])
        length = chance.choice([1, chance.randint(1, min(40, match.end() - start))])
        pump = pump_at(match.string, start, length, chance)
        if is_slow(pattern, pump.to(_SIZES[0])):
            yield pump


def is_slow(pattern: re.Pattern, text: str) -> bool:
    """It is stopped early, since one that is safe where it is used can take minutes alone."""
    started = time.process_time()
    with suppress(TooSlow), stopped_after(10 * _SLOW_FOR_A_PATTERN):
        pattern.findall(text)
    return time.process_time() - started > _SLOW_FOR_A_PATTERN


def try_pump(harness: Harness, pump: Pump) -> None:
    if (short := harness.run(pump.to(_SIZES[0]))) < _NOTICEABLE_SECONDS[0]:
        return
    middle = harness.run(pump.to(_SIZES[1]))
    if middle > _NOTICEABLE_SECONDS[1] and middle > short * _MOST_GROWTH * 2 / 3:
        harness.run(pump.to(_SIZES[2]), max(1, middle * _MOST_GROWTH))


def record_our_patterns() -> set[re.Pattern]:
    """Fills as they are compiled, wherever in a module they are written."""
    patterns, compile_pattern = set(), re._compile

    def record(*arguments):
        pattern = compile_pattern(*arguments)
        is_ours = sys._getframe(2).f_code.co_filename.startswith(OWN_FOLDERS)
        if is_ours and isinstance(pattern.pattern, str):
            patterns.add(pattern)
        return pattern

    re._compile = record
    return patterns


def main() -> None:
    name, folder, seconds = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    patterns = record_our_patterns()
    start_django(folder / "home")
    harness, chance = Harness(name, folder), random.Random()
    texts = [text for path in (folder / "corpus").iterdir() if (text := as_text(path.read_bytes()))]
    # Whatever loads on first use must not be timed.
    harness.run(texts[0], 60)
    harness.retry_faults()
    deadline, pumps = time.monotonic() + seconds, 0
    while time.monotonic() < deadline:
        found = (suspects(one, texts, chance) for one in chance.sample(list(patterns), 10))
        for pump in [any_pump(texts, chance), *filter(None, (next(one, None) for one in found))]:
            try_pump(harness, pump)
            pumps += 1
    log = (folder / "mutating.log").read_text(errors="replace")
    runs = int([0, *re.findall(r"^Done (\d+) runs", log, re.MULTILINE)][-1])
    print(f"{name}: {runs:,} inputs, of which {len(texts):,} are kept; {pumps:,} pumped")


if __name__ == "__main__":
    main()
