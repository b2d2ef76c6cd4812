"""An import's report as Markdown, in the sections that the `review` contract asks for.

It takes the report as JSON, which is how a run keeps it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ingest.readers.prose import flattened, shorten
from kb.markup.fences import inline_code
from kb.markup.plain import escape_markdown
from kb.texts import counted

Json = Mapping[str, Any]

MOST_LISTED = 20
_MOST_EXAMPLES = 3
_LONGEST_NAME = 100
_LONGEST_REASON = 240
_QUOTED = re.compile("“[^“”]*”")
# Beyond what escape_markdown covers: bare addresses, and Obsidian's and TeX's marks.
_ALSO_LIVE = re.compile(r":(?=//)|[$^]|%(?=%)|=(?==)")


def headline(report: Json) -> str:
    pages, evidence = report["pages"], report.get("evidence", 0)
    came = [counted(pages, "page")] if pages or not evidence else []
    came += [counted(evidence, "piece of evidence,pieces of evidence")] if evidence else []
    skipped, lost = len(report["skipped"]), report["links"]["lost"]
    return (
        f"{' and '.join(came)} came in. "
        f"{counted(skipped, 'item was,items were') if skipped else 'No item was'} skipped, "
        f"and {counted(lost, 'link was,links were') if lost else 'no link was'} lost."
    )


def report_body(report: Json, *, source_id: str) -> str:
    parts = [
        "## Summary",
        *_summary(report),
        "## Limitations",
        *(list(_limitations(report)) or ["Nothing was skipped, scrubbed, lost or unconverted."]),
        "## Connections",
        *(
            list(_connections(report))
            or ["No likely duplicate, and no link with other pages here."]
        ),
        # Spelled out, since reversing a route would make a command load every view.
        f"For longer lists, open an import on [its source](/sources/{source_id})’s screen.",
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
    outcomes = {"new": "created", "updated": "updated", "unchanged": "unchanged"}
    changes = ", ".join(f"{report[key]:,} {word}" for word, key in outcomes.items() if report[key])
    kinds = ", ".join(f"{_text(kind)} {count:,}" for kind, count in report["kinds"].items())
    by_kind = f" By kind: {kinds}." if report["kinds"].keys() - {"note"} else ""
    rows = [
        ("Pages", report["pages"], f"{changes}.{by_kind}"),
        ("Earlier versions", report["revisions"], "With their authors and dates."),
        ("Other names", report.get("aliases", 0), "Redirects and aliases, which links can use."),
        ("Comments", report["comments"], "Under their pages."),
        ("Evidence", report["evidence"], "Can be searched and cited, but is no page."),
        ("Attachments", report["attachments"], "Images and other files."),
        ("Links that resolve", report["links"]["resolved"], "Each target counts once a page."),
    ]
    table = [f"| {name} | {count:,} | {note} |" for name, count, note in rows if count]
    if table:
        yield "\n".join(["| Came in | Count | Notes |", "|---|--:|---|", *table])
    if restricted := report["restricted"]["pages"]:
        yield f"The source restricted {counted(restricted, 'page')}, now kept in a private space."


def _limitations(report: Json) -> Iterator[str]:
    links, skipped, restricted = report["links"], report["skipped"], report["restricted"]
    groups = grouped_by_reason(skipped)
    reasons = [skipped_line(items, _code, _reason) for _, items in groups[:MOST_LISTED]]
    yield from _part("Skipped", len(skipped), "", reasons, len(groups))
    others = report["other_files"]
    yield from _part(
        "Other files left out",
        others,
        "They are not pages, and no page links to them.",
        [_code(path) for path in report.get("other_paths", [])[:MOST_LISTED]],
        others,
    )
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
        (
            "Links we lost",
            links["lost"],
            "The source has these targets, but they did not come in.",
            "lost_links",
        ),
        (
            "Links broken in the source",
            links["broken_in_source"],
            "The source does not have these targets either.",
            "broken_links",
        ),
    ):
        targets = _by_detail(report[key])
        wanted = commonest({target: len(pages) for target, pages in targets.items()})
        rows = [f"{_code(target)} on {_pages(targets[target])}" for target in wanted]
        unlisted = count - sum(len(targets[target]) for target in wanted)
        yield from _part(title, count, note, rows, len(rows) + unlisted)
    places = _by_detail(report["unconverted_pages"])
    labels = report["unconverted"]
    yield from _part(
        "Not converted",
        sum(labels.values()),
        "Each stays on its page as a labelled placeholder.",
        [
            f"{_code(label)}: {labels[label]:,}"
            + (f", on {_pages(places[label])}" if label in places else "")
            for label in commonest(labels)
        ],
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


def skipped_line(
    items: Sequence[Json], path: Callable[[str], str] = str, reason: Callable[[str], str] = str
) -> str:
    """For one group of `grouped_by_reason`."""
    first = items[0]
    if any(item["reason"] != first["reason"] for item in items):
        names = f"{path(first['path'])}, and {len(items) - 1:,} more like it"
    else:
        names = _some([path(item["path"]) for item in items[:_MOST_EXAMPLES]], len(items))
    return f"{names}: {reason(first['reason'])}"


def _by_detail(rows: Sequence[Json]) -> dict[str, list[Json]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row["detail"]].append(row)
    return groups


def _pages(pages: Sequence[Json]) -> str:
    return _some([_page(page) for page in pages[:_MOST_EXAMPLES]], len(pages))


def _some(names: list[str], of: int) -> str:
    return ", ".join(names) + (f" and {of - len(names):,} more" if of > len(names) else "")


def _reason(reason: str) -> str:
    return _text(reason, _LONGEST_REASON)


def _page(page: Json) -> str:
    return _link(page["id"], page["title"])


def _link(page_id: str, title: str) -> str:
    # With a query, this is a screen's address and no wiki link, so the page gains no backlink.
    return f"[{_text(title)}](/p/{page_id}?from=report)"


def _text(text: str, longest: int = _LONGEST_NAME) -> str:
    return _ALSO_LIVE.sub(r"\\\g<0>", escape_markdown(shorten(flattened(text), longest)))


def _code(text: str) -> str:
    return inline_code(shorten(flattened(text), _LONGEST_NAME) or "?")
