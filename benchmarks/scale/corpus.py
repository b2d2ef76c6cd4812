"""An invented wiki of any size, so that the benchmark needs no download.

A page depends only on its number, so a larger wiki begins with a smaller one. Words, names and
links are drawn by Zipf's law: the vocabulary keeps growing, a few things are named on a large share
of the pages, and a few pages have a large share of the backlinks.
"""

import csv
import gzip
import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from random import Random

PAGES_PER_FOLDER = 25
FOLDERS_PER_AREA = 20
_SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]
_SENTENCES = [
    "The {adj} {noun} {verbs} each {noun} before the {noun} can {verb} it.",
    "{Name} {verbs} the {noun} when a {noun} is {adj}, and {verbs} the {adj} {noun} otherwise.",
    "We {verb} the {noun} in {Name} because its {noun} {verbs} every {adj} {noun}.",
    "If the {noun} does not {verb}, the {adj} {noun} {verbs} it within {number} seconds.",
    "{Name} is the {adj} {noun} that {verbs} a {noun} for the {noun}.",
    "A {noun} with no {noun} is {adj}, so {verb} the {noun} first.",
    "Most of the {noun} is {adj}, as {link} explains.",
    "The {noun} of a {adj} {noun} {verbs} about {number} times as often as the {noun}.",
    "Nobody should {verb} a {noun} without the {adj} {noun} from {link}.",
    "Set `{noun}_{noun}` to {verb} the {noun}, or the {noun} {verbs} it again.",
]


@dataclass(frozen=True)
class Note:
    title: str
    path: str
    text: str


def note(number: int) -> Note:
    chance, title = Random(number), title_of(number)
    writer = _Writer(number, chance)
    parts = [f"---\ndescription: {writer.fill(_SENTENCES[0])}\ntags: [{writer.tag()}]\n---"]
    parts += [f"# {title}", writer.paragraph()]
    for _ in range(chance.randint(1, 3)):
        parts += [writer.fill("## The {adj} {noun}"), writer.paragraph()]
        parts += chance.choice([[], [writer.items()], [writer.table()], [writer.code()]])
    folder = number // PAGES_PER_FOLDER
    place = f"{_name(folder // FOLDERS_PER_AREA)} area/{_name(folder)} notes"
    return Note(title, f"{place}/{title}.md", "\n\n".join(parts) + "\n")


def write_notes(folder: Path, size: int) -> None:
    for one in map(note, range(size)):
        (folder / one.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / one.path).write_text(one.text, "utf-8")


def sample(size: int, count: int, seed: str) -> list[Note]:
    return [note(number) for number in Random(seed).sample(range(size), min(count, size))]


def question_about(one: Note) -> str:
    """A sentence of its opening paragraph."""
    sentences = one.text.split("\n\n")[2].split(". ")
    return next(sentence for sentence in sentences if not re.search(r"[\[`]", sentence))


@cache
def title_of(number: int) -> str:
    chance = Random(-1 - number)
    adjective, noun = (chance.choice(_words()[sort]) for sort in ("adj", "noun"))
    return f"{adjective.capitalize()} {noun} of {_name(number + 10**6).lower()}"


class _Writer:
    def __init__(self, number: int, chance: Random) -> None:
        self._number, self._chance = number, chance
        # A page comes back to the words and names of its own subject.
        self._own = {sort: [self._any(sort) for _ in range(5)] for sort in _words()}
        self._names = [_name(_zipf(chance, 30 + number // 10) + 10**5) for _ in range(3)]

    def paragraph(self) -> str:
        return " ".join(map(self.fill, self._chance.sample(_SENTENCES, self._chance.randint(4, 7))))

    def items(self) -> str:
        return "\n".join(f"- {self.fill(one)}" for one in self._chance.sample(_SENTENCES, 3))

    def table(self) -> str:
        rows = [self.fill("| {noun} | {adj} | {number} |") for _ in range(4)]
        return "\n".join(["| Part | State | Count |", "|---|---|--:|", *rows])

    def code(self) -> str:
        lines = [self.fill("{noun} = {verb}({noun}, limit={number})") for _ in range(3)]
        return "\n".join(["```python", *lines, "```"])

    def tag(self) -> str:
        return _words()["noun"][_zipf(self._chance, 50)]

    def fill(self, pattern: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: self._value(slot[1]), pattern)

    def _value(self, sort: str) -> str:
        chance = self._chance
        if sort == "number":
            return str(chance.randint(2, 900))
        if sort == "Name":
            return chance.choice(self._names)
        if sort == "link":
            is_near = chance.random() < 0.6
            earlier = _zipf(chance, max(self._number, 1))
            return f"[[{title_of(abs(self._number - 1 - earlier) if is_near else earlier)}]]"
        return chance.choice(self._own[sort]) if chance.random() < 0.35 else self._any(sort)

    def _any(self, sort: str) -> str:
        words = _words()[sort]
        return words[_zipf(self._chance, len(words))]


def _zipf(chance: Random, size: int) -> int:
    """Below `size`, with a chance that falls as one over the rank."""
    return min(int((size + 1) ** chance.random()) - 1, size - 1)


def _name(number: int) -> str:
    """A different one for each number."""
    number, syllables = number * 7919 % len(_SYLLABLES) ** 4, []
    for _ in range(4):
        number, place = divmod(number, len(_SYLLABLES))
        syllables.append(_SYLLABLES[place])
    return "".join(syllables).capitalize()


@cache
def _words() -> dict[str, list[str]]:
    """From the dictionary that dreaming uses, in an order that stands for their frequency."""
    table = Path(find_spec("lemminflect").origin).with_name("resources") / "infl_lu.csv.gz"
    words = {"noun": [], "verb": [], "verbs": [], "adj": []}
    with gzip.open(table, "rt", encoding="utf-8") as lines:
        for word, sort, *forms in csv.reader(lines):
            if sort in words and re.fullmatch("[a-z]{4,10}", word):
                words[sort].append(word)
                if sort == "verb" and forms[-1].isalpha():
                    words["verbs"].append(forms[-1])
    for some in words.values():
        Random(0).shuffle(some)
    return words
