import pytest
from asgiref.sync import async_to_sync

from config.static_files import with_static_files


async def not_found(_scope, _receive, send):
    await send({"status": 404, "headers": []})


@pytest.fixture
def folder(tmp_path, settings):
    (tmp_path / "static").mkdir()
    (tmp_path / "static/site.css").write_text("a{}" * 100_000)
    (tmp_path / "private.txt").write_text("private")
    settings.STATICFILES_DIRS = [tmp_path / "static"]
    return tmp_path / "static"


def get(path, method="GET", headers=()):
    messages = []

    async def send(message):
        messages.append(message)

    scope = {"type": "http", "method": method, "path": path, "headers": headers}
    async_to_sync(with_static_files(not_found))(scope, None, send)
    start, *chunks = messages
    return start["status"], dict(start["headers"]), b"".join(chunk["body"] for chunk in chunks)


def test_a_browser_revalidates_and_sees_an_upgrade(folder):
    status, headers, body = get("/static/site.css")
    assert (status, headers[b"cache-control"], body) == (200, b"no-cache", b"a{}" * 100_000)

    cached = [(b"if-none-match", headers[b"etag"])]
    assert get("/static/site.css", headers=cached)[::2] == (304, b"")
    (folder / "site.css").write_text("b{}")
    assert get("/static/site.css", headers=cached)[::2] == (200, b"b{}")


def test_it_serves_the_files_of_installed_apps(folder):
    assert b"javascript" in get("/static/django_htmx/django-htmx.js")[1][b"content-type"]


def test_head_has_no_body_and_post_is_refused(folder):
    assert get("/static/site.css", "HEAD")[::2] == (200, b"")
    assert get("/static/site.css", "POST")[0] == 405


@pytest.mark.parametrize(
    "name", ["", "django_htmx", "missing.css", "../private.txt", "/site.css", "a\0", "a" * 5000]
)
def test_anything_else_is_left_to_django(folder, name):
    assert get(f"/static/{name}")[0] == 404
