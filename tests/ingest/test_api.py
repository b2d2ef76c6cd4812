import pytest
from django.test import Client

from kb.actions.tokens import issue_token
from kb.models import Role
from tests.ingest.serving import zipped


@pytest.fixture
def send(editor, space):
    secret = issue_token(actor=editor, space=space, role=Role.EDITOR)
    client = Client(headers={"Authorization": f"Bearer {secret}"})
    return lambda **form: client.post("/api/v1/spaces/payments/imports/upload", form)


def test_an_upload_is_previewed_staged_promoted_reconnected_and_undone(
    send, call_api, editor, work
):
    call = call_api(editor)
    sent = send(
        file=[zipped({"a.md": "# A"}, "1.zip"), zipped({"b.md": "# B"}, "2.zip")], preview=1
    )
    address = f"/imports/{sent.json()['id']}"
    assert (sent.status_code, sent.json()["state"]) == (202, "queued")
    work()
    assert call("GET", address).json()["preview"]["pages"] == 2

    assert call("POST", f"{address}/start?staged=true").status_code == 202
    work()
    done = call("GET", address).json()
    assert (done["state"], done["report"]["created"], done["preview"]) == ("done", 2, None)

    assert call("POST", f"/sources/{done['source']}/promote").status_code == 200
    assert call("POST", f"/sources/{done['source']}/reconnect").status_code == 202
    work()
    assert call("POST", f"{address}/undo").status_code == 200
    listed = call("GET", "/spaces/payments/imports").json()["items"]
    assert [(run["task"], run["state"]) for run in listed] == [
        ("reconnect", "done"),
        ("import", "undone"),
    ]
    assert call("GET", "/spaces/payments/sources").json()["items"][0]["sync"] == "never"


def test_not_even_the_operators_token_reaches_inside(call_api, admin, names, tmp_path):
    for url in ("http://inside.test/a", "http://127.0.0.2/a.git", str(tmp_path)):
        answer = call_api(admin)("POST", "/spaces/payments/imports", {"url": url})
        assert (answer.status_code, "site admin" in answer.json()["detail"]) == (422, True)


def test_an_agent_cannot_import(call_api, maintainer, names):
    call = call_api(maintainer, is_agent=True)

    assert call("POST", "/spaces/payments/imports", {"url": "http://wiki.test"}).status_code == 403


def test_an_upload_without_a_file_says_so(send):
    answer = send(preview=1)

    assert (answer.status_code, answer.json()["detail"]) == (422, "file: Field required")
