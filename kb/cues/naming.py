"""The pages that a prompt names."""

import re
from collections.abc import Iterator

from kb.access import Actor
from kb.linking.names import answering_to
from kb.markup.wikilinks import normal_name
from kb.models import Artifact, Space, Status
from kb.search.languages import STOP_WORDS
from kb.search.names import LONGEST_NAME_IN_WORDS

MOST_PAGES = 3
_MOST_WORDS = 200
_ADDRESS = re.compile(r"/p/([a-z0-9]{12})\b")
_SET_APART = re.compile(r"\[\[([^\[\]|#\n]{1,500}+)|[\"“]([^\"“”\n]{1,500}+)[\"”]")
_WORD = re.compile(r"\w++(?>[-./]\w++)*+")
_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_PAGE_WORDS = frozenset({"page", "runbook", "doc", "note", "guide", "checklist", "wiki"})


def pages_named(actor: Actor, space: Space, request: str) -> list[Artifact]:
    """Accepted ones, those named most plainly first. A name inside a longer one does not count."""
    if not (spans := dict(_names(_CODE_BLOCK.sub(" ", request)))):
        return []
    pages = Artifact.objects.visible_to(actor).without_folders()
    accepted = pages.filter(answering_to(Artifact, spans), space=space, status=Status.ACCEPTED)
    found = list(
        accepted.only("names", "approved", "kind").order_by("approved", "created_at")[:100]
    )
    named: list[Artifact] = []
    taken: set[int] = set()
    for name, span in spans.items():
        page = next((page for page in found if name in page.names), None)
        if page and taken.isdisjoint(span):
            taken.update(span)
            named += [page] * (page not in named)
    return named[:MOST_PAGES]


def _names(text: str) -> Iterator[tuple[str, range]]:
    for match in _ADDRESS.finditer(text):
        yield f"page:{match[1]}", range(*match.span())
    for match in _SET_APART.finditer(text):
        yield f"name:{normal_name(match[1] or match[2])}", range(*match.span())
    words = list(_WORD.finditer(text))[:_MOST_WORDS]
    for length in range(LONGEST_NAME_IN_WORDS, 0, -1):
        for at in range(len(words) - length + 1):
            if _could_be_a_name(text, words, at, length):
                start, end = words[at].start(), words[at + length - 1].end()
                for stop in (end + 1, end) if text[end : end + 1] in (")", "?") else (end,):
                    yield f"name:{normal_name(text[start:stop])}", range(start, end)


def _could_be_a_name(text: str, words: list[re.Match[str]], at: int, length: int) -> bool:
    """A page called Testing is not named by every prompt that has that word."""
    telling = [word for word in words[at : at + length] if word[0].lower() not in STOP_WORDS]
    if len(telling) != 1:
        return bool(telling)
    following = words[at + length][0].lower() if at + length < len(words) else ""
    is_mid_sentence = at > 0 and text[words[at - 1].end() : words[at].start()] in (" ", ", ")
    return following in _PAGE_WORDS or (is_mid_sentence and not telling[0][0].islower())
