"""Only a maintainer decides what is approved, whatever the others do and in whatever order."""

import random
from contextlib import suppress

from kb.actions import approval, artifacts, proposals, tree
from kb.content import Content
from kb.errors import LorewellError
from kb.models import Artifact
from tests.kb.actions.permissions import ACTIONS, CITED


def test_what_a_new_page_becomes(actors, make_page):
    make_page("Note", "Words.")

    def made(who, kind):
        page = make_page(body=CITED.body, actor=actors[who], kind=kind, approve=True)
        return "approved" if page.approved else page.status

    writers = ["agent", "dream", "contributor", "editor", "maintainer"]
    assert [made(who, "note") for who in writers] == [*["candidate"] * 3, "accepted", "approved"]
    assert [made(who, "cue") for who in writers] == [*["candidate"] * 4, "approved"]


def random_action(chance, actor, world):
    page = chance.choice([world.rule, *Artifact.objects.order_by("created_at")])
    page.refresh_from_db()
    at = {"actor": actor, "artifact_id": page.pk}
    kind = chance.choice(["note", "workshop", "instruction", "decision"])
    body = f"supersedes: [[Rule]]\n\n{chance.random()}"
    edit = {
        "base_version": page.version,
        "changes": chance.choice([{"body": body}, {"kind": kind}, {"title": "Rule"}]),
    }
    status = chance.choice(["accepted", "candidate", "retired", "superseded"])
    content = Content(title="Rule", kind=kind, body=body)
    operation = chance.choice(["edit", "retire", "supersede"])
    return chance.choice(
        [
            lambda: artifacts.create_artifact(
                actor=actor, space=world.space, content=content, approve=True
            ),
            lambda: artifacts.edit_artifact(**at, **edit),
            lambda: approval.set_status(**at, status=status),
            lambda: approval.approve_artifact(**at, version=page.version),
            lambda: tree.trash_artifact(**at),
            lambda: tree.restore_from_trash(**at),
            lambda: proposals.accept_proposal(
                actor=actor, proposal_id=proposals.propose(**at, **edit, operation=operation).pk
            ),
            lambda: chance.choice(list(ACTIONS.values()))[0](actor, world),
        ]
    )


def test_nobody_below_a_maintainer_changes_what_is_approved(actors, world):
    def in_force():
        approved = Artifact.objects.exclude(approved=None)
        return list(
            approved.values_list("pk", "status", "trashed_at", "approved", "approved__body")
        )

    before = in_force()
    assert len(before) == 1
    lesser = [actors[who] for who in ["editor", "contributor", "agent", "dream"]]
    lesser += [actors["editor"], actors["editor"].importing()]
    chance = random.Random(1)
    for _ in range(250):
        with suppress(LorewellError):
            random_action(chance, chance.choice(lesser), world)()
        assert in_force() == before
