import io
import zipfile

from django.urls import reverse

from kb.exporting.files import Export


def test_a_reader_downloads_the_space_and_no_other(browse, reader, space, other_space, make_page):
    make_page("Größe", "Ours.")
    make_page("Payroll", space=other_space)

    response = browse(reader).get(reverse("export", args=[space.slug]))

    archive = zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    assert response["Content-Disposition"] == 'attachment; filename="payments.zip"'
    assert archive.namelist() == ["Größe.md", "lorewell-export.json"]
    assert {n: archive.read(n) for n in archive.namelist()} == dict(Export(reader, space).files())


def test_an_outsider_finds_nothing(browse, outsider, space):
    assert browse(outsider).get(reverse("export", args=[space.slug])).status_code == 404
