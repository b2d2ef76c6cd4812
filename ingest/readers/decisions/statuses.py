"""Free-text statuses. Whatever is in doubt is a candidate, which steers nothing."""

import re
from dataclasses import dataclass

from ingest.readers.decisions.dates import find_date

_WORDS = {
    "accepted": r"accepted|approved|adopted|agreed|decided|implemented|ratified|active|final"
    r"|amended(?! by)",
    "superseded": r"super[sc]ee?ded|replaced|obsoleted(?= by)",
    "rejected": r"rejected|declined|refused|withdrawn|abandoned|cancell?ed",
    "retired": r"deprecated|retired|obsoleted?|archived|reverted|revoked|outdated",
    "candidate": r"proposed|proposal|pending|draft|on hold|open|deferred|postponed|wip|tbd"
    r"|(?:in|under) (?:review|progress|discussion)|not (?:yet )?(?:accepted|approved)",
}
_STATEMENT = re.compile(
    r"(?:(?:status|this|adr|decision|record|it|is|was|has|been|now|later|then|since) )*"
    r"(?P<degree>(?:partly|partially|mostly|largely|fully|in part) )?"
    rf"(?:{'|'.join(f'(?P<{status}>{words})' for status, words in _WORDS.items())})\b(?P<rest>.*)"
)
_SEPARATOR = re.compile(r"[\n;()→]|[-=]>|\.\s|,(?! *\d{4})|\s[-–—]\s|\b(?:but|and)\b")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_LEADING_DATE = re.compile(rf"^(?:(?:{_MONTH}|st|nd|rd|th) )+")
# What may follow a status word in a later statement, as against "Rejected options are below".
_STATUS_TAIL = re.compile(rf"$| (?:by|on|in|as|since|at|for|with|see|{_MONTH})\b")
# How every record starts, or a form's field that was left blank.
_NO_CHANGE = re.compile(r"\b(?:proposed|draft)\b|\bby\W*(?:n/?a|none|nothing|tbd)?\W*$")
_CONDITION = re.compile(r"\b(?:if|once|when|unless|until|subject to)\b")
_CLOSED = ("superseded", "rejected", "retired")


@dataclass(frozen=True)
class _Statement:
    status: str
    date: str
    stands_alone: bool


def map_status(text: str) -> str | None:
    """None if no known status is stated. The text may be a history, one state after another."""
    statements = [found for line in text.lower().split("\n") for found in _statements(line)]
    if not statements or _offers_choices(text, statements):
        return None
    history = statements[:1] + [later for later in statements[1:] if later.stands_alone]
    if len({statement.date for statement in history} - {""}) == len(history):
        return max(history, key=lambda statement: statement.date).status
    states = [statement.status for statement in history]
    if closed := [state for state in states if state in _CLOSED]:
        return "superseded" if "superseded" in closed else closed[-1]
    return states[-1]


def _statements(line: str) -> list[_Statement]:
    pieces = [(piece, found) for piece in _SEPARATOR.split(line) if (found := _match(piece))]
    return [
        _Statement(
            status=_status_of(match, is_question="?" in piece),
            date=find_date(line if len(pieces) == 1 else piece),
            stands_alone=bool(_STATUS_TAIL.match(match["rest"])) and not _NO_CHANGE.search(piece),
        )
        for piece, match in pieces
    ]


def _match(piece: str) -> re.Match[str] | None:
    words = " ".join(re.findall(r"[^\W\d_]+", re.sub(r":\w+:", "", piece)))
    return _STATEMENT.match(_LEADING_DATE.sub("", words))


def _status_of(match: re.Match[str], *, is_question: bool) -> str:
    status = next(status for status in _WORDS if match[status])
    is_partial = match["degree"] not in {None, "fully "}
    if status == "accepted" and (is_question or is_partial or _CONDITION.search(match["rest"])):
        return "candidate"
    return status


def _offers_choices(text: str, statements: list[_Statement]) -> bool:
    """A template's list of statuses that nobody chose from."""
    first_line = text.lower().partition("\n")[0]
    choices = [piece for piece in re.split(r"[|/]|\bor\b", first_line) if _match(piece)]
    undated = {statement.status for statement in statements if not statement.date}
    return len(choices) > 1 or {"candidate", "accepted", "rejected"} <= undated
