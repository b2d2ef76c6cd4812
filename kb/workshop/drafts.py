"""The library pages that closing an item offers, written from what the item recorded."""

import re
from dataclasses import dataclass, replace

from django.utils import timezone
from django.utils.text import Truncator

from kb.content import LONGEST_DESCRIPTION, LONGEST_TITLE, Content
from kb.contracts.definitions import contract_for
from kb.linking.drafts import draft_references
from kb.markup.plain import inline_text
from kb.markup.sentences import sentence_spans
from kb.markup.wikilinks import WIKILINK, parse_href, parse_wikilink
from kb.models import Artifact
from kb.workshop.items import KIND, Item

PROMOTABLE_KINDS = ("decision", "note", "instruction")
_LONGEST_DRAFT_TITLE = 120
_INLINE_LINK = re.compile(r"\[([^\[\]\n]{1,500})\]\(([^()\s]{1,1200})\)")


@dataclass(frozen=True)
class Outcome:
    conclusion: str
    # The text of one of the item's alternatives, or empty.
    chosen: str = ""


def draft_promotion(item: Item, outcome: Outcome, kind: str) -> Content:
    if kind == "decision":
        sections = {
            "Context": item.goal or item.page.title,
            "Decision": outcome.conclusion,
            "Alternatives": _alternatives(item, outcome),
            "Consequences": "",
        }
        body = _sections(item, kind, sections)
    else:
        body = f"{outcome.conclusion}\n\n{_sections(item, kind, {})}".rstrip() + "\n"
    summary = _first_sentence(item, outcome.conclusion)
    title = _first_sentence(item, outcome.chosen) or summary or item.page.title
    return Content(
        kind=kind,
        title=Truncator(title.removesuffix(".")).chars(_LONGEST_DRAFT_TITLE),
        description=summary,
        body=_unlinked(item, body),
    )


def draft_episode(item: Item, outcome: Outcome) -> Content:
    tried = [item.page.body.strip(), _alternatives(item, outcome)]
    sections = {
        "Goal": item.goal or item.page.title,
        "What was tried": "\n\n".join(filter(None, tried)),
        "Outcome": outcome.conclusion,
    }
    return Content(
        kind="episode",
        # Under the item's own title, links meant for the episode would lead to the item.
        title=Truncator(f"Episode: {item.page.title}").chars(LONGEST_TITLE),
        description=_first_sentence(item, outcome.conclusion),
        body=_unlinked(item, _sections(item, "episode", sections)),
        fields={
            "started": timezone.localdate(item.page.created_at).isoformat(),
            "ended": timezone.localdate().isoformat(),
        },
    )


def _sections(item: Item, kind: str, written: dict[str, str]) -> str:
    """Any section that the space's contract adds is left for the writer to fill."""
    headings = dict.fromkeys([*written, *contract_for(item.page.space_id, kind).sections])
    parts = (f"## {name}\n\n{written.get(name, '')}".strip() for name in headings)
    return "\n\n".join(parts) + "\n"


def _alternatives(item: Item, outcome: Outcome) -> str:
    lines = []
    for alternative in item.alternatives:
        if alternative.text == outcome.chosen:
            verdict = "chosen"
        elif alternative.standing == "ruled-out":
            verdict = f"ruled out. {alternative.reason}"
        else:
            verdict = "not chosen" if outcome.chosen else "left open"
        line = " ".join(f"{alternative.text.removesuffix('.')}: {verdict}".split())
        lines.append(f"- {line}" if line.endswith((".", "!", "?")) else f"- {line}.")
    return "\n".join(lines)


def _first_sentence(item: Item, markdown: str) -> str:
    paragraph = _unlinked(item, markdown.strip().split("\n\n")[0])
    text = " ".join(inline_text(paragraph).split())
    start, end = next(iter(sentence_spans(text)), (0, 0))
    return Truncator(text[start:end]).chars(LONGEST_DESCRIPTION)


def _unlinked(item: Item, text: str) -> str:
    """Links into the workshop become their labels."""
    titles = _workshop_titles(item, text)

    def wikilink(match: re.Match[str]) -> str:
        target, label = parse_wikilink(match[1])
        return label or titles[target.key] if target.key in titles else match[0]

    def inline_link(match: re.Match[str]) -> str:
        target = parse_href(match[2])
        return match[1] if target and target.key in titles else match[0]

    return _INLINE_LINK.sub(inline_link, WIKILINK.sub(wikilink, text)) if titles else text


def _workshop_titles(item: Item, text: str) -> dict[str, str]:
    """By link key, for the items that the text links to or cites."""
    if "[" not in text:
        return {}
    # Read as a page of its own, since the item could not be found as its own evidence.
    page = Artifact(space_id=item.page.space_id, head=item.page.head)
    found = draft_references(page, replace(item.page.content, body=text, fields={}))
    targets = [(link.key, link.target) for link in found.links]
    targets += [(c.key, c.cited_revision.artifact) for c in found.citations if c.cited_revision]
    return {key: target.title for key, target in targets if target and target.kind == KIND}
