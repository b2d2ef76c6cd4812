"""The private hosts, networks and folders that site admins have opened to imports."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from ingest.models import AllowedAddress
from ingest.origins.reach import Reach, allowance
from kb.access import Actor, get_visible, require_site_admin
from kb.actions.audit import record_event
from kb.content import one_line

_LONGEST_ENTRY = 500


def visitors_reach() -> Reach:
    """For any address that came through the browser or the API, a site admin's too."""
    entries = AllowedAddress.objects.values_list("entry", flat=True)
    return Reach(tuple(entries), closed_folder=settings.LOREWELL_HOME)


def allowed_addresses(actor: Actor) -> QuerySet[AllowedAddress]:
    require_site_admin(actor, "choose what imports may reach")
    return AllowedAddress.objects.order_by("entry")


@transaction.atomic
def allow_address(*, actor: Actor, entry: str) -> AllowedAddress:
    rows = allowed_addresses(actor)
    row, _ = rows.get_or_create(entry=allowance(one_line(entry, "The address", _LONGEST_ENTRY)))
    record_event(actor, "import_address.allowed", row, space_id=None)
    return row


@transaction.atomic
def forbid_address(*, actor: Actor, address_id: str) -> None:
    row = get_visible(allowed_addresses(actor), "address", pk=address_id)
    record_event(actor, "import_address.forbidden", row, space_id=None)
    row.delete()
