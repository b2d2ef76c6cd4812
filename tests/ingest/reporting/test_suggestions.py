import re

import pytest

from ingest.reporting.descriptions import better_description
from ingest.reporting.kinds import better_kind
from ingest.reporting.likeness import Likeness
from ingest.reporting.mentions import TitleFinder
from kb.models import Artifact, Proposal
from kb.review.queue import queue_of

STEPS = "1. Stop the workers.\n2. Run the script.\n3. Start them again.\n"
FILLER = "\n\n" + "More words follow here. " * 20
POSTMORTEM = "## Timeline\n\nAt noon.\n\n## Root cause\n\nA full disk.\n"


@pytest.mark.parametrize(
    ("title", "body", "name"),
    [
        ("Failover runbook", STEPS, "runbook"),
        ("How to rotate keys", STEPS, "runbook"),
        ("Restoring a backup", "```sh\nls\n```\n" * 3, "runbook"),
        ("Installing", "```python\nimport x\n```\n" * 3, None),
        ("Disk full", "## Symptoms\n## Diagnosis\n## Escalation", "runbook"),
        ("March outage", POSTMORTEM, "postmortem"),
        ("3 May", f"{POSTMORTEM}**Impact:** none\n\n## Action items", "postmortem"),
        ("Use Postgres", "## 1. Context\n## 2. Decision\n## 3. Consequences", "decision"),
        ("Decision: queues", "| Background | Slow |\n|-|-|\n| Outcome | Kafka |", "decision"),
        ("Postmortems", "- [[March outage]]", None),
        ("Postmortem template", POSTMORTEM, None),
        ("Our history", POSTMORTEM, None),
        ("Why runbooks rot", "1. Nobody reads them.\n2. They age.\n3. They lie.", None),
        ("How to think", "Slowly.", None),
        ("Records", "```\n## Context\n## Decision\n## Consequences\n```", None),
    ],
)
def test_a_kind_takes_more_than_a_name(title, body, name):
    found = better_kind(title=title, body=body)

    assert (found and found.name) == name


@pytest.mark.parametrize(
    ("description", "body", "better"),
    [
        ("", "Hi all!\n\nThe ledger is our record of money.", "The ledger is our record of money."),
        (
            "Hi all!",
            "Hi all!\n\n## Summary\n\nCharges are kept for years.",
            "Charges are kept for years.",
        ),
        ("Money, kept", "The ledger is our record of money.", ""),
        ("", "It was rewritten in the spring of that year.", ""),
    ],
)
def test_a_description_is_the_pages_own_sentence_and_never_replaces_an_authors(
    description, body, better
):
    assert better_description(title="Ledger", body=body + FILLER, description=description) == better


def test_texts_are_alike_whatever_their_markup_but_not_for_a_shared_footer():
    words, likeness = [f"w{number}" for number in range(400)], Likeness()
    footer = " ".join(words[300:])

    assert likeness.add("first", " ".join(words[:150]) + f" {footer}") is None
    assert likeness.add("second", " ".join(words[150:300]) + f" {footer}") is None
    assert likeness.add("copy", "**, **".join(words[:145]).upper() + f" {footer}")[0] == "first"


def test_a_one_word_title_is_mentioned_only_as_a_name():
    finder = TitleFinder({"a": "Redis", "b": "Overview", "c": "On call"})

    assert sorted(finder.pages_named_in("Overview: an overview of Redis, for on-call.")) == [
        "a",
        "c",
    ]


def test_suggestions_are_one_review_and_a_later_import_respects_the_answers(
    import_files, browse, maintainer, space
):
    files = {"a.md": f"# Failover runbook\n\n{STEPS}", "b.md": f"# March outage\n\n{POSTMORTEM}"}
    source = import_files(files, with_report=True).source
    (item,) = queue_of(maintainer, space)
    client = browse(maintainer)
    boxes = re.findall(
        r'name="item" value="([^"]+)" aria-label="Edit: (.+?)"', client.get(item.url).text
    )
    tokens = {title: token for token, title in boxes}
    outage = source.artifacts.get(title="March outage")
    assert "has been proposed" not in client.get(outage.get_absolute_url()).text

    client.post(item.url, {"decision": "accept", "item": tokens["Failover runbook"]})
    client.post(item.url, {"decision": "reject", "item": tokens["March outage"]})
    import_files({path: f"{text}\nAdded.\n" for path, text in files.items()}, with_report=True)

    runbook = Artifact.objects.get(title="Failover runbook")
    assert (runbook.kind, runbook.fields["placement"]) == ("instruction", "search")
    assert (runbook.tags, "Added." in runbook.body) == (["runbook"], True)
    assert Artifact.objects.get(pk=outage.pk).kind == "note"
    assert not Proposal.objects.filter(state="open").exists()
