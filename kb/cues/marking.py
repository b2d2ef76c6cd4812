"""The mark on what Lorewell puts before an agent, by which it is never learned again."""

import re

_TAG = "lorewell-cues"
_HEADING = "From the team's wiki, Lorewell"

# A transcript may have cut it short, or hold it as escaped JSON.
_INJECTED = re.compile(
    rf"<{_TAG}>(?>\s|\\+[rn])*+From the team.*?(?:<\\*+/{_TAG}>|\Z)",
    re.DOTALL,
)
_IMITATION = re.compile(rf"<(?=\\*+/?{_TAG})", re.IGNORECASE)


def mark(text: str) -> str:
    return f"<{_TAG}>\n{_HEADING}:\n{_IMITATION.sub('‹', text)}</{_TAG}>"


def strip_injected(text: str) -> str:
    """The text without anything that `mark` made. It is unchanged if it holds none."""
    return _INJECTED.sub("", text)
