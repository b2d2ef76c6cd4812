"""127.0.0.1 stands for the internet, by being allowed, and 127.0.0.2 for a private network."""

import gzip
import shutil
import ssl
import subprocess
import time

import pytest

from ingest.origins import downloads, fetching
from ingest.origins.locations import open_location
from ingest.origins.reach import EVERYWHERE, OutOfReach, Reach
from kb.errors import InvalidInput
from tests.ingest.serving import HTML, PAGE, commit, zipped

pytestmark = pytest.mark.usefixtures("names")
OUTSIDE = Reach(("127.0.0.1/32",))


def read(url, reach=OUTSIDE):
    with open_location(url, reach) as origin:
        return origin, {path: origin.read(path) for path in origin.paths}


def failure(url, reach=OUTSIDE):
    with pytest.raises(InvalidInput) as caught:
        read(url, reach)
    return caught.value


def redirect(to):
    return 302, {"Location": to}, b""


@pytest.mark.parametrize("reach", [OUTSIDE, EVERYWHERE])
def test_a_page_is_one_file_that_knows_where_it_came_from(serve, reach):
    site = serve({"/old": redirect("/docs/deploy"), "/docs/deploy": (200, HTML, PAGE)})

    origin, files = read(f"http://wiki.test:{site.port}/old#top", reach)

    assert (origin.kind, origin.locator) == ("web", f"http://wiki.test:{site.port}/old")
    assert (
        f'<base href="http://wiki.test:{site.port}/docs/deploy">'.encode() in files["deploy.html"]
    )
    assert site.requests[-1][1]["Host"] == f"wiki.test:{site.port}"


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ({"Content-Type": "text/html; charset=koi8-r"}, "<p>Привет".encode("koi8-r")),
        ({"Content-Type": "text/html"}, "<meta charset=cp1251><p>Привет".encode("cp1251")),
        ({"Content-Type": "text/html; charset=latin1"}, "<p>Привет".encode("utf-16")),
        ({"Content-Type": "text/html; charset=nonsense"}, "<p>Привет".encode()),
        (HTML | {"Content-Encoding": "gzip"}, gzip.compress("<p>Привет".encode())),
    ],
)
def test_a_page_is_read_in_its_own_encoding(serve, headers, body):
    site = serve({"/a": (200, headers, body)})

    assert read(f"http://wiki.test:{site.port}/a")[1]["a.html"].decode().endswith("<p>Привет")


def test_an_export_can_be_named_by_its_address(serve):
    site = serve({"/get": (200, {"Content-Type": "application/zip"}, zipped({"a.md": "A"}).read())})

    assert read(f"http://wiki.test:{site.port}/get")[1] == {"a.md": b"A"}


@pytest.mark.parametrize("host", ["inside.test", "127.0.0.2"])
@pytest.mark.parametrize("path", ["/a", "/wiki.git"])
def test_a_private_address_is_not_reached_directly_or_by_a_redirect(serve, host, path):
    inside = serve({"/a": (200, HTML, PAGE)}, at="127.0.0.2")
    target = f"http://{host}:{inside.port}{path}"
    site = serve({"/a": redirect(target), "/wiki.git/info/refs": redirect(f"{target}/info/refs")})

    assert isinstance(failure(target), OutOfReach)
    assert isinstance(failure(f"http://wiki.test:{site.port}{path}"), OutOfReach)
    assert inside.requests == []


def test_a_name_that_changes_its_answer_never_leads_inside(serve, names):
    site = serve({"/a": (200, HTML, PAGE)})
    inside = serve({"/a": (200, HTML, b"Secret")}, at="127.0.0.2", port=site.port)
    url = f"http://wiki.test:{site.port}/a?v=1"
    names["wiki.test"] = ["127.0.0.1", "127.0.0.2"]

    assert b"Tuesdays" in read(url)[1]["a.html"]
    assert isinstance(failure(url), OutOfReach)
    assert inside.requests == []


@pytest.mark.parametrize("location", ["{}", "file://{}", "git@wiki.test:a", "ssh://wiki.test/a"])
def test_a_visitor_names_no_local_path_and_no_other_protocol(serve, tmp_path, location):
    (tmp_path / "a.md").write_text("# A")
    site = serve({"/a": redirect(f"file://{tmp_path}/a.md")})

    assert "site admin" in (said := str(failure(location.format(tmp_path)))) or "https://" in said
    assert "no web address" in str(failure(f"http://wiki.test:{site.port}/a"))
    assert read(f"file://{tmp_path}", Reach((str(tmp_path),)))[1] == {"a.md": b"# A"}


def test_credentials_go_to_their_own_site_only_and_are_never_shown(serve):
    other = serve({"/a": (403, {}, b"")})
    site = serve({"/a": redirect(f"http://wiki.test:{other.port}/a")})

    said = str(failure(f"http://me:hunter2@wiki.test:{site.port}/a?token=hunter2"))

    assert ("status 403" in said, "hunter2" in said) == (True, False)
    assert site.requests[-1][1]["Authorization"] and not other.requests[-1][1]["Authorization"]


def trickle(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n")
    for _ in range(1000):
        handler.wfile.write(b"a")
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {}, b""), "status 404"),
        ((200, HTML, b""), "answered with nothing"),
        (redirect("/a"), "redirects more than 10 times"),
        ((200, HTML | {"Content-Length": "500"}, PAGE), "incomplete"),
        ((200, HTML | {"Content-Length": "5000"}, b""), "over the limit"),
        ((200, HTML, b"a" * 5000), "over the limit"),
        ((200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 5000)), "over the limit"),
        (lambda handler: handler.wfile.write(b"SSH-2.0\r\n"), "damaged"),
        (trickle, "took more than"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(serve, monkeypatch, answer, cause):
    monkeypatch.setattr(downloads, "MAX_DOWNLOAD_BYTES", 2000)
    monkeypatch.setattr(fetching, "FETCH_SECONDS", 0.3 if answer is trickle else 60)

    assert cause in str(failure(f"http://wiki.test:{serve({'/a': answer}).port}/a?v=1"))


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not on the PATH")
def test_a_certificate_is_checked_against_the_name(serve, names, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    files = ["-addext", "subjectAltName=DNS:wiki.test", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    commit(tmp_path / "docs", {"a.md": "A"})
    site = serve({"/a": (200, HTML, PAGE)}, tls=tls, git_root=tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("GIT_SSL_CAINFO", str(certificate))
    names["other.test"] = ["127.0.0.1"]

    assert b"Tuesdays" in read(f"https://wiki.test:{site.port}/a")[1]["a.html"]
    assert read(f"https://wiki.test:{site.port}/docs")[1] == {"a.md": b"A"}
    assert "certificate is not valid" in str(failure(f"https://other.test:{site.port}/a"))


def test_git_uses_the_checked_address_of_wherever_the_repository_has_moved(serve, tmp_path):
    """No resolver but the stub knows this name, so git cannot have looked it up."""
    commit(tmp_path / "docs", {"a.md": "A"})
    moved = {"/old/info/refs": redirect("/docs/info/refs?service=git-upload-pack")}
    site = serve(moved, git_root=tmp_path, credentials=b"bot:sesame")

    origin, files = read(f"http://bot:sesame@wiki.test:{site.port}/old")

    assert (origin.kind, origin.locator) == ("git", f"http://wiki.test:{site.port}/old")
    assert files == {"a.md": b"A"}


def test_git_itself_follows_no_redirect(serve):
    inside = serve(at="127.0.0.2")

    def only_for_git(handler):
        is_git = handler.headers["User-Agent"].startswith("git/")
        moved = f"302 Found\r\nLocation: http://127.0.0.2:{inside.port}{handler.path}"
        handler.wfile.write(f"HTTP/1.0 {moved if is_git else '200 OK'}\r\n\r\n".encode())

    site = serve({"/a.git/info/refs": only_for_git})

    assert "302" in str(failure(f"http://wiki.test:{site.port}/a.git"))
    assert inside.requests == []


def test_a_visitor_does_not_get_the_servers_own_credentials(serve, tmp_path, monkeypatch):
    commit(tmp_path / "docs", {"a.md": "A"})
    site = serve(git_root=tmp_path, credentials=b"bot:sesame")
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login bot password sesame\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    url = f"http://127.0.0.1:{site.port}/docs"

    assert read(url, EVERYWHERE)[1] == {"a.md": b"A"}
    assert "needs credentials" in str(failure(url))


def test_a_wiki_is_cloned_with_its_history(serve, tmp_path):
    commit(commit(tmp_path / "team", {"Home.md": "First"}), {"Home.md": "Second"})

    with open_location(f"http://wiki.test:{serve(git_root=tmp_path).port}/team", OUTSIDE) as origin:
        assert [version.content for version in origin.history("Home.md")] == [b"First", b"Second"]
