"""Times a first dream, an empty one and one after an edit, and checks what they wrote.

    python -m benchmarks.dreaming FOLDER [--pages OUT]

The folder is imported into a temporary site, with no embeddings and no language model. The first
dream is the baseline for the other two. `--pages` saves the entity pages as Markdown files.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.commands import CHECKOUT, run


def timed_dream(label: str, space, first: float | None = None) -> float:
    from dreaming.jobs import dream_now
    from kb.actions.accounts import operator

    actor, start, cpu_start = operator(), time.perf_counter(), time.process_time()
    job = dream_now(actor=actor, space=space)
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    share = f"{seconds / first:7.2%} of the first" if first else ""
    changed = f"{job.result['changes']:4} pages changed, {job.result['proposals']} merges proposed"
    print(f"{label:<12} {seconds:7.3f} s ({cpu:.3f} s of CPU in Python)  {changed}  {share}")
    return seconds


def entity_pages(space):
    return space.artifacts.filter(origin="dream", kind="entity", status="accepted")


def citations_in(space):
    from kb.models import Citation

    return Citation.objects.filter(revision__in=entity_pages(space).values("head"))


def report_on_pages(space) -> None:
    from dreaming.entities.library import source_pages
    from kb.access import Actor
    from kb.models import Link

    sources = source_pages(Actor.dreaming(space), space)
    read = sum(page.size for page in sources)
    bodies = entity_pages(space).values_list("body", flat=True)
    written = sum(len(body.encode()) for body in bodies)
    print(f"{len(sources)} sources, {read / 1000:,.0f} KB")
    print(f"{len(bodies)} entity pages, {written / 1000:,.0f} KB, {written / read:.1%} of that")
    # Checked by plain search, and not by the code that gave the verdicts.
    rows = citations_in(space).values_list("quote", "verdict", "cited_revision__artifact__body")
    found = sum(quote in " ".join((body or "").split()) for quote, _, body in rows)
    supported = sum(verdict == "supported" for _, verdict, _ in rows)
    red = Link.objects.filter(revision__in=entity_pages(space).values("head"), target=None).count()
    print(
        f"{len(rows)} quotations: {found} in their source, {supported} supported; {red} red links"
    )


def edit_a_quoted_sentence(space) -> None:
    """Takes one that is quoted out of the longest page that has one."""
    from django.db.models.functions import Length

    from kb.actions.accounts import operator
    from kb.actions.artifacts import edit_artifact

    cited = citations_in(space).order_by(Length("cited_revision__body").desc(), "start").first()
    page = cited.cited_revision.artifact
    body = page.body[: cited.start] + page.body[cited.end :]
    edit_artifact(
        actor=operator(), artifact_id=page.pk, base_version=page.version, changes={"body": body}
    )


def save_pages(space, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for page in entity_pages(space):
        aliases = f"Also: {', '.join(page.aliases)}\n\n" if page.aliases else ""
        name = re.sub(r"[^\w+#() -]", "_", page.title)
        (folder / f"{name}.md").write_text(f"# {page.title}\n\n{aliases}{page.body}", "utf-8")


def measure(pages_folder: str) -> None:
    """Runs inside the site, where Django is set up."""
    from kb.models import Space

    space = Space.objects.get()
    first = timed_dream("first", space)
    report_on_pages(space)
    if pages_folder:
        save_pages(space, Path(pages_folder))
    timed_dream("nothing new", space, first)
    if citations_in(space).exists():
        edit_a_quoted_sentence(space)
        timed_dream("one edit", space, first)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time dreams, and check their entity pages.")
    parser.add_argument("folder", type=Path, help="anything that `lorewell ingest` takes")
    parser.add_argument("--pages", type=Path, help="a folder to save the entity pages in")
    options = parser.parse_args()
    pages = str(options.pages.resolve()) if options.pages else ""
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as scratch:
        off = {"DATABASE_URL": "", "LOREWELL_EMBEDDINGS": "off", "LOREWELL_LLM_BASE_URL": ""}
        env = {**os.environ, **off, "LOREWELL_LLM_MODEL": "", "LOREWELL_HOME": f"{scratch}/home"}
        command = [sys.executable, CHECKOUT / "manage.py"]
        run(*command, "ingest", options.folder, "--space", "notes", "--no-report", env=env)
        code = f"from benchmarks.dreaming import measure; measure({pages!r})"
        print(run(*command, "shell", "--verbosity=0", "--command", code, env=env), end="")


if __name__ == "__main__":
    main()
