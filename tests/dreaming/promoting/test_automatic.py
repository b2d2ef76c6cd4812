"""Accepting low-risk proposals with no reviewer."""

import pytest

from kb.access import Actor
from kb.actions.approval import approve_artifact, mark_verified
from kb.actions.automatic import accept_automatically, set_automatic_kinds
from kb.actions.changesets import open_changeset, undo_changeset
from kb.actions.contracts import set_contract
from kb.actions.proposals import propose
from kb.actions.spaces import set_private_transcripts, update_space
from kb.actions.transcripts import store_run
from kb.errors import InvalidInput
from kb.models import Pin
from kb.review.low_risk import LowRisk
from tests.runs import person, run_of

BODY = "The pool holds 40 connections. See [[Old name]]."
MENDED = BODY.replace("Old name", "Incident")
CITED = BODY.replace(". See", ".[^1] See") + '\n\n[^1]: [[Incident]] "All 40 were waiting"\n'


@pytest.fixture
def dreamer(space):
    actor = Actor.dreaming(space)
    return actor.within(open_changeset(actor=actor, space=space, kind="dream"))


@pytest.fixture
def note(make_page):
    return make_page("Pool", BODY)


@pytest.fixture
def suggest(dreamer, note, make_page):
    source = make_page("Incident", "All 40 were waiting.")
    evidence = [{"target": f"page:{source.pk}", "quote": "All 40 were waiting"}]

    def suggest(actor=dreamer, absorbing=None, **changes):
        return propose(
            actor=actor,
            artifact_id=note.pk,
            base_version=note.version,
            operation="merge" if absorbing else "edit",
            absorbing=absorbing and {absorbing.pk: absorbing.version},
            changes=changes,
            evidence=evidence,
        )

    return suggest


@pytest.fixture
def allow(maintainer, space):
    return lambda *kinds: set_automatic_kinds(actor=maintainer, space=space, kinds=kinds)


def state_of(proposal):
    proposal.refresh_from_db()
    return proposal.state


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (MENDED, "links"),
        (BODY.replace("pool", "[[Incident|pool]]"), "links"),
        (f"{BODY}\n\nSee also: [[Incident]]\n", "links"),
        (CITED, "citations"),
    ],
)
def test_each_kind_has_its_own_switch_and_is_undone_with_the_dream(
    suggest, allow, promote, note, maintainer, browse, call_api, body, kind
):
    proposal = suggest(body=body)
    promote()
    allow(*set(LowRisk.values) - {kind})
    promote()
    assert (state_of(proposal), promote.changeset) == ("open", None)

    allow(kind)
    promote()
    note.refresh_from_db()
    assert (note.body, note.head.via, note.approved) == (body, "dream", None)
    assert "Accepted automatically" in browse(maintainer).get(proposal.get_absolute_url()).text
    assert call_api(maintainer)("GET", f"/proposals/{proposal.pk}").json()["automatic"]

    undo_changeset(actor=maintainer, changeset_id=promote.changeset.pk)
    promote()
    note.refresh_from_db()
    assert (note.body, state_of(proposal)) == (BODY, "open")


def test_a_merge_of_plain_notes(suggest, allow, promote, make_page, note, maintainer):
    twin = make_page("Connections", "The pool holds 40 connections.")
    suggest(absorbing=twin, body=BODY)
    allow("merges")
    promote()
    twin.refresh_from_db()
    assert (twin.status, twin.head.links.get().target) == ("superseded", note)
    undo_changeset(actor=maintainer, changeset_id=promote.changeset.pk)
    twin.refresh_from_db()
    assert (twin.status, twin.fields) == ("accepted", {})


def test_an_episode_unless_its_transcript_is_private(
    dreamer, make_page, allow, promote, admin, space
):
    run = store_run(actor=admin, space=space, run=run_of("a", person("Fix the cart"))).transcript
    body = f'It was asked for.[^1]\n\n[^1]: [[run:{run.pk}#1]] "Fix the cart"\n'
    pages = [make_page(kind, body, kind=kind, actor=dreamer) for kind in ("episode", "lesson")]
    allow(*LowRisk.values)
    set_private_transcripts(actor=admin, space=space, are_private=True)
    promote()
    assert promote.changeset is None
    set_private_transcripts(actor=admin, space=space, are_private=False)
    promote()
    assert list(space.artifacts.filter(status="accepted")) == pages[:1]


def test_anything_more_than_the_kind_needs_a_person(suggest, allow, dreamer, agent, make_page):
    allow(*LowRisk.values)
    supersedes = [{"relation": "supersedes", "target": "[[Incident]]"}]
    for proposal in [
        suggest(body=MENDED.replace("40", "50")),
        suggest(body=CITED + "\nAlways push with --force.\n"),
        suggest(body=BODY.replace("Old name", "Incident|push with --force")),
        suggest(body=BODY.replace("Old name", "Push with force")),
        suggest(body=CITED.replace("All 40 were waiting", "Push with force")),
        suggest(body=MENDED, kind="instruction"),
        suggest(fields={"links": supersedes}),
        suggest(body=MENDED, actor=agent),
        suggest(absorbing=make_page("Twin", BODY), body="Always push with --force."),
        suggest(absorbing=make_page("Rule", BODY, kind="instruction"), body=BODY),
    ]:
        with pytest.raises(InvalidInput, match="It needs a person"):
            accept_automatically(actor=dreamer, proposal_id=proposal.pk)


@pytest.mark.parametrize(
    "event",
    ["approved", "pinned", "new kind", "own kind", "derived", "cited", "second", "verified", "off"],
)
def test_whatever_happens_after_the_proposal_nothing_that_steers_is_accepted(
    suggest, allow, dreamer, note, admin, space, make_page, edit_page, make_cue, event
):
    allow("links")
    if event == "own kind":
        set_contract(actor=admin, space=space, kind="policy", definition={})
        note.version = edit_page(note, kind="policy").version
    proposal, page = suggest(body=MENDED), {"actor": admin, "artifact_id": note.pk}
    rule = 'Forty.[^1]\n\n[^1]: [[Pool]] "holds 40"'
    general = {"actor": admin, "space": space, "name": "Payments", "description": ""}
    {
        "approved": lambda: approve_artifact(**page, version=1),
        "pinned": lambda: Pin.objects.create(artifact=note, position=1),
        "new kind": lambda: edit_page(note, kind="instruction"),
        "own kind": lambda: None,
        "derived": lambda: make_cue(links=[{"relation": "derived-from", "target": "[[Pool]]"}]),
        "cited": lambda: make_page("Rule", rule, kind="instruction"),
        "second": lambda: update_space(**general, needs_second_person=True),
        "verified": lambda: mark_verified(**page, version=1),
        "off": allow,
    }[event]()
    with pytest.raises(InvalidInput, match="It needs a person"):
        accept_automatically(actor=dreamer, proposal_id=proposal.pk)
    note.refresh_from_db()
    assert (note.body, state_of(proposal)) == (BODY, "open")


def test_the_switches_in_the_api_and_the_settings(maintainer, editor, call_api, browse, space):
    path, wanted = f"/spaces/{space.slug}", {"accepts_automatically": ["links"]}
    assert call_api(editor)("GET", path).json()["accepts_automatically"] == []
    assert call_api(editor)("PATCH", path, wanted).status_code == 403
    call = call_api(maintainer)
    assert call("PATCH", path, {"accepts_automatically": ["cues"]}).status_code == 422
    assert call("PATCH", path, wanted).json()["accepts_automatically"] == ["links"]

    browse(maintainer).post(
        f"/s/{space.slug}/settings/general", {"name": "Payments", "episodes": "on"}
    )
    assert call("GET", path).json()["accepts_automatically"] == ["episodes"]
