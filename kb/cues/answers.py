"""What an agent is told: facts about the team, marked, and cut to a budget."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from django.urls import reverse

from kb.cues.cue import Cue, Strength
from kb.cues.marking import mark
from kb.cues.matching import Match
from kb.models import Revision
from kb.recall.tokens import count_tokens
from kb.texts import clipped_line

DEFAULT_BUDGET = 1500
# Codex puts a hook's text in a file above 2,500 tokens, and Claude Code above 10,000 characters.
SMALLEST_BUDGET, LARGEST_BUDGET = 200, 2400
MOST_CHARACTERS = 9500
_SHORTEST_TEXT = 30

DENIED = "This call did not run"
_DENIALS = {
    Strength.BLOCK: f"{DENIED}: the team's maintainers do not allow it.\n",
    Strength.INTERRUPT: f"{DENIED}, so that what follows is seen first. "
    "These cues do not stop it again in this run.\n",
}


@dataclass(frozen=True)
class Told:
    id: str
    title: str
    text: str
    strength: str
    kind: str
    url: str
    version: int
    trigger: str
    reason: str
    stale: bool
    denies: bool

    def lines(self) -> str:
        what = "Cue" if self.kind == "cue" else "Page"
        # Quoted line by line, so that no page can pass itself off as another, or as the frame.
        quoted = "".join(f"> {line}".rstrip() + "\n" for line in self.text.splitlines())
        return f"{what}: {clipped_line(self.title, 100)} ({self.url})\n{quoted}"


@dataclass(frozen=True)
class Answer:
    cues: tuple[Told, ...] = ()
    # Lines about named pages whose text nobody has approved.
    pointers: tuple[str, ...] = ()
    # Matches that there was no room for. They are not used up.
    omitted: int = 0

    @property
    def deny(self) -> bool:
        return any(cue.denies for cue in self.cues)

    @property
    def text(self) -> str:
        denying = {cue.strength for cue in self.cues if cue.denies}
        opening = next((line for strength, line in _DENIALS.items() if strength in denying), "")
        lines = "".join([*(cue.lines() for cue in self.cues), *self.pointers])
        return mark(opening + lines) if lines else ""

    def fits(self, budget: int) -> bool:
        text = self.text
        # Counted as JavaScript counts, in which an emoji is two.
        return len(text.encode("utf-16-le")) <= 2 * MOST_CHARACTERS and count_tokens(text) <= budget

    def tokens_by_cue(self) -> dict[str, int]:
        """The first bears the frame, so that they add up to what the agent reads."""
        others = {cue.id: count_tokens(cue.lines()) for cue in self.cues[1:]}
        rest = max(count_tokens(self.text) - sum(others.values()), 0)
        return {cue.id: others.get(cue.id, rest) for cue in self.cues}

    def as_json(self) -> dict[str, Any]:
        return {
            "cues": [asdict(cue) for cue in self.cues],
            "deny": self.deny,
            "text": self.text,
            "tokens": count_tokens(self.text),
            "omitted": self.omitted,
        }


def told_of(match: Match, revision: Revision, *, denies: bool) -> Told:
    cue = match.cue
    consequence = cue.text("consequence") if revision.kind == "cue" else ""
    parts = [
        cue.changed_origin and f"May be out of date: “{cue.changed_origin}” has changed since.",
        revision.description,
        *_advice(cue),
        # A drafted lesson's body quotes tools' output, which is for its reviewer.
        "" if cue.text("primary_step") else revision.body[:MOST_CHARACTERS].strip(),
        consequence and f"What goes wrong otherwise: {consequence}",
    ]
    return Told(
        id=cue.id,
        title=revision.title,
        text="\n".join(dict.fromkeys(filter(None, parts))) or revision.title,
        strength=cue.force,
        kind=revision.kind,
        url=reverse("page", args=[cue.id]),
        version=revision.version,
        trigger=match.trigger,
        reason=match.reason,
        stale=bool(cue.changed_origin),
        denies=denies,
    )


def _advice(cue: Cue) -> list[str]:
    """A lesson keeps it in its fields."""
    labels = {"prefer": "The team prefers", "signal": "How to tell"}
    return [f"{label}: {cue.text(name)}" for name, label in labels.items() if cue.text(name)]


def pointer_to(page_id: str) -> str:
    return (
        f"The prompt names the page {reverse('page', args=[page_id])}. "
        "No maintainer has approved its text, which can be read by that id.\n"
    )


def packed(waiting: list[Told], pointers: list[str], budget: int) -> Answer:
    """In order and without gaps. None takes over half of the budget while others wait."""
    taken: tuple[Told, ...] = ()
    for told in waiting:
        half = count_tokens(Answer(taken).text) + max(budget // 2, SMALLEST_BUDGET)
        share = budget if told is waiting[-1] else min(budget, half)
        if not (cut := _cut_to_fit(taken, told, share)):
            break
        taken += (cut,)
    while pointers and not Answer(taken, tuple(pointers)).fits(budget):
        pointers = pointers[:-1]
    return Answer(taken, tuple(pointers))


def _cut_to_fit(taken: tuple[Told, ...], told: Told, budget: int) -> Told | None:
    text, length = told.text, len(told.text)
    while not Answer((*taken, told)).fits(budget):
        if (length := length * 4 // 5) < _SHORTEST_TEXT:
            # The first is always given, since a denial may rest on it.
            return None if taken else replace(told, title="…", text="…")
        told = replace(told, text=(text[:length].rsplit(None, 1) or [""])[0] + " …")
    return told
