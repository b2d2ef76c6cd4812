"""The sentences that a person wrote, and what their grammar says of how long they hold."""

import re

from dreaming.lessons.generalising import clipped
from dreaming.lessons.story import own_words
from kb.transcripts.failures import VERDICT

# Past this a message is a specification or something pasted, and only its opening is the person.
_LONGEST_MESSAGE = 900
_MOST_SENTENCES = 8
_LONGEST_TITLE = 100
_PASTED = re.compile(
    r"```.*?(?:```|\Z)|<([\w-]{2,40})>.*?</\1>|^(?: {4}|\t|\s*[>$|#]).*?$", re.DOTALL | re.MULTILINE
)
_BREAK = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<!\.\.\.)(?<=[.?!])\s+|\n+|(?<=[。！？])")
_LEAD = re.compile(
    r"(?i)^(?:\W*\b(?:no|nope|ok|okay|alright|yes|yeah|wait|hmm+|well|so|and|but|also|actually"
    r"|please|oh|ah|btw|sorry)\b(?! (?:one|more|need|longer)\b)[\s,.:;!-]+|[-*•]\s+|\d+[.)]\s+"
    r"|[\w '’]{0,40}\b(?:wrong|incorrect|(?:not|n['’]t) (?:right|correct|true))[,:;] )+"
)
_OBJECTION = re.compile(
    r"(?i)^(?:th(?:at|is)|it)(?:['’]s| is| was)(?: \w+)? (?:wrong|incorrect|not \w+)[.!]+\s+"
)
_REMINDER = re.compile(r"(?i)^(?:remember|note|\w+ in mind)(?: that| to|[:,]) ")
# A question that is really an order.
_REQUEST = re.compile(r"(?i)^(?:can|could|would|will) (?:we|you) (?:please )?(.+?)\s*\?*$")

# Ways of speaking of all times or of the team, and not of the moment. The strongest come first.
_FOR_ALL_TIMES = re.compile(
    r"(?i)\b(?:from now on|going forward|in (?:the )?future|next time|as a rule|in general"
    r"|our (?:convention|policy|rule)|(?:remember|in mind)(?: that|[:,])|you keep \w+ing"
    r"|(?:you|we) (?:\w+ )?(?:always|never)|(?:whenever|every time) (?:you|we))"
)
# This is as often about the product as about the work.
_BARE_ORDER = re.compile(r"(?i)(?:^|[,:;-] )(?:always|never(?! mind)|don'?t ever)\b")
# "Always", "never" and "from now on" in some other languages.
_FOR_ALL_TIMES_ABROAD = re.compile(
    r"(?i)\b(?:(?<!noch )immer(?! noch)|niemals|ab (?:jetzt|sofort)|siempre|sempre|nunca|désormais"
    r"|a partir de a[hg]ora|jamais|всегда|никогда)\b"
    r"|始终|永远|一律|以后都|今后|必ず|常に|今後|항상|앞으로"
)
_OF_THE_TEAM = re.compile(
    r"(?i)\bwe (?:don'?t|do not|only|use|prefer|avoid|keep|can'?t|cannot|should(?:n'?t| not))\b"
    r"|\b(?:this|our) (?:repo\w*|project|codebase|team)\b|\bI (?:told you|hate|don'?t want)\b"
)
_OF_HABIT = re.compile(
    r"(?i)\b(?:always|never|convention|our|(?:for|in) (?:every|all|any)|I prefer)\b"
    r"|\bwe (?!are|were|ha[vd]|need|want|should|[cw]ould|can|will|did|might)\w+(?<!ed)\b"
)
_OF_DUTY = re.compile(
    r"(?i)\b(?:should(?:n'?t)?|must|(?:ha(?:ve|s)|needs?) to|don'?t|do not|avoid|stop \w+ing"
    r"|instead of|rather than)\b|, not |^(?:(?:can|could) (?:we|you) )?use\b"
)
_OF_NOW = re.compile(
    r"(?i)\b(?:for now|right now|this time|(?:not|\w+n'?t \w+(?: \w+)?) yet|for the moment|today"
    r"|just this|this one|line \d+|let'?s|let me|again|still|I (?:think|guess)"
    r"|\w+n'?t need|we need (?:to add|an?|the))\b"
)
_POINTING = re.compile(r"(?i)\b(?:it|th(?:is|at|ese|ose|em|ey|ere))\b(?! (?:repo|project|code))")
# A name from the code at hand, such as `load_rows`, `RowLoader` or `rows.py`.
_IDENTIFIER = re.compile(r"\w_\w|[a-z][A-Z]|\w\.[a-z]{1,4}\b")


def sentences_of(message: str) -> list[str]:
    prose = _PASTED.sub("\n", own_words(message)[:_LONGEST_MESSAGE])
    parts = [part.strip() for part in _BREAK.split(prose)]
    whole = parts[:-1] if len(message) > _LONGEST_MESSAGE else parts
    return [part for part in whole if _is_statement(part)][:_MOST_SENTENCES]


def as_rule(sentence: str) -> str:
    """The advice alone: “No, wait, can you use pnpm?” gives “Use pnpm”."""
    rest = _REMINDER.sub("", _REQUEST.sub(r"\1", _without_lead(sentence)))
    first = rest.split(" ")[0].rstrip(",")
    return rest[0].upper() + rest[1:] if first.replace("'", "").isalpha() else rest


def as_title(rule: str) -> str:
    """A long one loses its asides, and then the reason that follows it."""
    for extra in (r" \([^()]*\)", r"(?:,? (?:so|because|since|otherwise)|;| [-–—]) .*"):
        if len(rule) > _LONGEST_TITLE:
            rule = re.sub(extra, "", rule)
    return clipped(rule, _LONGEST_TITLE + 30).rstrip(".!")


def without_objection(message: str) -> str:
    """“No, that's wrong. Use pnpm.” gives “Use pnpm.”"""
    return _without_lead(_OBJECTION.sub("", _without_lead(message)))


def _without_lead(sentence: str) -> str:
    return _LEAD.sub("", sentence) or sentence


def is_for_all_times(sentence: str) -> bool:
    text = _plain(sentence)
    return bool(_FOR_ALL_TIMES.search(text) or _BARE_ORDER.search(text)) or is_foreign_rule(text)


def is_foreign_rule(sentence: str) -> bool:
    return bool(_FOR_ALL_TIMES_ABROAD.search(sentence))


def names_code(sentence: str) -> bool:
    return bool(_IDENTIFIER.search(sentence))


def generality(sentence: str) -> float:
    """From about -1, for words about the moment, to 1."""
    text, pointers = _plain(sentence), len(_POINTING.findall(as_rule(sentence)))
    is_duty = bool(_OF_DUTY.search(text))
    # With no "the" and no name, a duty is about things of a kind: "Don't log passwords".
    is_of_a_kind = is_duty and not (pointers or names_code(text) or " the " in f" {text.lower()}")
    if is_for_all_times(sentence):
        general = 0.8 if _BARE_ORDER.search(text) and not _FOR_ALL_TIMES.search(text) else 1.0
    elif _OF_THE_TEAM.search(text):
        general = 0.5 + 0.2 * is_of_a_kind
    elif _OF_HABIT.search(text):
        general = 0.3 + 0.2 * is_duty
    else:
        general = 0.2 * is_duty + 0.2 * is_of_a_kind
    return general - 0.15 * min(pointers, 2) - 0.6 * bool(_OF_NOW.search(text))


def _plain(sentence: str) -> str:
    return _without_lead(sentence).replace("’", "'")


def _is_statement(sentence: str) -> bool:
    """And not a question, a fragment or a line of some program's output."""
    text = as_rule(sentence) if sentence else ""
    if text.endswith(("?", "？", ":")) or VERDICT.search(text):
        return False
    letters = sum(one.isalpha() or one == " " for one in text)
    is_long_enough = len(text.split()) >= 3 or (not text.isascii() and len(text) >= 8)
    return is_long_enough and letters >= 0.75 * len(text)
