"""Keeps a restore from bringing back text that was redacted after the backup was made."""

from django.conf import settings
from django.db import DatabaseError, connection, transaction

from kb.errors import LorewellError
from kb.models import Redaction
from kb.redaction.ledger import Ledger, apply_ledger, export_ledger, read_ledger
from kb.texts import counted


def site_ledger() -> Ledger:
    """That of the site which is about to be replaced."""
    if Redaction._meta.db_table not in connection.introspection.table_names():
        return Ledger([])
    try:
        with transaction.atomic():
            return read_ledger(export_ledger())
    except (DatabaseError, ValueError) as error:
        raise LorewellError(
            "This site's ledger of redactions cannot be read. Add --ignore-site-ledger, and name "
            "an exported one with --ledger, or the text that it redacted will come back."
        ) from error


def require_fit(ledger: Ledger, key: str) -> None:
    if not ledger.fits(key):
        raise LorewellError(
            "The ledger is from a site with another secret key, so would find nothing. "
            "Nothing was changed."
        )


def apply_ledgers(*ledgers: Ledger) -> tuple[int, list[str]]:
    """How many redactions were run, and warnings. One that the backup caught half done counts."""
    entries = [entry for ledger in ledgers for entry in ledger.entries]
    fitting = [entry for entry in entries if Ledger([entry]).fits(settings.SECRET_KEY)]
    finished = set(Redaction.objects.exclude(finished_at=None).values_list("pk", flat=True))
    count = apply_ledger(Ledger(fitting))
    warnings = [
        f"Redaction {redaction.pk} could not purge every copy. See its receipt."
        for redaction in Redaction.objects.confirmed().exclude(pk__in=finished)
        if redaction.state != "done"
    ]
    if foreign := len(entries) - len(fitting):
        warnings.append(
            f"The replaced site had {counted(foreign, 'redaction')} under another secret key, "
            "which could not be applied to the backup."
        )
    return count, warnings
