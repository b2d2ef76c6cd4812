import pytest

from kb.access import Actor
from kb.actions.approval import set_status
from kb.actions.evidence import resolve_references, store_snapshot
from kb.actions.tree import move_artifact, restore_from_trash, trash_artifact
from kb.models import Citation, Link, Source

WORDS = "All 40 connections were waiting"


@pytest.fixture
def source(space):
    return Source.objects.create(space=space, kind="folder", name="docs", locator="docs")


def target_of(page):
    return Link.objects.current().get(artifact=page).destination


def citation_of(page):
    return Citation.objects.current().get(artifact=page)


def citing(target="Review", claim=WORDS, quote=WORDS):
    return f'{claim}.[^1]\n\n[^1]: [[{target}]] "{quote}"'


def test_a_link_survives_a_rename_a_move_and_a_namesake(admin, make_page, edit_page):
    pool, page = make_page("Pool"), make_page(body="[[pool]]")
    edit_page(pool, title="Renamed")
    namesake = make_page("Pool")
    move_artifact(actor=admin, artifact_id=pool.pk, parent_id=namesake.pk)
    assert target_of(edit_page(page, body="Still [[pool]].")) == pool
    assert target_of(make_page(body="[[Pool]]")) == namesake


def test_a_repeated_title_means_the_oldest_written_live_page(make_page, space):
    make_page("Pool", kind="entity", actor=Actor.dreaming(space))
    make_page("Pool", status="retired")
    first, _ = make_page("Pool"), make_page("Pool")
    assert target_of(make_page(body="[[Pool]]")) == first


def test_red_links_heal_within_their_space(admin, make_page, edit_page, other_space):
    page, hidden = make_page(body="[[Pool]]"), make_page("Pool", space=other_space)
    assert target_of(page) is None
    assert target_of(make_page(body=f"[[page:{hidden.pk}]]")) is None
    pool = edit_page(make_page("Other"), aliases=["POOL"])
    assert target_of(page) == pool
    trash_artifact(actor=admin, artifact_id=pool.pk)
    assert target_of(page) is None
    restore_from_trash(actor=admin, artifact_id=pool.pk)
    assert target_of(page) == pool


def test_an_imports_relative_links_resolve_in_its_second_pass(admin, space, source, make_page):
    imported = {"actor": admin.importing(), "source": source}
    page = make_page(body="[it](../b/My%20page.md#top)", path="a/one.md", **imported)
    make_page(path="a/My page.md", **imported)
    wanted = make_page(path="b/My page.md", **imported)
    resolve_references(actor=admin, space=space)
    assert target_of(page) == wanted


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (citing(), "supported"),
        (citing(claim="The pool is small"), "unclear"),
        (citing(quote="None were waiting"), "missing"),
        (citing("Absent"), "missing"),
    ],
)
def test_verdicts(make_page, body, verdict):
    make_page("Review", "All **40** connections\nwere waiting.")
    assert citation_of(make_page(body=body)).verdict == verdict


def test_a_citation_keeps_its_pin_goes_stale_and_comes_back(admin, make_page, edit_page):
    review, page = make_page("Review", f"Then: {WORDS}."), make_page(body=citing())
    changed = edit_page(review, title="Renamed", body="Nothing waited.")
    page = edit_page(page, body=f"Preface.\n\n{citing()}")
    pin = citation_of(page)
    assert (pin.verdict, pin.cited_revision) == ("stale", review.head)
    assert review.body[pin.start : pin.end] == WORDS
    edit_page(changed, body=WORDS)
    assert citation_of(page).verdict == "supported"
    trash_artifact(actor=admin, artifact_id=review.pk)
    assert citation_of(page).verdict == "stale"


def test_the_revision_that_agents_read_goes_stale_too(make_page, edit_page, editor):
    review, rule = make_page("Review", WORDS), make_page(body=citing(), kind="instruction")
    edit_page(rule, actor=editor, body="Waiting.")
    edit_page(review, body="Nothing waited.")
    assert rule.approved.citations.get().verdict == "stale"


def test_a_changed_file_makes_its_citations_stale(admin, source, make_page):
    snapshot = store_snapshot(actor=admin, source=source, path="a.md", text=WORDS)
    page = make_page(body=citing(f"source:{snapshot.pk}"))
    assert citation_of(page).verdict == "supported"
    store_snapshot(actor=admin, source=source, path="a.md", text="Other.")
    assert (citation_of(page).verdict, citation_of(page).snapshot) == ("stale", snapshot)


def test_a_withdrawn_citation_stays_withdrawn(make_page, edit_page):
    make_page("Review", WORDS)
    page = make_page(body=citing())
    Citation.objects.update(verdict="withdrawn", cited_revision=None)
    assert citation_of(edit_page(page, title="Renamed")).verdict == "withdrawn"


def test_generated_text_is_never_evidence(admin, agent, space, make_page):
    make_page("Dreamt", WORDS, kind="entity", actor=Actor.dreaming(space))
    draft = make_page("Drafted", WORDS, actor=agent)
    for title in ["Dreamt", "Drafted", "Itself"]:
        page = make_page("Itself" if title == "Itself" else "Other", citing(title))
        assert (citation_of(page).verdict, page.status) == ("missing", "candidate")
    set_status(actor=admin, artifact_id=draft.pk, status="accepted")
    assert citation_of(make_page(body=citing("Drafted"))).verdict == "supported"
