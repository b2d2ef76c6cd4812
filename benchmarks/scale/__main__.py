"""Measures Lorewell and its peers on one invented wiki at several sizes, and then under a crowd.

    make bench [ARGS="--sizes 1000 10000"]

docs/performance.md has the method and the figures.
"""

import argparse
import os
import platform
import statistics
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks.peers.environments import BASIC_MEMORY, BM25S, DJANGO_WIKI, MEM0, Peer
from benchmarks.scale import reading
from benchmarks.scale.crowd import run_crowd
from benchmarks.scale.report import Report, number, print_table, spread
from benchmarks.scale.wiki import AGENTS, PEOPLE, Wiki
from benchmarks.visiting import Refused
from config.processes import interrupt_on_stop_signals

LOADING, DREAMING = "Loading, seconds", "Dreaming, seconds"
SEARCH, READS = "Search within the process, p50 / p95 ms (found)", "Over HTTP, p50 / p95 ms"
LARGEST_DREAM = 10_000
# The most pages that each loads in about ten minutes.
LARGEST = {BM25S: 1_000_000, MEM0: 10_000, DJANGO_WIKI: 10_000, BASIC_MEMORY: 1_000}
MOST_GROWTH_OF_JOBS, MOST_GROWTH_OF_VIEWS = 12, 2


def measure_loading(wiki: Wiki, smallest: Wiki, report: Report) -> None:
    size, imported = wiki.size, wiki.imported()
    report.add(LOADING, "Lorewell", size, _cost(imported.seconds, imported.megabytes))
    start_up = smallest.imported().seconds
    report.add(LOADING, "Lorewell's start-up, within that", size, number(start_up))
    report.watch("Import", MOST_GROWTH_OF_JOBS, size, imported.seconds - start_up)
    embedding = wiki.embedded()
    estimate = number(embedding["passages"] / embedding["rate"])
    report.add(LOADING, "Embedding on one core, estimated from 100 passages", size, estimate)


def measure_dreams(wiki: Wiki, smallest: Wiki, report: Report) -> None:
    size, first = wiki.size, wiki.dreamed()
    report.add(DREAMING, "The first dream", size, _cost(first.seconds, first.megabytes))
    start_up = smallest.dreamed().seconds
    report.add(DREAMING, "Start-up, within that", size, number(start_up))
    report.watch("Dream", MOST_GROWTH_OF_JOBS, size, first.seconds - start_up)
    for one in first.output["passes"]:
        if one["seconds"] >= first.seconds / 100:
            report.add(DREAMING, f"The pass `{one['name']}`", size, number(one["seconds"]))
    report.add(DREAMING, "The next dream", size, number(wiki.dreamed("next dream").seconds))


def measure_reads(wiki: Wiki, peers: list[Peer], report: Report) -> None:
    size, times = wiki.size, reading.time_lorewell(wiki)
    moments = ("", reading.AFTER_EDIT, reading.AFTER_NEW_PAGE)
    for name in (reading.LATER_VIEW, *(reading.FIRST_VIEW + moment for moment in moments)):
        report.watch(name, MOST_GROWTH_OF_VIEWS, size, statistics.median(times[name]))
    if DJANGO_WIKI in peers:
        loaded = wiki.in_django_wiki()
        report.add(LOADING, DJANGO_WIKI.name, size, _cost(loaded.seconds, loaded.megabytes))
        times |= reading.time_django_wiki(wiki)
    for name, taken in times.items():
        report.add(READS, name, size, spread(taken))


def measure_search(wiki: Wiki, peers: list[Peer], report: Report) -> None:
    size, ours = wiki.size, wiki.searched()
    report.add(LOADING, "Lorewell's first search in a process", size, number(ours["first_seconds"]))
    report.add(SEARCH, "Lorewell, by keyword", size, _answers(ours["keyword"]))
    # What generated vectors find means nothing.
    report.add(SEARCH, "Lorewell, with meaning and entities", size, spread(ours["full"]["times"]))
    report.add(SEARCH, "PostgreSQL's `ts_rank`", size, _answers(ours["ts_rank"]))
    for peer in (peer for peer in peers if peer is not DJANGO_WIKI):
        theirs = wiki.searched_by(peer)
        report.add(LOADING, peer.name, size, _cost(theirs.output["seconds"], theirs.megabytes))
        cell = spread(theirs.output["times"]) if peer is MEM0 else _answers(theirs.output)
        report.add(SEARCH, peer.name, size, cell)


def survives_crowd(wiki: Wiki, seconds: int) -> bool:
    outcome = run_crowd(wiki, seconds)
    title = f"{PEOPLE} people and {AGENTS} agents, {seconds} s, {wiki.size:,} pages"
    rows = [(name, f"{len(times):,}", spread(times)) for name, times in outcome.times.items()]
    print_table([title, "Requests", "p50 / p95 ms"], sorted(rows))
    sizes = outcome.megabytes.items()
    print_table(["Peak memory", "MB"], ((part, f"{size:,.0f}") for part, size in sizes))
    print(f"\n{len(outcome.errors)} errors; {len(outcome.edits)} edits were read back.")
    for error, count in Counter(outcome.errors).most_common(20):
        print(f"  {count} times: {error}")
    return not outcome.errors


def _cost(seconds: float, megabytes: float) -> str:
    return f"{number(seconds)} ({megabytes:,.0f} MB)"


def _answers(answers: dict) -> str:
    return f"{spread(answers['times'])} ({answers['found']:.0%})"


def run(options: argparse.Namespace, folder: Path) -> bool:
    peers = [peer for peer in LARGEST if peer.name in options.peers]
    for peer in peers:
        peer.install()
    wikis = [Wiki(size, folder) for size in sorted(set(options.sizes))]
    report, smallest = Report([wiki.size for wiki in wikis]), Wiki(1, folder)
    for wiki in wikis:
        able = [peer for peer in peers if wiki.size <= LARGEST[peer]]
        measure_loading(wiki, smallest, report)
        if wiki.size <= LARGEST_DREAM:
            measure_dreams(wiki, smallest, report)
        measure_reads(wiki, able, report)
        measure_search(wiki, able, report)
    print(f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}")
    report.print_tables()
    meets_targets = report.meets_targets()
    crowded = [wikis[0], *(wiki for wiki in wikis if wiki.size <= LARGEST_DREAM)][-1]
    return (not options.crowd or survives_crowd(crowded, options.crowd)) and meets_targets


def _size(text: str) -> int:
    if not text.isdecimal() or not 100 <= int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError("a size is a number of pages, from 100 to 1000000")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__.splitlines()[0])
    names = [peer.name for peer in LARGEST]
    parser.add_argument("--sizes", type=_size, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--peers", nargs="*", choices=names, default=names)
    parser.add_argument("--crowd", type=int, default=300, metavar="SECONDS", help="0 for none")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="build there, or use what is built there"
    )
    options = parser.parse_args()
    interrupt_on_stop_signals()
    with ExitStack() as leaving:
        scratch = tempfile.TemporaryDirectory(prefix="lorewell-benchmark-")
        folder = Path(options.keep or leaving.enter_context(scratch)).resolve()
        try:
            sys.exit(0 if run(options, folder) else 1)
        except Refused as refusal:
            sys.exit(f"Lorewell or a peer gave a wrong answer: {refusal}")


if __name__ == "__main__":
    main()
