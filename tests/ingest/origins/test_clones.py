import socket
import tempfile

import pytest

from ingest.origins import git_urls, limits, open_origin
from kb.errors import InvalidInput


@pytest.fixture
def address(repository, serve):
    return f"127.0.0.1:{serve(git_root=repository.parent, credentials=b'bot:sesame').port}/wiki"


@pytest.mark.parametrize("ending", ["", "/", "/.git"])
def test_a_file_url_names_the_same_source_as_its_path(repository, ending):
    with open_origin(str(repository)) as folder, open_origin(repository.as_uri() + ending) as url:
        assert url.locator == folder.locator == str(repository)


def test_a_clone_is_read_and_removed(address, repository, git, tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with open_origin(f"http://bot:sesame@{address}") as origin:
        assert (origin.kind, origin.name, origin.locator) == ("git", "wiki", f"http://{address}")
        assert origin.commit == git(repository, "rev-parse", "HEAD")
        assert origin.read("docs/a.md") == b"First"
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("credentials", ["", "hunter2@", "bot:hunter2@"])
def test_a_failed_clone_is_one_line_without_credentials(address, credentials):
    with pytest.raises(InvalidInput) as failure, open_origin(f"http://{credentials}{address}"):
        pass
    message = str(failure.value)
    assert message.startswith(f"Cannot clone http://{address}: ")
    assert "hunter2" not in message
    assert "\n" not in message


def test_a_silent_server_meets_the_deadline(monkeypatch):
    monkeypatch.setattr(limits, "GIT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/wiki"
        with pytest.raises(InvalidInput, match="did not finish"), open_origin(url):
            pass


def test_too_large_a_clone_is_refused(address, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CLONE_BYTES", 1)
    url = f"http://bot:sesame@{address}"
    with pytest.raises(InvalidInput, match="over the limit"), open_origin(url):
        pass


@pytest.mark.parametrize("form", ["ext::touch {}", "ext://touch {}", "--upload-pack=touch {}"])
def test_an_address_cannot_be_a_command(form, tmp_path):
    with pytest.raises(InvalidInput), open_origin(form.format(tmp_path / "ran")):
        pass
    assert not (tmp_path / "ran").exists()


def test_an_scp_like_address_is_cloned_over_ssh(repository, tmp_path, monkeypatch):
    fake_ssh = tmp_path / "fake-ssh"
    fake_ssh.write_text('#!/bin/sh\nexec sh -c "git ${2#git-}"\n')
    fake_ssh.chmod(0o755)
    monkeypatch.delenv("GIT_SSH_COMMAND", raising=False)
    monkeypatch.setenv("GIT_SSH", str(fake_ssh))
    monkeypatch.setenv("GIT_SSH_VARIANT", "simple")
    with open_origin(f"git@host.invalid:{repository}") as origin:
        assert origin.locator == f"host.invalid:{repository}"
        assert origin.read("AGENTS.md") == b"Rules"


@pytest.mark.parametrize(
    ("url", "locator"),
    [
        ("https://bot:p@ss@host.invalid/team/wiki.git/", "https://host.invalid/team/wiki.git"),
        ("https://bot:a/b@host.invalid/wiki", "https://host.invalid/wiki"),
        ("https://host.invalid:8443/@team/wiki?token=x", "https://host.invalid:8443/@team/wiki"),
        ("ssh://git@host.invalid:22/wiki.git", "ssh://host.invalid:22/wiki.git"),
        ("git@host.invalid:wiki.git", "host.invalid:wiki.git"),
    ],
)
def test_locators(url, locator):
    assert git_urls.without_credentials(url) == locator
    assert git_urls.repository_name(locator) == "wiki"
