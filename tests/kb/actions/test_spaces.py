from kb.actions.spaces import update_space


def test_new_settings_reach_a_page_that_was_just_read(browse, maintainer, space, make_page):
    url = make_page().get_absolute_url()
    browse(maintainer).get(url)

    update_space(
        actor=maintainer, space=space, name="Billing", description="", needs_second_person=False
    )

    assert "Payments" not in browse(maintainer).get(url).text
