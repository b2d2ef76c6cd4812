import re

import pytest

from kb.actions.changesets import open_changeset
from kb.actions.decisions import accept_page
from kb.models import Artifact, Attachment


def test_a_page_shows_its_evidence_and_backlinks(browse, reader, make_page):
    source = make_page("Incident", "First line.\nAll 40 connections\nwere waiting.")
    page = make_page("Pool", 'It holds 40.[^1]\n\n[^1]: [[Incident]] "40 connections were waiting"')
    make_page("Sizing", "Supersedes: [[Pool]]")
    client = browse(reader)

    html = client.get(page.get_absolute_url()).text
    cited = client.get(re.search(r'class="cite unclear"[^>]* href="([^"]+)', html)[1]).text

    assert "Version 1 · lines 2–3" in html
    assert re.search(r"superseded by</small> <a[^>]*>Sizing", html)
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", cited) == ["40 connections", "were waiting"]
    assert source.get_absolute_url() in cited


def test_a_citation_opens_the_version_that_it_was_pinned_to(browse, reader, make_page, edit_page):
    source = make_page("Incident", "It was 40.")
    page = make_page("Pool", 'Forty.[^1]\n\n[^1]: [[Incident]] "was 40"')
    edit_page(source, body="It was 50.")

    assert "no longer says so" in browse(reader).get(page.get_absolute_url()).text
    assert ">was 40</mark>" in browse(reader).get(f"/p/{page.pk}/v/1/cite/1").text


def test_text_stays_text_on_every_screen(browse, admin, make_page):
    attack = "<script>alert(1)</script>"
    page = make_page(attack, attack, description=f"`{attack}`", tags=[attack], aliases=[attack])
    client = browse(admin)

    for path in ("", "/edit", "/history", "/compare", "/v/1"):
        assert attack not in client.get(f"/p/{page.pk}{path}").text
    for path in ("", "/pages", f"/search?q={attack}", f"/new?title={attack}"):
        response = client.get(f"/s/payments{path}")
        assert (response.status_code, attack in response.text) == (200, False)
        assert "script-src 'self';" in response["Content-Security-Policy"]
        assert "unsafe" not in response["Content-Security-Policy"]


def test_only_a_writer_is_offered_the_page_behind_a_red_link(browse, reader, editor, make_page):
    url = make_page(body="[[Refund policy]]").get_absolute_url()

    assert "/s/payments/new?title=Refund+policy" in browse(editor).get(url).text
    assert "new?title" not in browse(reader).get(url).text


def test_the_tree_opens_along_the_page_even_among_many_siblings(browse, reader, make_page):
    parent = make_page("Parent")
    pages = [make_page(f"Child {number}.", parent_id=parent.pk) for number in range(33)]
    client = browse(reader)

    html = client.get(pages[-1].get_absolute_url()).text
    rest = client.get("/s/payments/tree", {"parent": parent.pk, "offset": 30}).text

    assert re.search(r'aria-current="page"><span class="clipped">Child 32', html)
    assert ("Child 30." in html, "Child 30." in rest, "Child 29." in rest) == (False, True, False)


def test_an_agents_draft_joins_the_tree_once_it_is_accepted(browse, admin, agent, make_page):
    draft = make_page("Drafted", actor=agent)
    make_page("Written", status="candidate")
    client = browse(admin)

    def in_tree(address):
        return re.findall(r'<span class="clipped">(Drafted|Written)<', client.get(address).text)

    assert in_tree("/s/payments") == ["Written"]
    assert in_tree(draft.get_absolute_url()) == ["Written", "Drafted"]
    accept_page(actor=admin, artifact_id=draft.pk, version=1)
    assert in_tree("/s/payments") == ["Drafted", "Written"]


@pytest.mark.parametrize("address", ["/", "/s/payments"])
def test_only_an_admin_is_shown_the_way_to_administration(browse, admin, maintainer, address):
    link = 'href="/accounts/people">Administration'
    assert link in browse(admin).get(address, follow=True).text
    assert link not in browse(maintainer).get(address, follow=True).text


@pytest.mark.parametrize(
    ("name", "disposition"),
    [("a.svg", "inline"), ("a.html", "attachment"), ("a.pdf", "attachment")],
)
def test_an_attachment_cannot_run_script(browse, reader, import_files, name, disposition):
    import_files({"page.md": f"[x]({name})", name: "<script>alert(1)</script>"})

    response = browse(reader).get(Attachment.objects.get().get_absolute_url())

    assert response["Content-Disposition"].startswith(disposition)
    assert response["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
    assert response["X-Content-Type-Options"] == "nosniff"


def test_a_change_set_reads_as_a_diff_and_can_be_undone(
    browse, editor, space, make_page, edit_page
):
    page = make_page("Limits", "Try five times.")
    changeset = open_changeset(actor=editor, space=space, kind="import")
    edit_page(page, actor=editor.within(changeset), body="Try eight times.")
    client = browse(editor)

    assert "<del>five</del><ins>eight</ins>" in client.get(changeset.get_absolute_url()).text
    client.post(f"/changes/{changeset.pk}/undo")
    assert Artifact.objects.get().body == "Try five times."


def test_one_screen_approves_the_versions_that_were_shown(
    browse, maintainer, import_files, edit_page
):
    run = import_files({"AGENTS.md": "## One\n\nFirst.\n\n## Two\n\nSecond."})
    client, url = browse(maintainer), f"/sources/{run.source_id}/approve"
    shown = re.findall(r'name="item" value="([^"]+)"', client.get(url).text)
    edit_page(Artifact.objects.get(title="One"), body="Slipped in.")

    client.post(url, {"item": shown, "decision": "accept"})

    agents = client.get("/s/payments/agents/AGENTS.md").text
    assert agents.index("First.") < agents.index("Second.")
    assert "Slipped in." not in agents


def test_a_page_past_the_trees_first_batch_is_opened(browse, reader, make_page, monkeypatch):
    monkeypatch.setattr("kb.views.sidebar.BRANCH_SIZE", 1)
    *_, last = [make_page(title) for title in ("First", "Second", "Third")]
    make_page("Child", parent_id=last.pk)

    tree = browse(reader).get(last.get_absolute_url()).context["sidebar"].tree

    assert "Third</span><small>1</small>" in tree
    assert "Child" in tree
    assert "Second" not in tree
