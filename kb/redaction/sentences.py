"""A source or a person's work, taken sentence by sentence.

A sentence is theirs if nobody else's text had it first. A long one is distinctive, so it gets a
fingerprint and goes from the whole site. A short one goes only from where they wrote it.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import Exists, Model, OuterRef, QuerySet

from kb.jobs.progress import Progress
from kb.markup.sentences import FOOTNOTE_MARKER, sentence_spans
from kb.models import Attachment, Comment, Revision, Snapshot, SpaceContract, Via
from kb.redaction.files import FileTexts
from kb.redaction.finder import Finder
from kb.redaction.fingerprints import Fingerprint, Key, of_file, of_text
from kb.redaction.markers import MARKER
from kb.redaction.scanning import stored_bytes
from kb.redaction.spellings import readings, words_of
from kb.redaction.values import joined, strings_in
from kb.redaction.wholes import Whole

FEWEST_WORDS = 5
FEWEST_CHARACTERS = 24
# Written without spaces, as Chinese, a key or an address is.
_LONG_WORD = 40
_TEXTS: dict[type[Model], str] = {Revision: "body", Snapshot: "text", Comment: "body"}
# Past the marks that open a heading, an item, a quotation or a footnote.
_LINE = re.compile(r"(?>[ \t>#*+-]|\d{1,9}[.)] |\[\^[^\]\s]+\]:)*+(.*)")
LETTER = re.compile(r"[^\W_]")


class Added(NamedTuple):
    """The sentences that some revisions were the first on their page to have."""

    page_id: str
    # With the time of each.
    content: dict[str, datetime]
    # From summaries and authors' names. Lorewell words many of those, so they get no fingerprint.
    labels: set[str]


def added_by(revisions: QuerySet[Revision]) -> Iterator[Added]:
    own = revisions.order_by("artifact_id").values_list("artifact_id", "pk")
    for page_id, rows in groupby(list(own), key=lambda row: row[0]):
        ids, added, seen = {pk for _, pk in rows}, Added(page_id, {}, set()), set[str]()
        for revision in Revision.objects.filter(artifact=page_id).order_by("version").iterator(20):
            content = set(_sentences(revision.content.as_dict())) - seen
            labels = set(_sentences([revision.summary, revision.source_author])) - seen - content
            seen |= content
            if revision.pk in ids:
                added.content.update(dict.fromkeys(content, revision.created_at))
                added.labels.update(labels)
        yield added


def is_distinctive(sentence: str) -> bool:
    words = words_of(sentence).split()
    is_sentence = len(words) >= FEWEST_WORDS and len(" ".join(words)) >= FEWEST_CHARACTERS
    return is_sentence or any(len(word) >= _LONG_WORD for word in words)


def fingerprints_of(whole: Whole, key: Key, tag: str, progress: Progress) -> list[Fingerprint]:
    first_written: dict[Fingerprint, datetime] = {}
    for done, (sentence, when) in enumerate(_dated_sentences(whole)):
        progress.report("Collecting its sentences", done)
        # As it is written and as it is read, since either may have been copied.
        *_, shown = readings(sentence)
        for form in filter(is_distinctive, {sentence, shown.text}):
            for one in of_text(key, form, tag=tag):
                first_written[one] = min(when, first_written.get(one, when))
    finder = Finder(key, first_written)
    borrowed = set()
    for done, (text, when) in enumerate(_others_texts(whole) if first_written else ()):
        progress.report("Leaving out what others wrote first", done)
        borrowed |= {one for _, _, one in finder.matches(text) if when < first_written[one]}
    # A contract's template is on every page that was started from it.
    contracts = joined(list(SpaceContract.objects.values_list("definition", flat=True)))
    borrowed |= {one for _, _, one in finder.matches(contracts)}
    hashes = _original_files(whole).exclude(size=0).values_list("sha256", flat=True)
    files = [of_file(key, sha256, tag=tag) for sha256 in sorted(set(hashes))]
    return [*(one for one in first_written if one not in borrowed), *files]


def _original_files(whole: Whole) -> QuerySet[Attachment]:
    if whole.takes_earlier_copies:
        return whole.attachments
    same = _others_files(whole).filter(sha256=OuterRef("sha256"))
    return whole.attachments.exclude(Exists(same.filter(created_at__lt=OuterRef("created_at"))))


def _others_files(whole: Whole) -> QuerySet[Attachment]:
    return Attachment.objects.exclude(pk__in=whole.attachments.values("pk")).exclude(file="")


def _dated_sentences(whole: Whole) -> Iterator[tuple[str, datetime]]:
    # Every import's report has the same wording.
    for added in added_by(whole.revisions.exclude(artifact__fields__has_key="import_report")):
        yield from added.content.items()
    for model in (Snapshot, Comment):
        for text, when in _dated_texts(model, whole.rows_of(model)):
            yield from ((sentence, when) for sentence in set(_sentences(text)))


def _others_texts(whole: Whole) -> Iterator[tuple[str, datetime]]:
    for model in _TEXTS:
        rows: QuerySet[Any] = model._base_manager.exclude(pk__in=whole.rows_of(model).values("pk"))
        yield from _dated_texts(model, rows.exclude(via=Via.DREAM) if model is Revision else rows)
    for name, when in _others_files(whole).values_list("file", "created_at"):
        yield from ((text, when) for text in FileTexts(stored_bytes(name)))


def _dated_texts(model: type[Model], rows: QuerySet[Any]) -> Iterator[tuple[str, datetime]]:
    labels = [] if model is Comment else ["title"]
    labels += ["description"] if model is Revision else []
    for when, *texts in rows.values_list("created_at", _TEXTS[model], *labels).iterator(100):
        yield "\n".join(texts), when


def _sentences(value: Any) -> Iterator[str]:
    for text in strings_in(value):
        yield from (text[start:end] for start, end in sentences_in(text))


def sentences_in(text: str) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text):
        masked = FOOTNOTE_MARKER.sub(lambda marker: " " * len(marker[0]), line[1])
        for start, end in sentence_spans(masked):
            if LETTER.search(MARKER.sub("", masked[start:end])):
                yield line.start(1) + start, line.start(1) + end
