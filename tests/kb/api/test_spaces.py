"""A space's settings, people, files and inbox."""

import io
import zipfile

from django.test import Client

from kb.actions.invitations import issue_invitation
from kb.actions.tokens import issue_token
from kb.models import Role
from tests.kb.api.lists import SPACE, listed


def test_a_maintainer_changes_only_the_settings_that_are_sent(call_api, maintainer, other_space):
    call = call_api(maintainer)

    changed = call("PATCH", SPACE, {"description": "Money.", "allows_outside_models": False})
    refused = call("PATCH", SPACE, {"name": "Lost", "language": "klingon"})

    assert (changed.status_code, refused.status_code) == (200, 422)
    assert listed(call("GET", "/spaces"), "name", "description", "allows_outside_models") == [
        ("Payments", "Money.", False)
    ]
    as_agent = call_api(maintainer, is_agent=True)
    assert as_agent("GET", SPACE).json()["role"] == "contributor"
    assert as_agent("PATCH", SPACE, {"needs_second_person": False}).status_code == 403


def test_a_maintainer_manages_members_and_invitations(
    call_api, maintainer, reader, outsider, space
):
    call, member = call_api(maintainer), f"{SPACE}/members/{reader.user.pk}"
    as_reader = call_api(reader)
    issue_invitation(actor=maintainer, space=space, role=Role.EDITOR, note="For Ada")

    assert as_reader("PUT", member, {"role": "maintainer"}).status_code == 403
    assert as_reader("GET", f"{SPACE}/invitations").status_code == 403
    assert call("PUT", f"{SPACE}/members/{outsider.user.pk}", {"role": "reader"}).status_code == 404
    call("PUT", member, {"role": "editor"})
    assert listed(call("GET", f"{SPACE}/members"), "role") == ["maintainer", "editor"]
    assert call("DELETE", member).status_code == 204
    assert as_reader("GET", SPACE).status_code == 401
    [(invitation, note)] = listed(call("GET", f"{SPACE}/invitations"), "id", "note")
    assert (note, call("DELETE", f"{SPACE}/invitations/{invitation}").status_code) == (
        "For Ada",
        204,
    )
    assert call("GET", f"{SPACE}/invitations").json()["count"] == 0


def test_a_token_revokes_only_itself(call_api, maintainer):
    own, agents = call_api(maintainer), call_api(maintainer, is_agent=True)

    assert listed(own("GET", f"{SPACE}/tokens"), "is_agent", "is_this_one") == [
        (True, False),
        (False, True),
    ]
    [token] = listed(agents("GET", f"{SPACE}/tokens"), "id")
    assert own("DELETE", f"{SPACE}/tokens/{token}").status_code == 403
    assert agents("DELETE", f"{SPACE}/tokens/{token}").status_code == 204
    assert agents("GET", SPACE).status_code == 401


def test_a_watched_pages_edits_reach_the_inbox(call_api, reader, make_page, edit_page):
    call, pages = call_api(reader), [make_page("One"), make_page("Two")]
    for page in pages:
        assert call("PUT", f"/artifacts/{page.pk}/watching", {"watching": True}).json()["watching"]
        edit_page(page, body="Changed.")

    newest, _ = listed(call("GET", "/inbox"), "id")
    read = call("POST", f"/inbox/{newest}/read").json()

    assert (read["kind"], read["page"]["title"], read["is_read"]) == ("edited", "Two", True)
    assert call("GET", "/inbox?unread=true").json()["count"] == 1
    for until, status in [("2001-07-18T10:47:49+21:40", 204), ("0001-01-01T00:00:00+05:00", 422)]:
        assert call("POST", "/inbox/read", {"until": until}).status_code == status
    assert call("GET", "/inbox?unread=true").json()["count"] == 1
    assert call("POST", "/inbox/read", "{}").status_code == 204
    assert call("GET", "/inbox?unread=true").json()["count"] == 0
    assert listed(call("GET", "/watching"), "title") == ["Two", "One"]
    assert call_api(reader, is_agent=True)("GET", "/inbox").status_code == 403


def test_an_upload_comes_back_byte_for_byte(contributor, space):
    secret = issue_token(actor=contributor, space=space, role=Role.CONTRIBUTOR)
    client = Client(headers={"Authorization": f"Bearer {secret}"})
    file = io.BytesIO(b"\x89PNG\0")
    file.name = "chart.png"

    stored = client.post(f"/api/v1{SPACE}/attachments", {"file": file}).json()

    assert stored["markdown"] == f"![chart.png](/files/{stored['id']})"
    assert listed(client.get(f"/api/v1{SPACE}/attachments"), "name", "size") == [("chart.png", 5)]
    assert b"".join(client.get(f"/api/v1/attachments/{stored['id']}")) == b"\x89PNG\0"


def test_evidence_is_read_with_what_cites_it(call_api, reader, import_files, make_page):
    call = call_api(reader)
    run = import_files({"pool.md": "# Pool\n\nIt holds forty.\n"})
    [(file, path)] = listed(call("GET", f"{SPACE}/evidence?source={run.source_id}"), "id", "path")
    [page] = listed(call("GET", f"{SPACE}/tree"), "id")
    make_page("On the file", f'So.[^1]\n\n[^1]: [[source:{file}]] "It holds forty"')
    make_page("On the page", 'So.[^1]\n\n[^1]: [[Pool]] "It holds forty"')

    assert path == "pool.md"
    assert call("GET", f"/evidence/{file}").json()["text"] == "# Pool\n\nIt holds forty.\n"
    assert listed(call("GET", f"/evidence/{file}/cited-by"), "title") == ["On the file"]
    assert listed(call("GET", f"/artifacts/{page}/cited-by"), "title") == ["On the page"]


def test_the_export_is_a_zip_of_markdown(call_api, reader, make_page):
    make_page("Pool", "It holds forty.")

    archive = zipfile.ZipFile(io.BytesIO(b"".join(call_api(reader)("GET", f"{SPACE}/export"))))

    assert archive.read("Pool.md").endswith(b"It holds forty.")


def test_a_saved_question_is_asked_by_each_method(call_api, editor, make_page):
    call, page = call_api(editor), make_page("Pool", "It holds forty connections.")

    saved = call("POST", f"{SPACE}/questions", {"text": "connections", "answers": [page.pk]}).json()

    assert saved["ranks"] == {"keyword": [1], "hybrid": [1], "entities": [1]}
    assert call("GET", f"{SPACE}/questions").json()["items"] == [saved]
    assert call("DELETE", f"{SPACE}/questions/{saved['id']}").status_code == 204
    assert call("GET", f"{SPACE}/questions").json()["count"] == 0
