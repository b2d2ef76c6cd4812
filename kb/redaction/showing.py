"""A preview and a receipt, in words."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.apps import apps
from django.db.models import BooleanField, Count, ExpressionWrapper, Model, Q, QuerySet

from kb.backup.kept import kept_backups
from kb.contracts.findings import TRIGGER_FIELDS
from kb.holders import Treatment, fields_by_model
from kb.models import Artifact, Attachment, Redaction, RedactionPlace, Source, Status, User
from kb.redaction.files import FileTexts
from kb.redaction.finder import Finder
from kb.redaction.markers import redacted
from kb.redaction.rewriting import FILES_REMOVED, WITHDRAWN
from kb.redaction.scanning import stored_bytes
from kb.redaction.values import joined, strings_in
from kb.texts import counted

OUT_OF_REACH = (
    "Backups made before now. `lorewell restore --ledger` purges one as it is restored.",
    "The database’s logs, its write-ahead log and any replica’s archives.",
    "Old rows inside the database’s files, until a vacuum.",
    "Exports, and agent files that were compiled into repositories, with their history.",
    "What a model provider or an agent has already been sent.",
    "The places that it was imported from.",
    "Text inside images, encrypted files and Base64, and other people’s paraphrases.",
)
_NOUNS = {
    "kb.Artifact": "page",
    "kb.Revision": "version",
    "kb.Snapshot": "imported file",
    "kb.Attachment": "attachment",
    "kb.TranscriptStep": "transcript’s step,transcripts’ steps",
    "kb.User": "account",
    "kb.SearchEntry": "search entry,search entries",
    "kb.Passage": "search passage",
    "kb.ModelReply": "cached model reply,cached model replies",
    "kb.CueVectors": "cue’s vector,cues’ vectors",
    "kb.CacheEntry": "cache entry,cache entries",
    "kb.Feedback": "piece of feedback,pieces of feedback",
    "kb.Repository": "repository,repositories",
    "account.EmailAddress": "account’s address,accounts’ addresses",
    "ingest.ImportRun": "import’s record,imports’ records",
    "ingest.ImportedPage": "base for the next import,bases for the next import",
    "dreaming.PageReading": "dream’s reading,dreams’ readings",
    "django_q.Task": "task’s record,tasks’ records",
    WITHDRAWN: "citation withdrawn,citations withdrawn",
    FILES_REMOVED: "file removed,files removed",
}
_CONTEXT = 70
_LONGEST_SHOWN = 200
_EXCERPTS_PER_PLACE = 3


@dataclass(frozen=True)
class Excerpt:
    before: str
    found: str
    after: str


@dataclass(frozen=True)
class ShownPlace:
    what: str
    name: str
    space: str
    url: str
    is_removed: bool
    excerpts: list[Excerpt]


def noun_for(label: str) -> str:
    """As the `counted` filter takes it."""
    return _NOUNS.get(label) or str(apps.get_model(label)._meta.verbose_name)


def counts_of_places(redaction: Redaction) -> list[tuple[int, str]]:
    groups = redaction.places.values_list("model_label", "is_derived").annotate(rows=Count("pk"))
    return [(rows, noun_for(label)) for label, _, rows in groups.order_by("is_derived", "-rows")]


def counts_purged(redaction: Redaction) -> list[tuple[int, str]]:
    ordered = sorted(redaction.purged.items(), key=lambda item: (-item[1], item[0]))
    return [(rows, noun_for(label)) for label, rows in ordered]


def cautions(redaction: Redaction, finder: Finder) -> list[str]:
    """What would stop working, for a preview."""
    accounts = redaction.places.filter(model_label="kb.User").count()
    pages = Artifact.objects.filter(pk__in=redaction.places.values("artifact"), trashed_at=None)
    steering = pages.filter(status=Status.ACCEPTED, approved__kind__in=["cue", "instruction"])
    disarmed = sum(
        finder.holds(joined([fields.get(name) for name in TRIGGER_FIELDS]))
        for fields in steering.values_list("approved__fields", flat=True)
    )
    lines = {
        f"It is in the name or address of {counted(accounts, 'account')}. "
        "Nobody can sign in with an address that has been redacted.": accounts,
        f"It is in a command, path or error of {counted(disarmed, 'cue or rule,cues or rules')}. "
        "Those triggers will match nothing, even to block, until they are edited.": disarmed,
    }
    return [line for line, count in lines.items() if count]


def places_in_order(redaction: Redaction) -> QuerySet[RedactionPlace]:
    """Page by page, each before its versions, and last what is only derived."""
    is_not_page = ExpressionWrapper(~Q(model_label="kb.Artifact"), BooleanField())
    places = redaction.places.select_related("artifact", "space").defer("artifact__body")
    return places.order_by("is_derived", "artifact__title", "artifact", is_not_page, "pk")


def show_places(
    places: Iterable[RedactionPlace], finder: Finder, *, with_text: bool
) -> list[ShownPlace]:
    """A page's versions and copies mostly say the same, so each excerpt is given once."""
    shown, seen = [], set[tuple[str | None, Excerpt]]()
    for place in places:
        one = _show_place(place, finder, with_text=with_text)
        new = [excerpt for excerpt in one.excerpts if (place.artifact_id, excerpt) not in seen]
        seen.update((place.artifact_id, excerpt) for excerpt in new if place.artifact_id)
        shown.append(replace(one, excerpts=new))
    return shown


def _show_place(place: RedactionPlace, finder: Finder, *, with_text: bool) -> ShownPlace:
    model = apps.get_model(place.model_label)
    row = model._base_manager.filter(pk=place.row_id).first()
    what = noun_for(place.model_label).partition(",")[0].capitalize()
    if place.model_label == "kb.Revision" and row:
        what += f" {row.version}"
    names = (getattr(place.artifact or row, name, "") for name in ("title", "path", "name"))
    name, space = next(filter(None, names), ""), place.space.name if place.space else ""
    linked = next((one for one in (row, place.artifact) if hasattr(one, "get_absolute_url")), None)
    url = linked.get_absolute_url() if linked else ""
    if not with_text:
        name, space, url = (redacted(text, finder) for text in (name, space, url))
    is_quoted = with_text and not (place.is_removed or place.is_derived)
    excerpts = _excerpts(row, finder) if row and is_quoted else []
    return ShownPlace(what, name, space, url, place.is_removed, excerpts)


def subject_name(redaction: Redaction) -> str:
    """As it is now, so never what was purged."""
    models: dict[str, Any] = {"source": Source, "person": User, "file": Attachment}
    model = models.get(redaction.scope)
    subject = model.objects.filter(pk=redaction.subject_id).first() if model else None
    return str(subject.name) if subject else ""


def receipt_of(redaction: Redaction) -> dict[str, Any]:
    """It holds no text but the reason, which was itself redacted."""
    moments = ("confirmed_at", "finished_at", "vacuumed_at", "lifted_at")
    scan = ("rows", "files", "unread_files", "remaining")
    return {
        "id": redaction.pk,
        "state": redaction.state,
        "scope": redaction.scope,
        "reason": redaction.reason,
        "by": redaction.requested_by_id,
        **{name: (at := getattr(redaction, name)) and at.isoformat() for name in moments},
        "purged": redaction.purged,
        "scan": {name: redaction.scanned.get(name, 0) for name in scan},
        "despite_holds": redaction.hold_ids,
        "older_backups": older_backups(redaction),
        "out_of_reach": list(OUT_OF_REACH),
    }


def older_backups(redaction: Redaction) -> list[str]:
    """Of those that the site keeps, the ones that may hold the text."""
    until = redaction.finished_at
    return [one.name for one in kept_backups() if until is None or one.made_at < until]


def _excerpts(row: Model, finder: Finder) -> list[Excerpt]:
    names = fields_by_model(Treatment.REWRITE).get(type(row), [])
    texts = list(strings_in([getattr(row, name) for name in names]))
    if isinstance(row, Attachment) and row.file.name:
        texts += FileTexts(stored_bytes(row.file.name))
    excerpts: dict[Excerpt, None] = {}
    for text in texts:
        for start, end, _ in finder.spans(text)[: _EXCERPTS_PER_PLACE - len(excerpts)]:
            before = ("…" if start > _CONTEXT else "") + text[max(0, start - _CONTEXT) : start]
            after = text[end : end + _CONTEXT] + ("…" if end + _CONTEXT < len(text) else "")
            found = text[start:end][:_LONGEST_SHOWN] + ("…" if end - start > _LONGEST_SHOWN else "")
            excerpts[Excerpt(before, found, after)] = None
    return list(excerpts)
