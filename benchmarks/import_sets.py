"""Imports each of a folder's exports twice, into a temporary home, and prints what came of it.

    python -m benchmarks.import_sets FOLDER [NAME ...]

FOLDER holds the sets that LISTED names. Exits with 1 if a set lost more than 1% of the links that
resolve in its source, changed on its second import, or lacks a page that it did not report.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import django
from django.db.models import Q

# The pages, rule files or issues that each set's description lists. Slack's lists only messages.
LISTED: dict[str, int | None] = {
    "mediawiki/twelfwiki-all.xml.gz": 696,
    "mediawiki/aawiki-20260101-pages-meta-history.xml.bz2": 507,
    "mediawiki/article-pear-0.10.xml": 1,
    "mediawiki/article-pyrus-utf16.xml": 1,
    "confluence-html/DOC": 135,
    "confluence-xml/attachhist": 2,
    "confluence-xml/blogs": 1,
    "confluence-xml/confluence8.5.6": 3,
    "confluence-xml/confluence80tags": 4,
    "confluence-xml/inlinecomments": 2,
    "confluence-xml/nested": 5,
    "confluence-xml/pageorder": 5,
    "confluence-xml/viewpropag": 4,
    "notion-markdown/Notion.Test.Export.zip": 278,
    "notion-html/notion-testspace.zip": 4,
    "obsidian/help-en": 173,
    "obsidian/kepano": 103,
    "gollum/eop": 48,
    "dokuwiki/merb": 116,
    "dokuwiki/stock": 1,
    "adr/madr": 21,
    "adr/nygard-adr-tools": 9,
    "adr/nygard-govuk-aws": 38,
    "mkdocs": 19,
    "sphinx": 76,
    "slack/viewer-testarchive": None,
    "slack/slackdump-2025": None,
    "github-issues/rest": 2,
    "github-issues/secp256k1": 40,
    "docx": 4,
    "pdf": 2,
    "agent-rules/mcp-python-sdk.zip": 2,
    "agent-rules/marvin.zip": 6,
    "agent-rules/vision-agents.zip": 1,
    "agent-rules/fastapi-factory-utilities.zip": 1,
    "commonplace": 367,
}
HEADINGS = (
    "Set | Listed | Came in | Skipped | Links resolved | Broken in source | Lost | Placeholders"
    " | Second import"
)


def stored_rows() -> list[int]:
    from kb.models import Artifact, Attachment, Change, Comment, Proposal, Revision, Snapshot

    models = (Artifact, Attachment, Change, Comment, Proposal, Revision, Snapshot)
    return [model.objects.count() for model in models]


def check(folder: Path, name: str, *, is_verbose: bool) -> bool:
    from ingest.jobs import import_now
    from ingest.origins import open_origin
    from kb.actions.accounts import operator
    from kb.actions.spaces import create_space
    from kb.models import Artifact

    actor = operator()
    space = create_space(actor=actor, name=f"Set {list(LISTED).index(name)}")
    with open_origin(str(folder / name)) as origin:
        run = import_now(actor=actor, space=space, origin=origin)
        first = run.report
        rows = stored_rows()
        second = import_now(actor=actor, space=space, origin=origin).report
    is_same = stored_rows() == rows and second["unchanged"] == first["pages"]
    is_same &= second["links"] == first["links"]
    # A file of rules becomes a page for each section, and a source of threads has no pages.
    own = Q(source=run.source) | Q(source__restricted_part_of=run.source)
    pages = Artifact.objects.filter(own).without_folders()
    came_in = pages.values("source", "path").distinct().count() or first["evidence"]
    listed, links, skipped = LISTED[name], first["links"], len(first["skipped"])
    cells = [
        *(name, listed or "", came_in, skipped),
        *(links["resolved"], links["broken_in_source"], links["lost"]),
        sum(first["unconverted"].values()),
        "no change" if is_same else "CHANGED",
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if is_verbose:
        for one in [*first["skipped"][:20], *first["lost_links"][:20]]:
            print("   ", *one.values(), file=sys.stderr)
    keeps_links = links["lost"] <= 0.01 * (links["resolved"] + links["lost"])
    is_whole = listed is None or listed <= came_in + skipped
    return is_same and keeps_links and is_whole


def main() -> None:
    parser = argparse.ArgumentParser(description="Import every set twice, and check the counts.")
    parser.add_argument("folder", type=Path, help="holds the sets")
    parser.add_argument("names", nargs="*", help="only the sets whose names start with these")
    parser.add_argument("--verbose", action="store_true", help="list what was skipped or lost")
    options = parser.parse_args()
    names = [name for name in LISTED if name.startswith(tuple(options.names) or "")]
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as home:
        os.environ.update(LOREWELL_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        from config.database.session import open_database

        print(f"| {HEADINGS} |\n|---|{'--:|' * 7}---|")
        with open_database(migrate=True):
            failed = [
                name
                for name in names
                if not check(options.folder, name, is_verbose=options.verbose)
            ]
    if failed:
        raise SystemExit(f"Not as expected: {', '.join(failed)}")


if __name__ == "__main__":
    main()
