"""An import's report as Markdown, in the sections that the `review` contract asks for.

It takes the report as JSON, which is how a run keeps it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ingest.readers.prose import one_line, shorten
from kb.markup.plain import escape_markdown
from kb.templatetags.lorewell import counted

Json = Mapping[str, Any]

MOST_LISTED = 20
_MOST_EXAMPLES = 3
_LONGEST_NAME = 100
_LONGEST_REASON = 240
_QUOTED = re.compile("“[^“”]*”")
# Beyond what escape_markdown covers: bare addresses, and Obsidian's and TeX's marks.
_ALSO_LIVE = re.compile(r":(?=//)|[$^]|%(?=%)|=(?==)")


def headline(report: Json) -> str:
    pages = counted(report["pages"], "page")
    if report.get("evidence"):
        pages += f" and {counted(report['evidence'], 'piece of evidence,pieces of evidence')}"
    return (
        f"{pages} came in, with {counted(len(report['skipped']), 'item')} skipped "
        f"and {counted(report['links']['lost'], 'link')} lost."
    )


def report_body(report: Json, *, source_id: str) -> str:
    parts = [
        "## Summary",
        *_summary(report),
        "## Limitations",
        *(list(_limitations(report)) or ["Nothing was skipped, scrubbed, lost or unconverted."]),
        "## Connections",
        *(list(_connections(report)) or ["It neither repeats nor meets any other page here."]),
        # Spelled out, since reversing a route would make a command load every view.
        f"Each import of [its source](/sources/{source_id}) has the longer lists.",
    ]
    return "\n\n".join(parts) + "\n"


def grouped_by_reason(skipped: Sequence[Json]) -> list[tuple[str, list[Json]]]:
    """Largest first. Reasons that differ only in a name that they quote are one."""
    groups = defaultdict(list)
    for item in skipped:
        groups[_QUOTED.sub("“…”", item["reason"])].append(item)
    return [
        (items[0]["reason"] if len({item["reason"] for item in items}) == 1 else reason, items)
        for reason, items in sorted(groups.items(), key=lambda group: -len(group[1]))
    ]


def _summary(report: Json) -> Iterator[str]:
    commit = f" at commit {report['commit'][:12]}" if report["commit"] else ""
    yield f"Read as {_text(report['format_label'] or report['format'])}{commit}."
    kinds = ", ".join(f"{_text(kind)} {count:,}" for kind, count in report["kinds"].items())
    changes = "{created:,} new, {updated:,} updated, {unchanged:,} unchanged".format(**report)
    rows = [
        ("Pages", report["pages"], f"{changes}. {kinds and f'By kind: {kinds}.'}"),
        ("Earlier versions", report["revisions"], "With their authors and dates."),
        ("Other names", report.get("aliases", 0), "Redirects and aliases, which links can use."),
        ("Comments", report["comments"], ""),
        ("Evidence", report["evidence"], "Can be searched and cited, but is no page."),
        ("Attachments", report["attachments"], ""),
        ("Links that resolve", report["links"]["resolved"], ""),
    ]
    table = [f"| {name} | {count:,} | {note} |" for name, count, note in rows if count]
    if table:
        yield "\n".join(["| Came in | Count | Notes |", "|---|--:|---|", *table])
    if restricted := report["restricted"]["pages"]:
        yield f"The source restricted {counted(restricted, 'page')}, now kept in a private space."


def _limitations(report: Json) -> Iterator[str]:
    links, skipped, restricted = report["links"], report["skipped"], report["restricted"]
    groups = grouped_by_reason(skipped)
    reasons = [
        f"{_examples(items)}: {_text(reason, _LONGEST_REASON)}"
        for reason, items in groups[:MOST_LISTED]
    ]
    yield from _part("Skipped", len(skipped), "", reasons, len(groups))
    if others := report["other_files"]:
        yield f"{counted(others, 'other file')} stayed out: not pages, and not linked from one."
    if restricted["skipped"]:
        yield f"{counted(restricted['skipped'], 'restricted item')} could not be stored."
    if restricted["links"]:
        yield f"Links between open and restricted pages stay red: {restricted['links']:,}."
    files = report["scrubbed"]
    yield from _part(
        "Secrets scrubbed",
        sum(file["secrets"] for file in files),
        "They were not stored. They are still in the source, so replace them there.",
        [f"{_code(f['path'])}: {f['secrets']:,}" for f in files[:MOST_LISTED]],
        len(files),
    )
    for title, count, note, key in (
        ("Links we lost", links["lost"], "The source has these targets.", "lost_links"),
        (
            "Links broken in the source",
            links["broken_in_source"],
            "The source does not have these targets either.",
            "broken_links",
        ),
    ):
        rows = [f"{_code(link['detail'])} on {_page(link)}" for link in report[key][:MOST_LISTED]]
        yield from _part(title, count, note, rows, count)
    labels = report["unconverted"]
    yield from _part(
        "Not converted",
        sum(labels.values()),
        "Each stays on its page as a labelled placeholder.",
        [f"{_code(label)}: {labels[label]:,}" for label in commonest(labels)],
        len(labels),
    )
    for title, note, key in (
        ("Edited on both sides", "The source’s change waits for review.", "conflicts"),
        ("No longer in the source", "The pages stay, and say so.", "removed_at_source"),
        ("Rejected before", "These were not offered again.", "rejected_before"),
    ):
        pages = report[key]
        yield from _part(title, len(pages), note, list(map(_page, pages[:MOST_LISTED])), len(pages))


def _connections(report: Json) -> Iterator[str]:
    for title, key in (("Likely duplicates", "duplicates"), ("With the library", "connections")):
        count = report[key]["count"]
        rows = [
            f"{_page(pair)} {pair['how']} {_link(pair['other_id'], pair['other_title'])}"
            for pair in report[key]["listed"][:MOST_LISTED]
        ]
        yield from _part(title, count, "", rows, count)


def _part(title: str, count: int, note: str, rows: list[str], of: int) -> Iterator[str]:
    if count:
        more = [f"and {of - len(rows):,} more"] if rows and of > len(rows) else []
        listing = "\n".join(f"- {row}" for row in rows + more)
        yield from filter(None, [f"### {title}: {count:,}", note, listing])


def commonest(counts: Mapping[str, int]) -> list[str]:
    return sorted(counts, key=lambda label: (-counts[label], label))[:MOST_LISTED]


def _examples(items: list[Json]) -> str:
    paths = ", ".join(_code(item["path"]) for item in items[:_MOST_EXAMPLES])
    more = len(items) - _MOST_EXAMPLES
    return f"{paths} and {more:,} more" if more > 0 else paths


def _page(page: Json) -> str:
    return _link(page["id"], page["title"])


def _link(page_id: str, title: str) -> str:
    # With a query, this is a screen's address and no wiki link, so the page gains no backlink.
    return f"[{_text(title)}](/p/{page_id}?from=report)"


def _text(text: str, longest: int = _LONGEST_NAME) -> str:
    return _ALSO_LIVE.sub(r"\\\g<0>", escape_markdown(shorten(one_line(text), longest)))


def _code(text: str) -> str:
    line = shorten(one_line(text), _LONGEST_NAME) or "?"
    ticks = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"
