import json
from pathlib import Path

from tests.browser.people import add_members, sign_in

AXE = (Path(__file__).parent / "vendor" / "axe.min.js").read_text()
# A theme changes only colours, so the other rules would find the same in both.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
FURNISH = """
import json
from ingest.models import ImportRun
from ingest.sample_space import load_sample_space
from kb.actions.accounts import operator
from kb.actions.artifacts import edit_artifact
from kb.actions.comments import post_comment
from kb.actions.proposals import propose
from kb.actions.questions import save_question
from kb.actions.tree import trash_artifact
from kb.models import Artifact, User

actor = operator()
load_sample_space(actor)
User.objects.update(is_admin=True)
def page(words, **more):
    return Artifact.objects.filter(title__contains=words, **more).first()
decision, runbook = page("from the outbox", kind="decision"), page("Replay", kind="note")
change = {"body": runbook.body.replace("an hour", "two hours")}
edit_artifact(actor=actor, artifact_id=runbook.pk, base_version=1, changes=change)
propose(actor=actor, artifact_id=decision.pk, base_version=1, changes={"title": "Use the outbox"})
post_comment(actor=actor, artifact_id=runbook.pk, body="@Maintainer, see [[The pool outage]].")
trash_artifact(actor=actor, artifact_id=page("Fail over").pk)
save_question(actor=actor, space=decision.space, text="outbox", answer_ids=[decision.pk])
run = ImportRun.objects.get()
print(json.dumps({
    "decision": decision.pk, "runbook": runbook.pk, "item": page("", kind="workshop").pk,
    "source": run.source_id,
    "run": run.pk, "changes": run.job.changeset_id, "snapshot": decision.head.snapshot_id,
}))
"""
SCREENS = [
    *("/s/sample/ask?q=outbox", "/language-model"),
    "/audit-log",
    "/jobs",
    *("/retention", "/scrubbing"),
    *(f"/s/sample{path}" for path in ["", "/pages", "/recent", "/trash", "/search?q=outbox"]),
    *(f"/s/sample/{path}" for path in ["review", "workshop", "entities", "sources", "dreams"]),
    "/s/sample/health",
    *(f"/s/sample/{path}" for path in ["agents", "new", "settings"]),
    "/s/sample/conflicts",
    "/s/sample/connect",
    "/s/sample/contradictions",
    "/s/sample/transcripts",
    "/s/sample/new?kind=cue",
    "/s/sample/rule-tests",
    *(f"/s/sample/search/{path}" for path in ["questions", "questions/new?q=outbox"]),
    *(f"/p/{{decision}}{path}" for path in ["", "/trail", "/neighbourhood", "/v/1/cite/1"]),
    *(f"/p/{{runbook}}{path}" for path in ["", "/edit", "/history", "/compare", "/move"]),
    *("/p/{runbook}/original", "/sources/{source}", "/import-addresses"),
    *("/p/{item}", "/imports/{run}", "/changes/{changes}", "/evidence/{snapshot}", "/inbox"),
]


def serious_findings(tab, **options):
    # Evaluated, not added as a script, which the Content-Security-Policy would refuse.
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(AXE)
    options |= {"resultTypes": ["violations"], "preload": False}
    results = tab.evaluate("options => axe.run(options)", options)
    return [
        (violation["id"], node["html"][:120])
        for violation in results["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def test_no_main_screen_has_a_serious_finding_in_either_theme(site, new_tab):
    add_members(site, "other", maintainer="maintainer")
    ids = json.loads(site.python(FURNISH))
    tab, found = new_tab(), {}

    def check(name):
        tab.emulate_media(color_scheme="light")
        found[name, "light"] = serious_findings(tab)
        tab.emulate_media(color_scheme="dark")
        found[name, "dark"] = serious_findings(tab, runOnly=COLOUR_RULES)

    with site.serving() as server:
        tab.goto(server.url)
        check("sign-in")
        sign_in(tab, server, "maintainer")
        check("spaces")
        for screen in SCREENS:
            assert tab.goto(server.url + screen.format(**ids)).ok, screen
            if screen.endswith("/edit"):
                tab.locator("article .prose pre").wait_for()
            check(screen)
        tab.goto(f"{server.url}/s/sample")
        tab.keyboard.press("Control+k")
        tab.get_by_role("option").first.wait_for()
        check("palette")

    assert not any(found.values()), [item for item in found.items() if item[1]]
    tab.evaluate("document.querySelector('dialog').append(document.createElement('button'))")
    assert serious_findings(tab) == [("button-name", "<button></button>")]
