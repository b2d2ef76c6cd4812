"""Tags and filters that every template has."""

import re
from datetime import datetime

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timesince

from kb.models import Revision, Via
from kb.texts import counted

register = template.Library()
register.filter(counted)

_TONES = {
    **dict.fromkeys(["accepted", "fixed", "supported", "done", "approved"], "good"),
    **dict.fromkeys(["candidate", "stale", "superseded", "queued", "running", "warning"], "warn"),
    "correction": "warn",
    "suspended": "bad",
    "unverified": "warn",
    **dict.fromkeys(["rejected", "contradicted", "missing", "failed", "error"], "bad"),
}


@register.simple_tag
def chip(word: str) -> SafeString:
    """A status, verdict or kind, coloured by what it means."""
    label = word.replace("-", " ").capitalize()
    return format_html('<span class="chip {}">{}</span>', _TONES.get(word, ""), label)


@register.simple_tag(takes_context=True)
def administration_tab(context: template.RequestContext, route: str, label: str) -> SafeString:
    """It is the current one at its own address, and at those below it."""
    address = reverse(route)
    is_current = f"{context.request.path}/".startswith(f"{address}/")
    current = mark_safe(' aria-current="page"' if is_current else "")
    return format_html('<a href="{}"{}>{}</a>', address, current, label)


@register.filter
def with_code(text: str) -> SafeString:
    """Titles and descriptions are plain text, except for `code`."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def ago(moment: datetime) -> SafeString:
    is_fresh = (timezone.now() - moment).total_seconds() < 60
    words = "just now" if is_fresh else f"{timesince(moment, depth=1)} ago"
    exact = f"{moment:%d %B %Y, %H:%M} UTC"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact, words)


@register.filter
def byline(change: Revision) -> str:
    """Who or what made a revision or a proposal."""
    if written_by := getattr(change, "source_author", ""):
        return f"{written_by} (imported)"
    person = change.author.name if change.author else ""
    return {
        Via.AGENT.value: f"{person}’s agent",
        Via.IMPORT.value: f"{person}’s import",
        Via.DREAM.value: "dreaming",
    }.get(change.via, person)
