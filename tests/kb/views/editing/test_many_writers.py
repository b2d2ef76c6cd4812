"""20 people make 500 edits to one page, through a real server and the editor's own requests."""

import json
import random
import re
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.parse import urlencode

from tests.site import PATIENCE

WRITERS, EDITS_EACH = 20, 25
MOST_ATTEMPTS = 50
CSRF = "a" * 32
# The sections repeat their lines, which is what misleads a diff.
BODY = "".join(f"## Part {part}\n\n- item\n- item\n\n" for part in range(WRITERS))
SET_UP = f"""
import json
from django.test import Client
from kb.actions.accounts import operator
from kb.actions.artifacts import create_artifact
from kb.actions.spaces import create_space
from kb.content import Content
from kb.models import Membership, Role, User
space = create_space(actor=operator(), name="Busy")
page = create_artifact(actor=operator(), space=space, content=Content(title="Log", body={BODY!r}))
sessions = []
for number in range({WRITERS}):
    user = User.objects.create(name=f"Writer {{number}}", email=f"w{{number}}@example.com")
    Membership.objects.create(space=space, user=user, role=Role.EDITOR)
    client = Client()
    client.force_login(user)
    sessions.append(client.session.session_key)
print(json.dumps([page.pk, sessions]))
"""


class Writer:
    def __init__(self, url, session, number):
        self.url, self.number, self.chance = url, number, random.Random(number)
        self.headers = {
            "Cookie": f"sessionid={session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
            "Accept": "application/json",
        }
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.acknowledged, self.merged, self.conflicts = [], 0, 0

    def write_all(self):
        for edit in range(EDITS_EACH):
            line = f"- writer {self.number} edit {edit}"
            # One edit in ten goes where others write too.
            part = 0 if self.chance.random() < 0.1 else self.number
            version, body = self.open_editor()
            heading = f"## Part {part}\n\n- item\n"
            self.save(version, body.replace(heading, f"{heading}{line}\n"))
            self.acknowledged.append(line)
        return self

    def open_editor(self):
        page = self.send()
        version = re.search(r'name="base_version" value="(\d+)"', page)[1]
        return version, re.search(r'name="body"[^>]*>\n(.*?)</textarea>', page, re.DOTALL)[1]

    def save(self, version, body):
        """A conflict is settled by keeping both sides."""
        for _ in range(MOST_ATTEMPTS):
            answer = json.loads(self.send({"base_version": version, "title": "Log", "body": body}))
            if "url" in answer:
                self.merged += answer["version"] > int(version) + 1
                return
            self.conflicts += 1
            version = answer["values"]["base_version"]
            body = re.sub(r"(?m)^(<<<<<<<|=======) .*\n", "", answer["values"]["body"])
        raise AssertionError("An edit never got through")

    def send(self, values=None):
        data = values and urlencode(values).encode()
        request = urllib.request.Request(self.url, data, self.headers)
        try:
            response = self.opener.open(request, timeout=PATIENCE)
        except HTTPError as refusal:
            response = refusal
        with response:
            assert response.status in (200, 409)
            return response.read().decode()


def test_no_acknowledged_edit_is_lost_or_doubled(site):
    page_id, sessions = json.loads(site.python(SET_UP))
    with site.serving() as server, ThreadPoolExecutor(WRITERS) as pool:
        url = f"{server.url}/p/{page_id}/edit"
        writers = [Writer(url, session, number) for number, session in enumerate(sessions)]
        list(pool.map(Writer.write_all, writers))
        version, body = writers[0].open_editor()

    acknowledged = [line for writer in writers for line in writer.acknowledged]
    merged, conflicts = sum(w.merged for w in writers), sum(w.conflicts for w in writers)
    print(f"{merged} edits were merged, and {conflicts} conflicts settled")
    assert (len(acknowledged), version) == (500, "501")
    assert sorted(body.splitlines()) == sorted(BODY.splitlines() + acknowledged)
    assert merged > 0
    assert conflicts > 0
