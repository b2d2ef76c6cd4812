from django.urls import get_resolver


def test_commands_can_link_to_every_page():
    whole, pages = get_resolver(), get_resolver("config.page_urls")

    assert "page" in pages.reverse_dict
    assert set(pages.reverse_dict) == set(whole.reverse_dict)
