import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.models import ImportRun
from kb.models import Artifact, Citation, Source, Space
from tests.ingest.serving import HTML, PAGE, zipped

POLLING = {"HX-Request": "true"}
SOURCES = "/s/payments/sources"


def pages():
    return Artifact.objects.without_folders().filter(trashed_at=None).exclude(kind="workshop")


@pytest.fixture
def client(browse, editor):
    return browse(editor)


def test_the_screen_shows_progress_and_then_the_outcome(client, work):
    address = client.post(SOURCES, {"file": zipped({"a.md": "# A", "empty.md": ""})}).url
    assert "Waiting for a worker" in client.get(address, headers=POLLING).text

    work()

    assert client.get(address, headers=POLLING)["HX-Refresh"] == "true"
    assert "The file is empty." in client.get(address).text


def test_the_sources_come_fifty_at_a_time(client, space):
    for number in range(51):
        Source.objects.create(space=space, kind="folder", name=f"wiki-{number:02}")

    first, second = (client.get(SOURCES, {"page": page}).text for page in (1, 2))

    assert (first.count(">wiki-"), second.count(">wiki-")) == (50, 1)
    assert 'href="?page=2">Next' in first and ">wiki-50<" in second


def test_a_preview_stores_no_page_and_is_for_editors_only(client, browse, reader, work):
    text = "# Deploying\n\nShip on **Tuesdays**.<script>alert(1)</script>"
    address = client.post(SOURCES, {"file": zipped({"a.md": text}), "preview": "on"}).url
    work()

    shown = client.get(address).text

    assert ("<strong>Tuesdays</strong>" in shown, "<script>alert" in shown) == (True, False)
    assert "Tuesdays" not in browse(reader).get(address).text
    assert not Artifact.objects.exists()


def test_a_preview_can_be_staged_then_promoted_and_undone(client, upload, work):
    run = upload({"a.md": "# Deploying"}, preview=True)
    work()
    client.post(f"/imports/{run.pk}/start", {"destination": "workshop"})
    work()
    run.refresh_from_db()
    promote = f"/sources/{run.source_id}/promote"
    assert pages().get().status == "staged"
    assert promote in client.get(f"/p/{run.report['staging_item']}").text

    assert promote not in client.post(promote, follow=True).text
    assert pages().get().status == "accepted"

    assert "This was undone." in client.post(f"/imports/{run.pk}/undo", follow=True).text
    assert not pages().exists()


def test_a_file_that_cannot_be_read_fails_with_its_cause(client, work):
    address = client.post(SOURCES, {"file": SimpleUploadedFile("a.zip", b"PK\x03\x04 cut")}).url

    work()

    run = ImportRun.objects.get()
    assert (run.state, run.job.attempts, run.sealed.name) == ("failed", 1, "")
    assert "a.zip" in run.error and "The import failed" in client.get(address).text


def test_an_editor_imports_a_private_address_once_an_admin_allows_it(
    client, browse, admin, serve, names, work
):
    url = f"http://wiki.test:{serve({'/a': (200, HTML, PAGE)}).port}/a"
    assert "is a private address" in client.post(SOURCES, {"url": url}).text
    assert "is a private address" in browse(admin).post(SOURCES, {"url": url}).text
    assert client.post("/import-addresses", {"entry": "wiki.test"}).status_code == 403

    browse(admin).post("/import-addresses", {"entry": "wiki.test"})
    client.post(SOURCES, {"url": url})
    work()

    page = pages().get()
    assert (page.title, page.source.locator) == ("Deploying", url)
    assert f"({url.removesuffix('/a')}/b)" in page.body
    shown = client.get(f"/p/{page.pk}/original").text
    assert "&lt;h1&gt;Deploying" in shown and "<p>Ship on Tuesdays." in shown


def test_a_source_lists_what_was_removed_or_edited_on_both_sides(client, upload, work, edit_page):
    upload({"a.md": "# A\nOne.", "b.md": "# Dropped\nText."})
    work()
    edit_page(pages().get(title="A"), body="Ours.")
    run = upload({"a.md": "# A\nTheirs."})
    work()
    run.refresh_from_db()
    keep = f"/p/{pages().get(title='Dropped').pk}/keep"

    shown = client.get(run.source.get_absolute_url()).text
    client.post(keep)

    assert "1 page was edited on both sides" in shown and keep in shown
    assert keep not in client.get(run.source.get_absolute_url()).text


def test_an_empty_site_offers_an_import_or_the_sample(browse, admin):
    client = browse(admin)
    assert "Import something" in client.get("/").text

    home = client.post("/sample", follow=True)

    assert "sample space is invented" in home.text
    assert ImportRun.objects.get().report["links"]["broken_in_source"] == 1
    assert set(Citation.objects.values_list("verdict", flat=True)) == {"supported", "unclear"}


def test_a_refused_first_import_leaves_no_space(browse, admin):
    response = browse(admin).post("/import", {"name": "Docs", "url": "not a url"})

    assert "https:// address" in response.text
    assert not Space.objects.exists()


def test_what_cannot_be_staged_goes_to_the_library_without_a_second_upload(client, upload, work):
    upload({"a.md": "# A\nOld."})
    run = upload({"a.md": "# A\nNew."}, staged=True)
    work()
    assert "Import it into the library" in client.get(run.get_absolute_url()).text

    client.post(f"/imports/{run.pk}/resume", {"destination": "library"})
    work()

    assert pages().get().body == "New."


def test_a_zip_of_parts_from_windows_comes_in_whole_with_its_awkward_titles(client, upload, work):
    titles = ["ITEM", "Item", "My note #2", "Long " * 59 + "end"]
    parts = {
        f"Export-Part-{number}.zip": zipped(
            {f"docs\\{number}.md": f"# {title}\n[[x{number}]]"}
        ).read()
        for number, title in enumerate(titles, 1)
    }
    damaged = upload(parts | {"Export-Part-5.zip": b"PK\x03\x04 cut short"})
    upload(parts)

    work()

    report = client.get(Artifact.objects.get(kind="review").get_absolute_url()).text
    assert sorted(page.title for page in pages()) == sorted(titles)
    assert all(f'href="/p/{page.pk}?from=report"' in report for page in pages())
    assert "Export-Part-5.zip" in client.get(damaged.get_absolute_url()).text


def test_a_preview_says_which_source_it_would_update_and_offers_no_staging(client, upload, work):
    first = upload({"a.md": "# A"}, preview=True)
    upload({"a.md": "# A"})
    again = upload({"a.md": "# A\nNew."}, preview=True)
    work()

    new, known = (client.get(run.get_absolute_url()).text for run in (first, again))

    assert ("This updates" in new, "A staging item" in new) == (False, True)
    assert ("This updates" in known, "A staging item" in known) == (True, False)


def test_unrelated_uploads_with_one_name_are_two_sources(upload, work, space):
    for text in ("One.", "Two."):
        upload({"a.md": f"# A\n{text}"})
        upload({"b.md": f"# B\n{text}"})
    work()

    assert space.sources.count() == 2
    assert list(pages().values_list("body", "left_source")) == [("Two.", False)] * 2


def test_a_source_offers_its_undo_and_then_says_that_it_is_undone(
    client, browse, reader, upload, work
):
    run = upload({"a.md": "# A"})
    upload({"a.md": "# A"})
    work()
    run.refresh_from_db()
    address, undo = run.source.get_absolute_url(), f"/imports/{run.pk}/undo"
    before = client.get(address).text
    assert undo in before and "has been undone" not in before
    assert undo not in browse(reader).get(address).text

    client.post(undo)

    after = client.get(address).text
    assert undo not in after and "has been undone" in after


def test_an_empty_part_is_named(client):
    files = [zipped({"a.md": "# A"}), SimpleUploadedFile("Part-2.zip", b"")]

    assert "The file Part-2.zip is empty." in client.post(SOURCES, {"file": files}).text


def test_an_uploads_folder_is_named_without_its_file_type(upload, work):
    upload({"a.md": "# A", "b.md": "# B"}, "Team wiki 2.1.zip")
    work()

    assert pages().get(title="A").parent.title == "Team wiki 2.1"
