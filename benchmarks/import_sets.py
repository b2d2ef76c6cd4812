"""Imports each of a folder's exports twice, into a temporary home, and prints what came of it.

    python -m benchmarks.import_sets FOLDER [NAME ...]

FOLDER holds the sets that EXPECTED names. Exits with 1 if a set lost more than 1% of the links that
resolve in its source, changed on its second import, or has another count than expected.
"""

import argparse
import os
import tempfile
from pathlib import Path

import django

# Pages and pieces of evidence to expect. None leaves the evidence unchecked.
EXPECTED: dict[str, tuple[int, int | None]] = {
    "mediawiki/twelfwiki-all.xml.gz": (696, None),
    "mediawiki/aawiki-20260101-pages-meta-history.xml.bz2": (507, None),
    "mediawiki/article-pear-0.10.xml": (1, None),
    "mediawiki/article-pyrus-utf16.xml": (1, None),
    "confluence-html/DOC": (135, None),
    "confluence-xml/attachhist": (2, None),
    "confluence-xml/blogs": (1, None),
    "confluence-xml/confluence8.5.6": (3, None),
    "confluence-xml/confluence80tags": (4, None),
    "confluence-xml/inlinecomments": (2, None),
    "confluence-xml/nested": (5, None),
    "confluence-xml/pageorder": (5, None),
    "confluence-xml/viewpropag": (4, None),
    "notion-markdown/Notion.Test.Export.zip": (278, None),
    "notion-html/notion-testspace.zip": (4, None),
    "obsidian/help-en": (173, None),
    "obsidian/kepano": (103, None),
    "gollum/eop": (48, None),
    "dokuwiki/merb": (116, None),
    "dokuwiki/stock": (1, None),
    "adr/madr": (21, None),
    "adr/nygard-adr-tools": (9, None),
    "adr/nygard-govuk-aws": (38, None),
    "mkdocs": (19, None),
    "sphinx": (76, None),
    "slack/viewer-testarchive": (0, None),
    "slack/slackdump-2025": (0, None),
    "github-issues/rest": (0, 2),
    "github-issues/secp256k1": (0, 40),
    "docx": (4, None),
    "pdf": (2, None),
    "agent-rules/mcp-python-sdk.zip": (2, None),
    "agent-rules/marvin.zip": (6, None),
    "agent-rules/vision-agents.zip": (1, None),
    "agent-rules/fastapi-factory-utilities.zip": (1, None),
    "commonplace": (367, None),
}
HEADINGS = (
    "Set | Format | Listed | Pages | Evidence | Skipped | Links resolved | Broken in source | Lost"
    " | Placeholders | Second import"
)


def stored_rows() -> list[int]:
    from kb.models import Artifact, Attachment, Change, Comment, Proposal, Revision, Snapshot

    models = (Artifact, Attachment, Change, Comment, Proposal, Revision, Snapshot)
    return [model.objects.count() for model in models]


def check(folder: Path, name: str, number: int) -> bool:
    from ingest.jobs import import_now
    from ingest.origins import open_origin
    from kb.actions.accounts import operator
    from kb.actions.spaces import create_space

    actor = operator()
    space = create_space(actor=actor, name=f"Set {number}")
    with open_origin(str(folder / name)) as origin:
        first = import_now(actor=actor, space=space, origin=origin).report
        rows = stored_rows()
        second = import_now(actor=actor, space=space, origin=origin).report
    is_same = stored_rows() == rows and second["unchanged"] == first["pages"]
    is_same &= second["links"] == first["links"]
    (pages, evidence), links = EXPECTED[name], first["links"]
    cells = [
        *(name, first["format"], pages, first["pages"], first["evidence"], len(first["skipped"])),
        *(links["resolved"], links["broken_in_source"], links["lost"]),
        sum(first["unconverted"].values()),
        "no change" if is_same else "CHANGED",
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    keeps_links = links["lost"] <= 0.01 * (links["resolved"] + links["lost"])
    is_whole = first["pages"] == pages and evidence in (None, first["evidence"])
    return is_same and keeps_links and is_whole


def main() -> None:
    parser = argparse.ArgumentParser(description="Import every set twice, and check the counts.")
    parser.add_argument("folder", type=Path, help="holds the sets")
    parser.add_argument("names", nargs="*", help="only the sets whose names start with these")
    options = parser.parse_args()
    names = [name for name in EXPECTED if name.startswith(tuple(options.names) or "")]
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as home:
        os.environ.update(LOREWELL_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        from config.database.session import open_database

        print(f"| {HEADINGS} |\n|---|---|{'--:|' * 8}---|")
        with open_database(migrate=True):
            failed = [name for n, name in enumerate(names) if not check(options.folder, name, n)]
    if failed:
        raise SystemExit(f"Not as expected: {', '.join(failed)}")


if __name__ == "__main__":
    main()
