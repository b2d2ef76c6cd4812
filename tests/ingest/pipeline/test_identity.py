from ingest.origins import Origin
from ingest.pipeline.identity import source_for
from ingest.pipeline.parts import Part
from kb.actions.scrub_rules import set_personal_rules


def test_a_repositorys_url_is_the_same_with_or_without_its_suffix(space):
    def source_at(url):
        return source_for(space, Origin("git", "docs", url, "", [], [], {}), Part())

    first = source_at("https://git.example.com/docs.git")
    first.save()

    assert source_at("https://git.example.com/docs/") == first
    assert source_at("https://git.example.com/docs2") != first


def test_a_server_keeps_its_address_when_ip_addresses_are_scrubbed(admin, space):
    set_personal_rules(actor=admin, names=["ip-address"])
    origin = Origin("git", "docs", "https://192.0.2.7/docs.git", "", [], [], {})
    assert source_for(space, origin, Part()).locator == origin.locator
