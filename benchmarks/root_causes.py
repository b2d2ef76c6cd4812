"""How often the step that is named as a failed run's root cause is the one that people marked.

    python -m benchmarks.root_causes RUNS.json GROUND_TRUTH.json

The files are AgentRx's tau-bench runs and their labels. Chance and the rule are always measured.
With LOREWELL_LLM_BASE_URL and LOREWELL_LLM_MODEL set, so is the model, in a temporary site.
"""

import argparse
import json
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.commands import CHECKOUT, run

NEAR = 2


def labelled_runs(runs_file: str, truth_file: str) -> list[tuple[list, int]]:
    """Each run's steps, and the number of the message that is its root cause."""
    from ingest.readers.transcripts import read_transcripts

    marked = {}
    for label in json.loads(Path(truth_file).read_bytes()):
        messages = {one["failure_id"]: one["step_number"] for one in label["failures"]}
        marked[str(label["trajectory_id"])] = messages[label["root_cause"]["failure_id"]]
    return [
        ([replace(step, number=number) for number, step in enumerate(one.steps, 1)], marked[task])
        for one in read_transcripts(runs_file, Path(runs_file).read_bytes())
        if (task := one.key.partition("/")[0]) in marked
    ]


def by_chance(steps: list, kinds: tuple[str, ...]) -> set[int]:
    return {step.line for step in steps if step.kind in kinds}


def message_of(steps: list, causes: dict[str, int] | None) -> set[int]:
    return {steps[causes["root"] - 1].line} if causes else set()


def by_model(steps: list, space) -> dict[str, int] | None:
    """The product's prompts and checks, with the whole run as one subtask."""
    from dreaming.judging.asking import request_for
    from dreaming.judging.excerpts import Excerpt
    from dreaming.judging.kinds import judgement_kinds
    from dreaming.judging.runs import attribution_material
    from dreaming.lessons.story import Story
    from kb.errors import LorewellError
    from kb.gateway.calling import call_model
    from kb.gateway.endpoint import configured_endpoint

    def ask(kind: str, material: dict) -> dict:
        request = request_for(judgement_kinds()[kind], material)
        return call_model(configured_endpoint(), request, space=space, user=None).value

    excerpt = Excerpt(Story("", steps), 1, len(steps))
    try:
        moments = excerpt.moments(ask("reasoning", excerpt.material()))
        return excerpt.causes(ask("causes", attribution_material(excerpt, moments)))
    except LorewellError as error:
        print(f"Counted as a miss: {error}")
        return None


def report(method: str, guesses: list[set[int]], marked: list[int]) -> None:
    """A set of messages scores what one drawn from it would, on average."""
    exact, near = (
        sum(
            sum(abs(one - wanted) <= reach for one in guess) / max(len(guess), 1)
            for guess, wanted in zip(guesses, marked, strict=True)
        )
        for reach in (0, NEAR)
    )
    total = len(marked)
    print(
        f"{method:<32} exact {exact:4.1f} of {total} ({exact / total:5.1%})"
        f"   within {NEAR} messages {near:4.1f} ({near / total:5.1%})"
    )


def measure(runs_file: str, truth_file: str) -> None:
    """Runs inside the site, where Django is set up."""
    from dreaming.judging.blame import causes_by_rule
    from kb.gateway.endpoint import configured_endpoint
    from kb.models import Space

    runs, marked = zip(*labelled_runs(runs_file, truth_file), strict=True)
    report("Chance: any agent message", [by_chance(s, ("agent", "call")) for s in runs], marked)
    report("Chance: any tool call", [by_chance(s, ("call",)) for s in runs], marked)
    report("The rule", [message_of(s, causes_by_rule(s)) for s in runs], marked)
    if endpoint := configured_endpoint():
        space = Space.objects.get()
        report(endpoint.model, [message_of(s, by_model(s, space)) for s in runs], marked)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure root-cause step accuracy.")
    parser.add_argument("runs", type=Path, help="tau_dataset_failed.json")
    parser.add_argument("truth", type=Path, help="tau_ground_truth.json")
    options = parser.parse_args()
    files = str(options.runs.resolve()), str(options.truth.resolve())
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as scratch:
        off = {"DATABASE_URL": "", "LOREWELL_EMBEDDINGS": "off"}
        env = {**os.environ, **off, "LOREWELL_HOME": f"{scratch}/home"}
        command = [sys.executable, CHECKOUT / "manage.py"]
        # The gateway books each request to a space.
        (note := Path(scratch, "note.md")).write_text("# Root causes\n")
        run(*command, "ingest", note, "--space", "runs", "--no-report", env=env)
        code = f"from benchmarks.root_causes import measure; measure{files!r}"
        print(run(*command, "shell", "--verbosity=0", "--command", code, env=env), end="")


if __name__ == "__main__":
    main()
