"""Scores the audit's verdicts against labelled claims, through a real site.

    python -m benchmarks.audit FILE [--embeddings off|local|both] [--unquoted] [--show]

Each line of FILE is JSON with `claim`, `evidence` and `verdict` (supported, contradicted or
unrelated). The evidence is posted as a page, and the claim as a page that cites and quotes it. The
site dreams with no language model, and the verdicts are read from the API.
"""

import argparse
import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.commands import CHECKOUT, run

LABELS = ("supported", "contradicted", "unrelated")


def read_cases(file: Path) -> list[dict]:
    lines = file.read_text("utf-8-sig").splitlines()
    cases = [json.loads(line) for line in lines if line.strip()]
    for number, case in enumerate(cases, start=1):
        if not (case.get("claim") and case.get("evidence") and case.get("verdict") in LABELS):
            raise ValueError(f"case {number} needs a claim, evidence and one of {LABELS}")
    return cases


def verdicts_for(cases: list[dict], *, is_quoted: bool) -> list[dict]:
    from django.test import Client

    from dreaming.jobs import dream_now
    from kb.actions.accounts import operator
    from kb.actions.spaces import create_space
    from kb.actions.tokens import issue_token
    from kb.models import Role

    space = create_space(actor=operator(), name="Audit")
    secret = issue_token(actor=operator(), space=space, role=Role.MAINTAINER)
    client = Client(headers={"Authorization": f"Bearer {secret}", "Host": "localhost"})

    def post(title: str, body: str) -> str:
        page = {"kind": "note", "title": title, "body": body, "status": "accepted"}
        address = f"/api/v1/spaces/{space.slug}/artifacts"
        return client.post(address, page, content_type="application/json").json()["id"]

    ids = []
    for number, case in enumerate(cases, start=1):
        post(f"Evidence {number}", case["evidence"])
        quote = f' "{" ".join(case["evidence"].split())}"' if is_quoted else ""
        body = f"{case['claim']}[^1]\n\n[^1]: [[Evidence {number}]]{quote}\n"
        ids.append(post(f"Claim {number}", body))
    dream_now(actor=operator(), space=space)
    return [client.get(f"/api/v1/artifacts/{one}").json()["claims"][0] for one in ids]


def measure(file: str, is_quoted: bool, shows_cases: bool) -> None:
    """Runs inside the site, where Django is set up."""
    cases = read_cases(Path(file))
    labels, right, wrong = Counter(case["verdict"] for case in cases), Counter(), 0
    for case, claim in zip(cases, verdicts_for(cases, is_quoted=is_quoted), strict=True):
        is_right = claim["verdict"] == case["verdict"]
        is_wrong = not is_right and claim["verdict"] in LABELS
        right[case["verdict"]] += is_right
        wrong += is_wrong
        if shows_cases and (is_wrong or not (is_right or case["verdict"] == "unrelated")):
            print(f"{'WRONG' if is_wrong else 'missed'}: {case['verdict']} as {claim['verdict']}")
            print(f"  {case['claim']}\n  {case['evidence']}\n  {claim['reason']}")
    print(f"contradictions caught  {right['contradicted']} of {labels['contradicted']}")
    print(f"supported confirmed    {right['supported']} of {labels['supported']}")
    print(f"wrong verdicts         {wrong} of {len(cases)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the audit's verdicts.")
    parser.add_argument("file", type=Path, help="labelled cases, one JSON object to a line")
    parser.add_argument("--embeddings", choices=["off", "local", "both"], default="both")
    parser.add_argument("--unquoted", action="store_true", help="cite without a quotation")
    parser.add_argument("--show", action="store_true", help="print each miss and each error")
    options = parser.parse_args()
    try:
        read_cases(options.file)
    except (OSError, ValueError) as error:
        parser.error(f"{options.file}: {error}")
    arguments = (str(options.file.resolve()), not options.unquoted, options.show)
    code = f"from benchmarks.audit import measure; measure{arguments!r}"
    for embeddings in ["off", "local"] if options.embeddings == "both" else [options.embeddings]:
        with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as scratch:
            off = ["DATABASE_URL", "LOREWELL_LLM_BASE_URL", "LOREWELL_LLM_MODEL"]
            env = {**os.environ, **dict.fromkeys(off, ""), "LOREWELL_EMBEDDINGS": embeddings}
            env["LOREWELL_HOME"] = f"{scratch}/home"
            command = [sys.executable, CHECKOUT / "manage.py"]
            run(*command, "migrate", "--verbosity=0", env=env)
            print(f"Embeddings: {embeddings}", flush=True)
            print(run(*command, "shell", "--verbosity=0", "--command", code, env=env), end="")


if __name__ == "__main__":
    main()
