import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from config.home import home_folder, secret_key


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LOREWELL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def test_the_default_home_follows_xdg(tmp_path, monkeypatch):
    monkeypatch.setenv("LOREWELL_HOME", "")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert home_folder() == tmp_path / ".local/share/lorewell"

    monkeypatch.setenv("XDG_DATA_HOME", "~/data")
    assert home_folder() == tmp_path / "data/lorewell"


def test_simultaneous_starts_agree_on_one_private_key(home):
    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(lambda _: secret_key(), range(32)))

    assert len(key) >= 50
    assert stat.S_IMODE((home / "secret-key").stat().st_mode) == 0o600
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


def test_an_empty_key_file_is_replaced_and_the_folder_keeps_its_mode(home):
    home.mkdir()
    home.chmod(0o755)
    (home / "secret-key").touch()

    assert secret_key() == (home / "secret-key").read_text().strip() != ""
    assert stat.S_IMODE(home.stat().st_mode) == 0o755


def test_a_key_in_the_environment_needs_no_home(home, monkeypatch):
    monkeypatch.setenv("LOREWELL_SECRET_KEY", "shared between machines")

    assert secret_key() == "shared between machines"
    assert not home.exists()
