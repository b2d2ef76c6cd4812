"""An event's details in plain words."""

from typing import Any

from django.apps import apps
from django.template.defaultfilters import filesizeformat

from kb.models import AuditEvent, Role
from kb.texts import counted

# The event's sentence has these already.
_SAID = {"held_id", "is_active", "is_admin", "is_lifted", "is_on", "page"}
_SAID_BY_TOPIC = {"changeset": "kind", "hold": "kind", "redaction": "scope"}
_FORMS = {
    "applies_to": "policy: {}",
    "count": "{:,} in all",
    "days": "after {:,} days",
    "holds": "past {:,} legal holds",
    "made_at": "made {}",
    "method": "by {}",
    "most_per_person": "at most {:,} a person",
    "remaining": "{:,} remaining",
    "starts_on": "from {}",
    "status": "{}",
    "version": "version {}",
}


def facts_of(event: AuditEvent) -> list[str]:
    details = {name: value for name, value in event.details.items() if _tells(name, value)}
    if "approved_version" in details:
        details["version"] = details.pop("approved_version")
    details.pop(_SAID_BY_TOPIC.get(event.action.partition(".")[0]), None)
    purged = []
    if event.action == "retention.purged":
        purged = [_rows(details.pop("count"), details.pop("rows"))]
    # Counts first. PostgreSQL keeps the details in an order of its own.
    names = sorted(details, key=lambda name: (isinstance(details[name], str), name))
    return purged + [_fact(name, details[name]) for name in names]


def _tells(name: str, value: Any) -> bool:
    is_empty = value is None or value is False or value == "" or (name, value) == ("holds", 0)
    return not is_empty and name not in _SAID


def _rows(count: int, model_name: str) -> str:
    nouns = {model._meta.model_name: model._meta.verbose_name for model in apps.get_models()}
    return counted(count, "page" if model_name == "artifact" else str(nouns.get(model_name, "row")))


def _fact(name: str, value: Any) -> str:
    words = name.replace("_", " ").removeprefix("is ")
    if name == "role" and value in Role.values:
        return Role(value).label.lower()
    if name == "bytes":
        return filesizeformat(value)
    if value is True:
        return words
    is_count = isinstance(value, int)
    if name in _FORMS and (is_count or ":," not in _FORMS[name]):
        text = _FORMS[name].format("single sign-on" if value == "oidc" else value)
    else:
        text = f"{value:,} {words}" if is_count and name.endswith("s") else f"{words}: {value}"
    return text.removesuffix("s") if value == 1 else text
