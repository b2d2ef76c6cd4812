"""Conversations. Each thread is one piece of evidence, and none is a page."""

from ingest.documents import Format
from ingest.readers.threads import github, slack

FORMATS = [
    Format(name="slack", label="Slack export", detect=slack.is_export, read=slack.read_export),
    Format(
        name="github-issues",
        label="GitHub issues",
        detect=github.is_export,
        read=github.read_export,
    ),
]
