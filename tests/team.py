"""Steps that the tests of accounts share."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.test import Client

from kb.access import Actor
from kb.errors import LorewellError
from kb.models import AuditEvent, User

PASSWORD = "a long and unusual password"


def with_password(actor):
    actor.user.set_password(PASSWORD)
    actor.user.save()
    return actor


def site_admin(name="Admin"):
    email = f"{name.lower()}@example.com"
    return Actor(User.objects.create(name=name, email=email, is_admin=True))


def secret_of(path):
    return path.rpartition("/")[2]


def shown_once(response):
    assert "no-store" in response["Cache-Control"]
    return re.search(r'id="secret" value="([^"]+)"', response.text)[1]


def sign_in(email, password=PASSWORD, **extra):
    return Client().post("/accounts/login/", {"login": email, "password": password}, **extra)


def is_signed_in(client):
    return client.get("/accounts/profile").status_code == 200


def events(prefix):
    found = AuditEvent.objects.filter(action__startswith=prefix).order_by("pk")
    return [(event.action, event.details) for event in found]


def race(*calls):
    """Makes the calls at once, each on its own connection, and counts those not refused."""
    start = threading.Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait()
            call()
        except LorewellError:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(len(calls)) as threads:
        return sum(threads.map(run, calls))
