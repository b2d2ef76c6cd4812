import tempfile
from pathlib import Path

from ingest.origins.scratch import scratch_folder


def test_a_killed_imports_files_go_and_a_running_ones_stay(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    killed, unrelated = tmp_path / "lorewell-import-killed", tmp_path / "other"

    with scratch_folder() as running:
        for folder in (killed, unrelated, Path(running)):
            folder.mkdir(exist_ok=True)
            (folder / "export.zip").write_text("not scrubbed")
        (tmp_path / "lorewell-import-link").symlink_to(unrelated)
        with scratch_folder():
            assert not killed.exists()
            assert (Path(running) / "export.zip").exists() and (unrelated / "export.zip").exists()
