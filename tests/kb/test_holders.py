from django.db import models
from django.test.utils import isolate_apps

from kb import holders


def test_every_text_field_is_registered_or_declared_free_of_content():
    assert holders.undeclared_fields() == []


def test_no_declaration_outlives_its_field():
    assert holders.obsolete_declarations() == []


def test_a_new_text_json_or_file_field_is_noticed(monkeypatch):
    with isolate_apps("kb") as registry:

        class Scrap(models.Model):
            words = models.TextField()
            data = models.JSONField()
            upload = models.FileField()
            count = models.IntegerField()

            class Meta:
                app_label = "kb"

        monkeypatch.setattr(holders, "apps", registry)
        assert holders.undeclared_fields() == ["kb.Scrap.data", "kb.Scrap.upload", "kb.Scrap.words"]


def test_it_finds_each_holder_of_a_text(make_page):
    make_page("Plain", "The word is Zugzwang, says [[Another]].", fields={"a": ['"zugzwang"']})

    assert {
        "kb.Artifact.body",
        "kb.Artifact.fields",
        "kb.Link.sentence",
        "kb.Revision.body",
        "kb.Revision.fields",
    } <= set(holders.holders_containing("zugzwang"))
    assert holders.holders_containing("stalemate") == []
