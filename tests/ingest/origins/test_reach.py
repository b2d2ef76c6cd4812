"""Addresses are only judged here. Nothing is looked up or connected to."""

import pytest

from ingest.origins import reach
from ingest.origins.reach import OutOfReach, Reach, allowance, is_public
from ingest.origins.web_addresses import parse_address
from kb.errors import InvalidInput

PRIVATE = """0.0.0.0 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1
    168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1
    fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1
    64:ff9b:1::1 2002:a00:1:: 2001::1"""


def test_only_addresses_of_the_open_internet_are_public():
    assert [address for address in PRIVATE.split() if is_public(address)] == []
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


def test_an_admin_can_allow_a_host_or_a_network():
    allowed = Reach(tuple(map(allowance, [" Git.Example.com. ", "10.2.3.4/16"])))

    assert allowed.allows("git.example.com", "192.168.0.9")
    assert allowed.allows("any.example.com", "::ffff:10.2.0.1")
    assert not allowed.allows("git.example.com.evil.test", "10.3.0.1")


def test_one_private_answer_among_public_ones_refuses_the_host(monkeypatch):
    monkeypatch.setattr(reach, "resolve", lambda host: ["93.184.216.34", "10.0.0.1"])

    with pytest.raises(OutOfReach, match="site admin can allow it"):
        Reach().addresses_of("mixed.test")


@pytest.mark.parametrize("entry", ["", "https://git.example.com", "*", "srv/wikis", "a b"])
def test_an_allowance_is_a_host_a_network_or_a_folder(entry):
    with pytest.raises(InvalidInput, match="Give a host"):
        allowance(entry)


def test_a_path_must_stay_in_an_allowed_folder_and_out_of_the_sites_own(tmp_path):
    wikis, home = tmp_path / "wikis", tmp_path / "wikis" / "site" / "home"
    home.mkdir(parents=True)
    (wikis / "link").symlink_to(tmp_path)
    allowed = Reach((str(wikis),), closed_folder=home)

    assert allowed.checked_path(f"{wikis}/docs") == wikis / "docs"
    for path in (f"{wikis}/..", f"{wikis}-old", f"{wikis}/link/x", home / "key", home.parent):
        with pytest.raises(OutOfReach):
            allowed.checked_path(str(path))


@pytest.mark.parametrize(
    "url",
    [
        "http://2130706433/",
        "http://0x7f.1/",
        "http://0177.0.0.1/",
        "http://127.1/",
        "http://a%2eb/",
        "http://a b/",
        "http://[fe80::1%25eth0]/",
        "http://host:99999/",
        "http:///path",
        "ftp://host:21/",
        "http://host/" + "a" * 2000,
    ],
)
def test_an_address_that_programs_could_read_differently_is_refused(url):
    with pytest.raises(InvalidInput):
        parse_address(url)


def test_an_address_is_written_out_with_one_host_and_shown_without_secrets():
    address = parse_address("HTTPS://a.test\\@me:pw@Bücher.test:443/a b?id=3&access_token=x#top")

    assert address.with_credentials.count("@") == 1
    assert str(address) == "https://xn--bcher-kva.test/a%20b?id=3"
