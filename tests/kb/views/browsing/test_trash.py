def test_a_trashed_page_keeps_its_address_and_its_links_come_back(browse, editor, make_page):
    page, linking = make_page("Old", "Its words."), make_page("Linking", "See [[Old]].")
    client = browse(editor)
    assert "See Old." in client.get(f"/p/{page.pk}/trash").text

    trashed = client.post(f"/p/{page.pk}/trash", follow=True)

    assert (trashed.status_code, "Its words." in trashed.text) == (410, True)
    assert "redlink" in client.get(linking.get_absolute_url()).text
    assert "Undelete Old" in client.get("/s/payments/trash").text
    assert client.post(f"/p/{page.pk}/undelete", follow=True).status_code == 200
    assert "redlink" not in client.get(linking.get_absolute_url()).text


def test_the_pages_under_it_can_be_kept(browse, editor, make_page):
    parent = make_page("Parent")
    child = make_page("Child", parent_id=parent.pk)

    browse(editor).post(f"/p/{parent.pk}/trash", {"children": "keep"})

    child.refresh_from_db()
    assert (child.parent, child.trashed_at) == (None, None)


def test_trashing_a_branch_is_offered_only_where_it_would_work(
    browse, editor, maintainer, make_page
):
    parent = make_page("Parent")
    make_page("Rule", parent_id=parent.pk, approve=True)

    assert "Trash it too" in browse(maintainer).get(f"/p/{parent.pk}/trash").text
    assert "Trash it too" not in browse(editor).get(f"/p/{parent.pk}/trash").text
