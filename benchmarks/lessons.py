"""Scores the lessons that rules draw from transcripts, against labels if there are any.

    python -m benchmarks.lessons FOLDER [--labels signals.jsonl] [--embeddings off] [--pages OUT]

The folder is ingested into a temporary site, which then dreams with no language model. A label
has `signal`, `line`, `uuid` and `tool_use_id`, which locate its step, and `durable`, `correction`,
`kind` or `flagged`. With labels, give only the transcripts that they cover. `--pages` saves
the candidates as Markdown files.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.commands import CHECKOUT, run


def is_about(label: dict, step) -> bool:
    if label["signal"] == "failure":
        return step.kind == "result" and step.call_id == label["tool_use_id"]
    if label.get("uuid"):
        return step.kind == "person" and step.record_id == label["uuid"]
    return step.kind == "person" and step.line == label["line"]


def places_of(labels: list[dict], steps) -> set[int]:
    return {at for at, step in enumerate(steps) if any(is_about(one, step) for one in labels)}


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part}/{whole})" if whole else "none"


def report_on_signals(space, labels: list[dict]) -> None:
    from kb.transcripts.corrections import corrections_in
    from kb.transcripts.failures import failures_in
    from kb.transcripts.reading import steps_of

    def shell_failures(steps) -> set[int]:
        return {at for at in failures_in(steps) if steps[at].form == "shell"}

    def unflagged(steps) -> set[int]:
        return {at for at, failure in failures_in(steps).items() if not failure.is_flagged}

    failures = [one for one in labels if one["signal"] == "failure"]
    transcripts = [steps_of(transcript) for transcript in space.transcripts.all()]
    for name, find, wanted in (
        ("failures", shell_failures, failures),
        ("unflagged", unflagged, [one for one in failures if not one["flagged"]]),
        ("corrections", corrections_in, [one for one in labels if one.get("correction")]),
    ):
        pairs = [(find(steps), places_of(wanted, steps)) for steps in transcripts]
        found, right = sum(len(one) for one, _ in pairs), sum(len(a & b) for a, b in pairs)
        print(f"{name:<12} precision {share(right, found)}  recall {share(right, len(wanted))}")


def report_on_lessons(space, labels: list[dict]) -> None:
    lasting = [one for one in labels if one.get("durable") or one.get("kind") == "environment"]
    pages = list(space.artifacts.filter(kind="lesson", trashed_at=None).order_by("created_at"))
    right, reached = 0, set()
    for page in pages:
        cited = [citation.step for citation in page.head.citations.all()]
        primary = next(step for step in cited if step.link_key == page.fields["primary_step"])
        hits = {at for at, label in enumerate(lasting) if is_about(label, primary)}
        right, reached = right + bool(hits), reached | hits
        print(f"{'+' if hits else ' '} {page.fields['outcome']:<9} {page.title}")
    print(f"{len(pages)} lessons from {space.transcripts.count()} transcripts")
    if labels:
        print(f"primary step is durable or environment: {share(right, len(pages))}")
        print(f"such steps reached: {share(len(reached), len(lasting))}")


def save_pages(space, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for page in space.artifacts.filter(kind="lesson", trashed_at=None):
        fields = "".join(f"- {name}: {value}\n" for name, value in page.fields.items())
        text = f"# {page.title}\n\n{page.description}\n\n{fields}\n{page.body}"
        (folder / f"{page.pk}.md").write_text(text, "utf-8")


def measure(labels_file: str, pages_folder: str) -> None:
    """Runs inside the site, where Django is set up."""
    from dreaming.jobs import dream_now
    from kb.actions.accounts import operator
    from kb.models import Space

    space = Space.objects.get()
    for name in ("first dream", "nothing new"):
        start = time.perf_counter()
        job = dream_now(actor=operator(), space=space)
        print(f"{name:<12} {time.perf_counter() - start:.2f} s, {job.result['changes']} changes")
    lines = Path(labels_file).read_text("utf-8").splitlines() if labels_file else []
    labels = [json.loads(line) for line in lines if line.strip()]
    if labels:
        report_on_signals(space, labels)
    report_on_lessons(space, labels)
    if pages_folder:
        save_pages(space, Path(pages_folder))


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the lessons drawn from transcripts.")
    parser.add_argument("folder", type=Path, help="transcripts that `lorewell ingest` takes")
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--embeddings", choices=["local", "off"], default="local")
    parser.add_argument("--pages", type=Path, help="a folder to save the lessons in")
    options = parser.parse_args()
    labels, pages = (str(one.resolve()) if one else "" for one in (options.labels, options.pages))
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as scratch:
        off = dict.fromkeys(["DATABASE_URL", "LOREWELL_LLM_BASE_URL", "LOREWELL_LLM_MODEL"], "")
        env = {**os.environ, **off, "LOREWELL_EMBEDDINGS": "off"}
        env["LOREWELL_HOME"] = f"{scratch}/home"
        command = [sys.executable, CHECKOUT / "manage.py"]
        run(*command, "ingest", options.folder, "--space", "runs", "--no-report", env=env)
        env["LOREWELL_EMBEDDINGS"] = options.embeddings
        code = f"from benchmarks.lessons import measure; measure({labels!r}, {pages!r})"
        print(run(*command, "shell", "--verbosity=0", "--command", code, env=env), end="")


if __name__ == "__main__":
    main()
