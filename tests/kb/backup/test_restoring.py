import re
from pathlib import Path

import pytest
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader

from kb.backup import schema
from kb.backup.reading import open_backup
from kb.errors import InvalidInput, LorewellError
from kb.models import Artifact, Attachment, AuditEvent, Job, Revision, Vector
from kb.redaction.ledger import export_ledger, read_ledger
from kb.redaction.requests import confirm_redaction, finish_now, preview_now
from tests.backups import HANDBOOK, altered, back_up, everything, problems, quietly, restore, zipped

pytestmark = pytest.mark.usefixtures("own_home")

DEFINITIONS = """
    WITH ours AS (SELECT * FROM pg_class WHERE relnamespace = 'public'::regnamespace)
    SELECT concat_ws(' ', relname, relkind, relpersistence, reloptions, pg_get_indexdef(oid))
    FROM ours
    UNION SELECT concat_ws(' ', table_name, column_name, udt_name, character_maximum_length,
        is_nullable, is_identity, column_default, generation_expression, collation_name)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION SELECT concat_ws(' ', relname, conname, pg_get_constraintdef(pg_constraint.oid))
    FROM pg_constraint JOIN ours ON conrelid = ours.oid
    UNION SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
    UNION SELECT pg_get_functiondef(oid) FROM pg_proc WHERE proname ^@ 'kb_'
"""


def definitions():
    """A restore builds each index again from its text, which moves casts and brackets about."""
    texts = schema.first_column(connection, DEFINITIONS)
    return {re.sub(r"::(character varying|text)(\[])?|[()]", "", text) for text in texts}


@pytest.fixture
def archive(transactional_db, own_home, import_files, space, tmp_path):
    import_files(HANDBOOK)
    Vector.objects.create(space=space, is_evidence=False, model=1, digest=2, embedding=[0.6, 0.8])
    return back_up(tmp_path / "site.zip")


def test_overwriting_gives_back_every_row_and_file(archive, admin, space, import_files):
    passing = ["kb_auditevent", "django_q_ormq"]
    before = everything(but=passing)
    events = list(AuditEvent.objects.order_by("pk").values())
    next_id = Revision.objects.latest("pk").pk + 1
    import_files({"later.md": "# Later\n\n![](later.png)", "later.png": b"\0later"}, folder="later")
    with pytest.raises(InvalidInput, match="Add --overwrite"):
        restore(archive, overwrite=False)

    assert restore(archive).warnings == []

    assert everything(but=passing) == before
    *restored, last = AuditEvent.objects.order_by("pk").values()
    assert (restored, last["action"]) == (events, "backup.restored")
    assert problems() == []
    import_files({"next.md": "# Next"}, folder="next")
    assert Artifact.objects.get(title="Next").head_id == next_id


def test_a_failure_half_way_leaves_the_old_site_whole(archive, make_page, settings, tmp_path):
    make_page("Written since")
    attachment = Attachment.objects.get()
    Path(attachment.file.path).write_bytes(b"another picture")
    before, key = everything(), settings.SECRET_KEY
    foreign = zipped(tmp_path / "a.zip", altered(archive, members={"secret-key": b"another"}))
    unloadable = zipped(tmp_path / "b.zip", altered(foreign, members={"tables/kb_user": b"x\n"}))

    def interrupt(stage, *_):
        if stage == "Copying files":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restore(foreign, report=interrupt)
    with pytest.raises(LorewellError, match=r"restore failed .* The site is as it was"):
        restore(unloadable)
    other = connections.create_connection("default")
    other.cursor().execute("SET application_name = 'lorewell web'")
    with pytest.raises(LorewellError, match="is being served"):
        restore(foreign)
    other.close()

    assert (everything(), settings.SECRET_KEY) == (before, key)
    assert [path.name for path in settings.LOREWELL_HOME.iterdir()] == ["files"]
    restore(foreign)
    assert Attachment.objects.get().file.read() == HANDBOOK["pool.png"]
    assert not Path(attachment.file.path).exists()
    assert (settings.LOREWELL_HOME / "secret-key").read_text() == "another\n"


def test_a_restore_does_not_revive_what_was_redacted_since(
    transactional_db, import_files, admin, tmp_path, monkeypatch
):
    def is_anywhere():
        return "zeppelin" in str(everything()).lower()

    import_files({"a.md": "The zeppelin-77 is [here](a.bin).", "a.bin": b"\0zeppelin-77"})
    archive = back_up(tmp_path / "site.zip")
    redaction = preview_now(actor=admin, literals=["zeppelin-77"])
    confirm_redaction(actor=admin, redaction_id=redaction.pk, reason="Leaked")
    finish_now(actor=admin)
    ledger = read_ledger(export_ledger())

    restored = restore(archive)
    assert (restored.redactions, restored.warnings, is_anywhere()) == (1, [], False)
    assert problems() == []

    restore(archive, keep_site_ledger=False)
    assert is_anywhere()
    before = everything()
    rekeyed = zipped(tmp_path / "other.zip", altered(archive, members={"secret-key": b"another"}))
    with pytest.raises(LorewellError, match="another secret key"):
        restore(rekeyed, ledger=ledger)
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr("kb.backup.restoring.named_files", lambda: 1 / 0)
        restore(archive, ledger=ledger)
    assert everything() == before

    assert (restore(archive, ledger=ledger).redactions, is_anywhere()) == (1, False)
    assert "under another secret key" in restore(rekeyed).warnings[-1]


def test_work_that_was_under_way_is_not_left_stuck(transactional_db, space, tmp_path):
    for kind, in_foreground in [("dream", False), ("reindex", True), ("backup", False)]:
        Job.objects.create(space=space, kind=kind, state="running", in_foreground=in_foreground)
    restore(back_up(tmp_path / "site.zip"))
    assert dict(Job.objects.values_list("kind", "state")) == {
        "dream": "queued",
        "reindex": "failed",
    }


def test_an_archive_of_the_first_format_restores_and_is_migrated(admin):
    """The file was written from an early schema. It is never to be made again.

    Only here are migrations applied step by step, so their result is compared with a new database.
    """
    new_database = definitions()
    connection.check_constraints()
    connection.cursor().execute("CREATE TABLE kb_from_a_newer_version (); CREATE TABLE theirs ()")

    restored = restore(Path(__file__).with_name("format-1.zip"), overwrite=False)

    assert schema.applied_migrations(connection) == set(MigrationLoader(None).graph.nodes)
    assert restored.migrations > 0
    [warning] = restored.warnings
    assert "secret key differs" in warning
    tables = connection.introspection.table_names()
    assert ("theirs" in tables, "kb_from_a_newer_version" in tables) == (True, False)
    connection.cursor().execute("DROP TABLE theirs")
    assert definitions() == new_database
    pool = Artifact.objects.get(title="Pool")
    assert pool.head.citations.get().cited_revision.title == "Incident"
    assert Attachment.objects.get().file.read() == b"\0picture"
    assert problems() == []


def test_the_schema_stays_one_that_a_restore_can_build(db):
    """A table with no model would be left out, and a restore migrates inside one transaction."""
    migrations = MigrationLoader(None).graph.nodes
    tables = {shape.name for shape in schema.shapes_after(migrations)}
    assert tables == set(connection.introspection.table_names()) - {"django_migrations"}
    assert [key for key, migration in migrations.items() if not migration.atomic] == []


def test_a_new_home_becomes_the_site_that_was_backed_up(archive, new_site, settings):
    def contents(path):
        with open_backup(path, quietly) as backup:
            members = backup.manifest.members
        # Restoring and backing up leave their own traces in these.
        del members["tables/kb_auditevent"], members["tables/kb_job"]
        return members

    cut = new_site.folder / "cut.zip"
    cut.write_bytes(archive.read_bytes()[:-100])
    assert "truncated or damaged" in new_site.failure("restore", cut)
    assert not (new_site.home / "database").exists()

    assert new_site.json("restore", archive)["warnings"] == []

    assert (new_site.home / "secret-key").read_text().strip() == settings.SECRET_KEY
    assert new_site.json("doctor")["ok"]
    assert new_site.json("backup", "again.zip")["files"] == 1
    assert contents(new_site.folder / "again.zip") == contents(archive)
