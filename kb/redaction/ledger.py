"""The ledger as a file, to apply later redactions to an old backup. It holds no text."""

import json
from dataclasses import dataclass
from typing import Annotated, Literal

from django.db import transaction
from django.utils import timezone
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from kb.access import Actor
from kb.actions.accounts import operator
from kb.actions.audit import record_event
from kb.errors import InvalidInput
from kb.json_text import json_digest
from kb.models import Redaction
from kb.redaction.fingerprints import Fingerprint, Key
from kb.redaction.requests import finish_now, redactions_for

FORMAT = "lorewell-ledger"
VERSION = 1
LARGEST_LEDGER = 256 * 2**20
_NOT_A_LEDGER = "That is not a ledger. `lorewell redactions --export FILE` writes one."


class Entry(BaseModel):
    id: Annotated[str, Field(pattern="^[a-z0-9]{12}$")]
    scope: Literal["text", "pattern", "source", "person", "file"]
    subject_id: Annotated[str, Field(pattern="^[a-z0-9]{0,24}$")]
    up_to: AwareDatetime
    confirmed_at: AwareDatetime
    lifted_at: AwareDatetime | None
    key_id: str
    fingerprints: list[Fingerprint]


@dataclass(frozen=True)
class Ledger:
    entries: list[Entry]

    def fits(self, secret_key: str) -> bool:
        return all(entry.key_id == Key(secret_key).id for entry in self.entries)


def export_ledger() -> bytes:
    rows = Redaction.objects.confirmed().order_by("confirmed_at").values(*Entry.model_fields)
    entries = [Entry(**row).model_dump(mode="json") for row in rows]
    whole = {
        "format": FORMAT,
        "version": VERSION,
        "sha256": json_digest(entries),
        "entries": entries,
    }
    return json.dumps(whole, separators=(",", ":")).encode() + b"\n"


def download_ledger(*, actor: Actor) -> bytes:
    count = redactions_for(actor).exclude(confirmed_at=None).count()
    assert actor.user
    record_event(actor, "redaction.ledger_exported", actor.user, space_id=None, redactions=count)
    return export_ledger()


def read_ledger(content: bytes) -> Ledger:
    if len(content) > LARGEST_LEDGER:
        raise InvalidInput(f"A ledger may have at most {LARGEST_LEDGER // 2**20} MB.")
    try:
        whole = json.loads(content)
    except (ValueError, RecursionError):
        is_cut = FORMAT.encode() in content[:100]
        raise InvalidInput(
            "The ledger is cut short or damaged." if is_cut else _NOT_A_LEDGER
        ) from None
    if not isinstance(whole, dict) or whole.get("format") != FORMAT:
        raise InvalidInput(_NOT_A_LEDGER)
    if whole.get("version") != VERSION:
        raise InvalidInput("The ledger is from a later version of Lorewell. Upgrade first.")
    if whole.get("sha256") != json_digest(whole.get("entries")):
        raise InvalidInput("The ledger is damaged: its checksum does not match.")
    try:
        return Ledger([Entry.model_validate(entry) for entry in whole["entries"]])
    except (ValidationError, TypeError):
        raise InvalidInput("The ledger is damaged: an entry is not valid.") from None


def apply_ledger(ledger: Ledger) -> int:
    """Purges what this site has not, holds or no holds. Gives the number of redactions run."""
    if any(entry.key_id != Key().id for entry in ledger.entries):
        raise InvalidInput("The ledger is from a site with another secret key, so finds nothing.")
    actor = operator()
    with transaction.atomic():
        for entry in ledger.entries:
            _adopt(actor, entry)
    count = Redaction.objects.unfinished().count()
    finish_now(actor=actor)
    return count


def _adopt(actor: Actor, entry: Entry) -> None:
    """One that was lifted is still purged from the old backup, as it was from the live site."""
    known = Redaction.objects.confirmed().filter(pk=entry.id)
    if known.exists():
        known.filter(lifted_at=None).update(lifted_at=entry.lifted_at)
        return
    # The backup may have been taken between its preview and its confirmation.
    Redaction.objects.filter(pk=entry.id).delete()
    redaction = Redaction.objects.create(
        **entry.model_dump(), previewed_at=timezone.now(), reason="Applied from a ledger"
    )
    record_event(actor, "redaction.confirmed", redaction, space_id=None, scope=entry.scope)
