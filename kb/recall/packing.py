"""Fitting what was found into a budget, the most useful part first."""

from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass, replace
from typing import Any

from kb.gateway.grounding import whole_sentences
from kb.recall.items import HEADER, Depth, Excerpt, Item
from kb.recall.tokens import count_tokens
from kb.search.terms import text_terms

# Of the budget: what index lines may take before any passage has had its turn, and what
# passages leave for evidence.
INDEX_SHARE = 1 / 4
EVIDENCE_SHARE = 1 / 4
# No passage takes more of the budget than this while other pages wait for theirs.
PASSAGE_SHARE = 1 / 2
_SHORTEST_CLIP = 30


@dataclass(frozen=True)
class Pack:
    items: tuple[Item, ...]
    budget: int
    # Relevant pages that there was no room to name.
    omitted: int = 0
    is_model_selected: bool = False
    notice: str = ""

    @property
    def text(self) -> str:
        return HEADER + "".join(item.lines() for item in self.items) if self.items else ""

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"text": self.text, "tokens": self.tokens}


class _Packer:
    def __init__(self, found: Sequence[Item], budget: int) -> None:
        self.found = found
        self.room = budget - count_tokens(HEADER)
        self.packed: dict[int, Item] = {}

    def take(self, text: str, *, leaving: int = 0) -> bool:
        fits = (cost := count_tokens(text)) <= self.room - leaving
        self.room -= cost * fits
        return fits

    def add_index_lines(self, *, leaving: int) -> None:
        """In order and without gaps, so that no page is left out for a lesser one."""
        for rank in range(len(self.packed), len(self.found)):
            full = replace(self.found[rank], passages=(), evidence=())
            if self.take(full.index_line(), leaving=leaving):
                self.packed[rank] = full
                continue
            # The best page is named whatever share it takes, and so is the last that fits.
            bare = replace(full, description="")
            if (rank and leaving) or not self.take(bare.index_line()):
                return
            self.packed[rank] = bare

    def add_passages(self, turn: int, terms: Set[str], *, most: int, leaving: int) -> None:
        for rank, item in self.packed.items():
            for whole in self.found[rank].passages[turn : turn + 1]:
                passage = _clipped(whole, terms, min(most, self.room - leaving))
                if passage and self.take(passage.lines(), leaving=leaving):
                    self.packed[rank] = replace(item, passages=(*item.passages, passage))

    def add_evidence(self) -> None:
        for rank, item in self.packed.items():
            taken = tuple(cited for cited in self.found[rank].evidence if self.take(cited.lines()))
            self.packed[rank] = replace(item, evidence=taken)


def pack(found: Sequence[Item], *, question: str, budget: int, depth: Depth) -> Pack:
    packer = _Packer(found, budget)
    if depth != Depth.INDEX:
        packer.add_index_lines(leaving=budget - int(budget * INDEX_SHARE))
        cited = [e for item in found[: len(packer.packed)] for e in item.evidence]
        wanted = sum(count_tokens(e.lines()) for e in cited) if depth == Depth.EVIDENCE else 0
        kept_back = min(wanted, int(budget * EVIDENCE_SHARE))
        most = int(budget * PASSAGE_SHARE) if len(packer.packed) > 1 else budget
        terms = set(text_terms(question))
        for turn in range(max((len(item.passages) for item in found), default=0)):
            packer.add_passages(turn, terms, most=most, leaving=kept_back)
    if depth == Depth.EVIDENCE:
        packer.add_evidence()
    packer.add_index_lines(leaving=0)
    return Pack(tuple(packer.packed.values()), budget, omitted=len(found) - len(packer.packed))


def _clipped(passage: Excerpt, terms: Set[str], room: int) -> Excerpt | None:
    """All of it, or else the whole sentences that fit, round the one that matches best."""
    if room < _SHORTEST_CLIP:
        return None
    if count_tokens(passage.lines()) <= room:
        return passage
    text = passage.text
    if not (spans := whole_sentences(text)):
        return None

    def excerpt(first: int, last: int) -> Excerpt | None:
        before, after = "… " * (first > 0), " …" * (last < len(spans) - 1)
        part = replace(passage, text=before + text[spans[first][0] : spans[last][1]] + after)
        return part if count_tokens(part.lines()) <= room else None

    matches = [len(terms & set(text_terms(text[start:end]))) for start, end in spans]
    first = last = matches.index(max(matches))
    while last + 1 < len(spans) and excerpt(first, last + 1):
        last += 1
    while first and excerpt(first - 1, last):
        first -= 1
    return excerpt(first, last)
