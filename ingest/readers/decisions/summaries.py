"""The one sentence that says what was decided."""

import re

from ingest.readers import prose
from ingest.readers.decisions.parts import Parts
from ingest.readers.outline import Outline

_DECIDES = re.compile(
    r"\b(?:decided|decision is|chosen?|agreed|selected|opted"
    r"|settled on|went with|we(?: will|'ll|’ll| shall| are going"
    r"| use| adopt| choose))\b",
    re.IGNORECASE,
)
_DECLINES = re.compile(r"\b(?:decided against|rejected|not chosen|ruled out)\b", re.IGNORECASE)
_DELIBERATES = re.compile(
    r"\b(?:considered|discussed|evaluated|compared|tested|looked at|investigated|options"
    r"|alternatives|currently|so far)\b",
    re.IGNORECASE,
)
_POINTS_ELSEWHERE = re.compile(r",? because[^.]{0,40}\(see below\)(?=\.?$)")
_UNDECIDED = re.compile(r"(?:chosen option)?\W*(?:tb[adc]|todo|none|pending|undecided|not yet|\{)")


def decision_sentence(outline: Outline, parts: Parts) -> str:
    """Empty if the record states no decision."""
    names = [name for name in ("outcome", "decision", "proposal") if name in parts.sections]
    if names:
        blocks = parts.sections[names[0]]
        found = list(prose.sentences(outline, blocks, lists=True, backticks=True))
    else:
        stated = prose.plain_text(outline, parts.labels.get("decision", ""), backticks=True)
        found = list(prose.split_sentences(stated))
    if not found or _UNDECIDED.match(found[0].lower()):
        return ""
    sentence = found[0]
    if _DELIBERATES.search(sentence):
        choices = (s for s in found if _DECIDES.search(s) and not _DECLINES.search(s))
        sentence = next(choices, sentence)
    return prose.shorten(_POINTS_ELSEWHERE.sub("", sentence), prose.MAX_DESCRIPTION)
