"""An entity as Markdown."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count

from dreaming.entities.discovery import Entity
from dreaming.entities.facts import Fact
from dreaming.entities.outline import GROUPS
from dreaming.entities.sources import SourcePage
from kb.markup.plain import escape_markdown

SYNTHESIS, DECISIONS, TIMELINE, DISAGREEMENTS, RELATED, FURTHER = _SECTIONS = (
    "In short, by a model",
    "Decisions",
    "Timeline",
    "Where sources disagree",
    "Related",
    "Pages about it",
)
# A section under any other heading is a person's.
HEADINGS = frozenset([*GROUPS, *_SECTIONS, "What the sources say"])

_FEWEST_LEFT = 2
_SUPERSEDED = " *(superseded)*"
# A bare address would become a link.
_ADDRESS = re.compile(r":(?=//)|(?<=\w)@|(?<=\bwww)\.")
_CODE = re.compile(r"(`[^`]+`)")

# A link that is already written, how the two relate if a model has said, and the sentence.
Related = tuple[str, str, Fact]


def body_of(
    entity: Entity,
    *,
    link_to: Callable[[SourcePage], str],
    related: Sequence[Related] = (),
    synthesis: Sequence[tuple[str, Fact]] = (),
    taken_labels: Collection[str] = (),
) -> str:
    """`taken_labels` are those of a person's footnotes on the same page."""
    outline, notes = entity.outline, _Footnotes(link_to, taken_labels)
    homes = [link_to(home) + _SUPERSEDED * home.superseded for home in entity.candidate.homes]
    summary = (_escaped(text) + notes.marker(fact) for text, fact in synthesis)
    # A sentence that relates two things stands under "Related" only, if enough others remain.
    moved = {fact for _, _, fact in related}
    moved = moved if len({*outline.facts} - moved) >= _FEWEST_LEFT else set()
    groups = {name: [f for f in facts if f not in moved] for name, facts in outline.groups.items()}
    blocks = [
        notes.cited(outline.lead) if outline.lead else "",
        f"**Main page:** {', '.join(sorted(homes))}" if homes else "",
        _list(SYNTHESIS, summary),
        *(_list(heading, map(notes.cited, facts)) for heading, facts in groups.items()),
        _list(DECISIONS, (notes.dated(fact.page.date, fact) for fact in outline.decisions)),
        _list(TIMELINE, (notes.dated(date, fact) for date, fact in outline.timeline)),
        _list(DISAGREEMENTS, (notes.opposed(*pair) for pair in outline.disagreements)),
        _list(RELATED, (notes.relating(*relation) for relation in related)),
        _list(FURTHER, (link_to(page) + _SUPERSEDED * page.superseded for page in entity.further)),
        "\n".join(notes.definitions),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def description_of(entity: Entity) -> str:
    first = entity.outline.facts[0]
    tells = first is entity.outline.lead or (first.is_subject and not first.page.superseded)
    return first.text if tells else plain_description(entity.title)


def plain_description(title: str) -> str:
    return f"What the sources say about {title}, in their own words."


class _Footnotes:
    """Writes sentences with their markers, numbered as they come.

    A sentence stands in an item of its own, since a claim is the whole sentence around a marker.
    """

    def __init__(self, link_to: Callable[[SourcePage], str], taken: Collection[str]) -> None:
        self._link_to = link_to
        self._free = (label for label in map(str, count(1)) if label not in taken)
        self.definitions: list[str] = []

    def marker(self, fact: Fact) -> str:
        """Each marker has a footnote of its own, so that each claim gets its own verdict."""
        label = next(self._free)
        self.definitions.append(f'[^{label}]: {self._link_to(fact.page)} "{fact.passage.quote}"')
        return f"[^{label}]"

    def cited(self, fact: Fact) -> str:
        """With its source's year, since what was so then may no longer be."""
        about = ", ".join(filter(None, [fact.page.date[:4], "superseded" * fact.page.superseded]))
        # Without a full stop, the year would be read as part of the claim.
        stop = "." * bool(about and fact.text[-1].isalnum())
        return _escaped(fact.text) + stop + self.marker(fact) + f" *({about})*" * bool(about)

    def dated(self, date: str, fact: Fact) -> str:
        page = fact.page
        standing = "superseded" if page.superseded else escape_markdown(page.standing)
        heading = (
            f"**{date}** · " * bool(date)
            + self._link_to(page)
            + f" *({standing})*" * bool(standing)
        )
        return f"{heading}\n  - {_escaped(fact.text)}{self.marker(fact)}"

    def opposed(self, *facts: Fact) -> str:
        return "\n- ".join(self.dated(fact.page.date, fact) for fact in facts)

    def relating(self, link: str, how: str, fact: Fact) -> str:
        heading = f"{link} *(by a model: {escape_markdown(how)})*" if how else link
        return f"{heading}\n  - {self.cited(fact)}"


def _escaped(text: str) -> str:
    """Code stays code. Nothing else in a source's sentence becomes markup."""
    code = iter(_CODE.findall(text))
    escaped = _ADDRESS.sub(r"\\\g<0>", escape_markdown(_CODE.sub("\0", text)))
    return re.sub("\0", lambda _: next(code), escaped)


def _list(heading: str, items: Iterable[str]) -> str:
    lines = "\n".join(f"- {item}" for item in items)
    return f"## {heading}\n\n{lines}" if lines else ""
