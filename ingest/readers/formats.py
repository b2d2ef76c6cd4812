"""Which format a source is in."""

from ingest.documents import Files, Format
from ingest.readers import (
    confluence,
    dokuwiki,
    exported,
    gollum,
    markdown,
    mediawiki,
    notion,
    obsidian,
    repositories,
    standalone,
    threads,
)

# Those with the surest signs come first.
FORMATS: list[Format] = [
    *exported.FORMATS,
    *confluence.FORMATS,
    *notion.FORMATS,
    *mediawiki.FORMATS,
    *dokuwiki.FORMATS,
    *threads.FORMATS,
    *obsidian.FORMATS,
    *gollum.FORMATS,
    *repositories.FORMATS,
    *standalone.FORMATS,
    *markdown.FORMATS,
]


def detect_format(files: Files) -> Format | None:
    return next((candidate for candidate in FORMATS if candidate.detect(files)), None)
