"""Spaces, people and pages that most tests start from."""

import itertools
import json
import shutil

import pytest
from django.test import Client

from ingest.jobs import import_now
from ingest.origins import open_origin
from kb.access import Actor
from kb.actions.accounts import operator
from kb.actions.artifacts import create_artifact, edit_artifact
from kb.actions.memberships import set_membership
from kb.actions.spaces import create_space
from kb.actions.tokens import authenticate_token, issue_token
from kb.content import Content
from kb.models import Role, User


@pytest.fixture
def admin(db):
    return operator()


@pytest.fixture
def space(admin):
    return create_space(actor=admin, name="Payments")


@pytest.fixture
def other_space(admin):
    return create_space(actor=admin, name="Hiring")


@pytest.fixture
def make_member(admin, space):
    numbers = itertools.count(1)

    def make(role, space=space):
        name = f"{role.label} {next(numbers)}"
        user = User.objects.create(name=name, email=f"{name.lower().replace(' ', '')}@example.com")
        set_membership(actor=admin, space=space, user=user, role=role)
        return Actor(user)

    return make


@pytest.fixture
def reader(make_member):
    return make_member(Role.READER)


@pytest.fixture
def contributor(make_member):
    return make_member(Role.CONTRIBUTOR)


@pytest.fixture
def editor(make_member):
    return make_member(Role.EDITOR)


@pytest.fixture
def maintainer(make_member):
    return make_member(Role.MAINTAINER)


@pytest.fixture
def outsider(make_member, other_space):
    """A maintainer, but of another space."""
    return make_member(Role.MAINTAINER, other_space)


@pytest.fixture
def agent(maintainer, space):
    """An agent whose token a maintainer issued, at the highest role."""
    secret = issue_token(actor=maintainer, space=space, role=Role.MAINTAINER, is_agent=True)
    return authenticate_token(secret)


@pytest.fixture
def make_page(admin, space):
    def make(title="A page", body="", *, actor=admin, space=space, **more):
        parts = {name: more.pop(name) for name in vars(Content(title="")) if name in more}
        content = Content(title=title, body=body, **parts)
        return create_artifact(actor=actor, space=space, content=content, **more)

    return make


@pytest.fixture
def edit_page(admin):
    """Edits the version that `page` was at when it was loaded."""

    def edit(page, *, actor=admin, **changes):
        return edit_artifact(
            actor=actor, artifact_id=page.pk, base_version=page.version, changes=changes
        )

    return edit


@pytest.fixture
def browse(db):
    """A test client that is signed in as an actor."""

    def client_for(actor):
        client = Client()
        client.force_login(actor.user)
        return client

    return client_for


@pytest.fixture
def call_api(space):
    """`call_api(editor)("GET", "/artifacts/…")`, with a token at the actor's own role."""

    def caller(actor, *, is_agent=False, space=space):
        role = actor.role_in(space.pk)
        secret = issue_token(actor=actor, space=space, role=role, is_agent=is_agent)
        client = Client(headers={"Authorization": f"Bearer {secret}"})

        def call(method, path, body=None):
            data = body if isinstance(body, str) else json.dumps(body) if body else ""
            return client.generic(method, f"/api/v1{path}", data, "application/json")

        return call

    return caller


@pytest.fixture
def import_files(admin, space, tmp_path):
    """Makes a folder hold exactly `files`, and imports it. Only `with_report` adds a report."""

    def run(files, *, actor=admin, space=space, folder="handbook", **options):
        root = tmp_path / folder
        shutil.rmtree(root, ignore_errors=True)
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
        with open_origin(str(root)) as origin:
            options = {"with_report": False} | options
            return import_now(actor=actor, space=space, origin=origin, **options)

    return run


@pytest.fixture
def own_home(settings, tmp_path):
    """No other test's files and backups, and a secret key that a restore may change."""
    settings.LOREWELL_HOME = tmp_path / "home"
    settings.MEDIA_ROOT = settings.LOREWELL_HOME / "files"
    settings.SECRET_KEY = settings.SECRET_KEY
    settings.LOREWELL_HOME.mkdir()
    return settings.LOREWELL_HOME
