"""A draft as a `lesson` page, and that page with one more run's support."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from dreaming.lessons.draft import Cited, Draft
from dreaming.lessons.generalising import generalised, quotable, signature_of
from kb.content import Content
from kb.cues.cue import LONGEST_TRIGGER, Strength
from kb.search.terms import bare_words

# By transcript, the folder that its run worked in.
Folders = Mapping[str, str]

_SEEN_ONCE = "Seen in one run only, so it may not hold in general."
_SEEN = re.compile(rf"{re.escape(_SEEN_ONCE)}|Seen in \d+ runs\.")
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]+\]: ", re.MULTILINE)
_MARKDOWN = re.compile(r"[\\`*_\[\]<>!#|~&$]|(?<=\w):(?=//|:)")
_FEWEST_ERROR_WORDS = 3


def content_of(draft: Draft, folders: Folders) -> Content:
    def general(text: str) -> str:
        return generalised(text, folders.get(draft.primary.transcript_id, ""))

    signature = signature_of(draft.error)[:LONGEST_TRIGGER]
    is_telling = len(bare_words(signature)) >= _FEWEST_ERROR_WORDS
    fields = {
        "outcome": draft.outcome,
        "observed": general(draft.error),
        "category": draft.category,
        "trigger": general(draft.trigger),
        "prefer": general(draft.prefer),
        "signal": general(draft.signal),
        "when": general(draft.task or draft.trigger),
        "commands": [general(one) for one in draft.commands],
        "unless": [general(one) for one in draft.unless],
        "paths": list(draft.paths),
        "errors": [signature] if is_telling else [],
        "strength": str(Strength.INTERRUPT if draft.commands else Strength.ADVISE),
        "support": 1,
        "primary_step": draft.primary.target,
    }
    author = "A language model drafted this." if draft.by_model else ""
    why = [f"## Why\n\n{escaped(general(draft.explanation))}"] if draft.explanation else []
    opening = [f"**{draft.outcome}.** {_SEEN_ONCE} {author}".strip(), *why, "## What happened"]
    return Content(
        kind="lesson",
        title=general(draft.title),
        description=general(draft.why),
        body=_with_quotations("\n\n".join(opening), draft.cited, folders),
        fields={name: value for name, value in fields.items() if value},
    )


def supported(content: Content, repeat: Draft, folders: Folders) -> Content:
    """A person may have rewritten the page, so this adds to its end and needs nothing of it."""
    content = with_support(content, support_of(content) + 1)
    again = replace(repeat.primary, says=f"In another run: {repeat.primary.says.lower()}")
    others = [one for one in repeat.cited if one.transcript_id != again.transcript_id][:1]
    return replace(content, body=_with_quotations(content.body, (again, *others), folders))


def with_support(content: Content, runs: int) -> Content:
    body = _SEEN.sub(f"Seen in {runs} runs.", content.body, count=1) if runs > 1 else content.body
    return replace(content, body=body, fields={**content.fields, "support": runs})


def is_about_support(sentence: str) -> bool:
    return bool(_SEEN.fullmatch(sentence))


def support_of(content: Content) -> int:
    runs = content.fields.get("support")
    return runs if isinstance(runs, int) else 1


def exact_words(cited: Cited, folders: Folders) -> str:
    return " ".join(quotable(cited.quote, folders.get(cited.transcript_id, "")).split())


def _with_quotations(body: str, cited: tuple[Cited, ...], folders: Folders) -> str:
    cut = found.start() if (found := _FOOTNOTE.search(body)) else len(body)
    text, notes = body[:cut].rstrip(), body[cut:].rstrip()
    free = (label for n in count(1) if (label := f"[^{n}]") not in body)
    for one, label in zip(cited, free, strict=False):
        shown = generalised(one.quote, folders.get(one.transcript_id, ""))
        text += f"\n\n{escaped(generalised(one.says))}:\n\n> {escaped(shown)}{label}"
        notes += f'\n{label}: [[{one.target}]] "{exact_words(one, folders)}"'
    return f"{text}\n\n{notes.lstrip()}\n"


def escaped(text: str) -> str:
    """What was said in a run stays text: it makes no link, image, heading or footnote."""
    return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", text))
