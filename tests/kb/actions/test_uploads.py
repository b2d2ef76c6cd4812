import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kb.actions.uploads import LARGEST_TEXT_UPLOAD, LARGEST_UPLOAD, upload_file
from kb.errors import InvalidInput, NotAllowed, NotFound
from kb.models import Attachment

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
SECRET = "Vq8" + "zLm2Xw7Rt4Kp"


def test_an_upload_gives_markdown_that_shows_it(browse, contributor, make_page):
    client = browse(contributor)

    def send():
        file = SimpleUploadedFile("my [best]_.PNG", PNG)
        return client.post("/s/payments/uploads", {"file": file}).json()["markdown"]

    markdown = send()

    url = Attachment.objects.get().get_absolute_url()
    assert send() == markdown
    assert f'<img src="{url}"' in client.get(make_page(body=markdown).get_absolute_url()).text
    assert b"".join(client.get(url)) == PNG


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32"]
)
def test_text_is_scrubbed_and_keeps_its_encoding(contributor, space, encoding):
    text = f"Le café\r\npostgres://app:{SECRET}@db.example.com/app\r\n"

    stored, secrets = upload_file(
        actor=contributor, space=space, name="C:\\logs\\a.log", content=text.encode(encoding)
    )

    with stored.file.open() as file:
        kept = file.read().decode(encoding)
    assert (stored.path, secrets, SECRET in kept) == ("a.log", 1, False)
    assert kept.startswith("Le café\r\npostgres://app:SCRUBBED-")


def test_uploads_are_limited_by_role_and_size(reader, outsider, editor, space):
    for actor, content, error, words in [
        (reader, PNG, NotAllowed, "contributor role"),
        (outsider, PNG, NotFound, "no such space"),
        (editor, bytes(LARGEST_UPLOAD + 1), InvalidInput, "larger than 25 MB"),
        (editor, b"a" * (LARGEST_TEXT_UPLOAD + 1), InvalidInput, "larger than 5 MB"),
    ]:
        with pytest.raises(error, match=words):
            upload_file(actor=actor, space=space, name="a", content=content)
    assert not Attachment.objects.exists()
