import io
import json

import pytest
from django.core.management import call_command

from kb.access import Actor
from kb.actions.approval import set_status
from kb.actions.tree import trash_artifact
from kb.errors import InvalidInput
from kb.models import Artifact, Snapshot, Status
from kb.recall.items import Depth
from kb.recall.recalling import recall
from kb.search.evidence import index_snapshot
from tests.model_server import completion, error

QUESTION = "How many connections does the pool hold?"
CITING = 'The pool holds 40 connections.[^1]\n\n[^1]: [[Connection pool]] "holds 40 connections"'


@pytest.fixture
def run(reader, space):
    def run(question=QUESTION, *, actor=reader, **options):
        return recall(actor=actor, space=space, question=question, **options)

    return run


def test_it_gives_the_relevant_page_to_the_depth_asked_for(run, pool):
    assert [item.id for item in run().items] == [pool.pk]
    assert "> The pool holds 40 connections." in run().text
    assert f"- [note] Connection pool (/p/{pool.pk}, " in run(depth=Depth.INDEX).text
    assert "holds 40" not in run(depth=Depth.INDEX).text


def test_a_shared_word_alone_does_not_fill_a_pack(run, pool):
    packed = run("Which swimming pool in Lisbon has the warmest water for toddlers?")
    assert (packed.text, packed.tokens, packed.omitted) == ("", 0, 0)


def test_a_question_is_not_read_as_search_syntax(run, pool):
    assert [item.id for item in run('pool -connections "hold').items] == [pool.pk]


def test_a_question_that_only_names_a_page_gets_its_opening_first(run, make_page):
    make_page("Outbox", "A table of unsent events.\n\n## Links\n\nOutbox, outbox and outbox.")
    assert run("What is the outbox?").items[0].passages[0].text == "A table of unsent events."


def test_an_outsider_recalls_nothing(run, pool, outsider):
    assert run(actor=outsider, depth=Depth.EVIDENCE).text == ""


def test_what_is_not_settled_is_labelled(run, pool, make_page, agent, space, admin):
    make_page("Guess", pool.body, actor=agent)
    make_page("Pool", CITING, kind="entity", actor=Actor.dreaming(space))
    make_page("Trial", pool.body, kind="workshop")
    old = make_page("Old", f"{pool.body}\n\nSuperseded by: [[Connection pool]]")
    set_status(actor=admin, artifact_id=old.pk, status=Status.SUPERSEDED)

    labels = {item.title: item.labels for item in run().items}
    assert labels["Connection pool"] == ()
    assert labels["Guess"] == ("candidate",)
    assert "generated" in labels["Pool"]
    assert "unfinished" in labels["Trial"]
    assert labels["Old"] == (f"superseded by /p/{pool.pk}",)
    assert "- [note, candidate] Guess" in run().text


def test_an_agent_gets_the_approved_revision_at_every_depth(
    run, pool, import_files, edit_page, editor, agent
):
    import_files({"AGENTS.md": "## Pool size\n\nThe pool must hold 40 connections."}, approve=True)
    rule = Artifact.objects.get(kind="instruction")
    edit_page(rule, actor=editor, body=CITING.replace("pool holds 40", "pool holds 9000"))
    import_files({"AGENTS.md": "## Pool size\n\nThe pool must hold 9000 connections."})

    assert "9000" in run().text
    assert "[instruction, unapproved edit]" in run().text
    text = run(actor=agent, depth=Depth.EVIDENCE).text
    assert "must hold 40" in text
    assert "9000" not in text
    assert "Evidence" not in text


def test_evidence_is_what_a_page_cites_while_its_source_stands(run, pool, make_page, admin):
    citing = make_page("Sizing", CITING)
    link = f"/p/{citing.pk}/v/1/cite/1"
    line = f'Evidence [unclear] from Connection pool ({link}): "holds 40 connections"'

    assert line in run(depth=Depth.EVIDENCE).text
    assert line not in run().text
    trash_artifact(actor=admin, artifact_id=pool.pk)
    assert "Evidence" not in run(depth=Depth.EVIDENCE).text


def test_a_file_is_evidence_unless_a_page_was_made_from_it(run, import_files, space):
    source = import_files({"pool.md": "# Pool\n\nThe pool holds 40 connections."}).source
    log = Snapshot.objects.create(
        space=space, source=source, path="app.log", text="The pool holds 12 connections."
    )
    for snapshot in Snapshot.objects.all():
        index_snapshot(snapshot)

    files = [item for item in run(depth=Depth.EVIDENCE).items if item.kind == "evidence"]
    assert [(item.id, item.labels) for item in files] == [(log.pk, ("unreviewed",))]
    assert "app.log" not in run().text


def test_a_secret_that_someone_typed_stays_out(run, pool, edit_page):
    secret = "ghp_" + "Zx81Qw7Lm3Vb9Tn5Rk2Yp6Hd4Sf0Gj8Ac1Ue"
    edit_page(pool, body=f"{pool.body} {secret}", description=secret)

    assert "holds 40" in run().text
    assert secret not in json.dumps(run().as_json())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"question": " \0"}, "empty"),
        ({"question": "a" * 2001}, "2,000"),
        ({"budget": -1}, "budget"),
        ({"budget": 100_001}, "budget"),
    ],
)
def test_bad_input_is_refused(run, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        run(**options)


def test_a_model_can_only_choose_among_what_was_found(run, pool, make_page, model):
    make_page("Sizing", CITING)
    _, second = run().items
    model.will(completion({"pages": [2, 2, 0, -1, 99]}))

    packed = run(model_selected=True)
    assert (packed.items, packed.is_model_selected) == ((second,), True)


def test_a_failed_selection_leaves_the_order_of_search(run, pool, model):
    model.will(error(401))

    packed = run(model_selected=True)
    assert (packed.text, packed.is_model_selected) == (run().text, False)
    assert "does not know this key" in packed.notice


def test_the_api_and_the_command_give_the_same_pack(run, pool, call_api, reader):
    def command(*arguments):
        out = io.StringIO()
        call_command("recall", "pool", "--space=payments", "--budget=90", *arguments, stdout=out)
        return out.getvalue()

    served = call_api(reader)("GET", "/spaces/payments/recall?q=pool&budget=90").json()
    assert served == json.loads(command("--json"))
    assert served["text"] == command() == run("pool", budget=90).text != ""
    assert call_api(reader)("GET", "/spaces/payments/recall?q=pool&depth=all").status_code == 422
