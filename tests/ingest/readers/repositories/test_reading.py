import subprocess

from ingest.documents import FileVersion, Stamp
from ingest.origins import open_origin
from ingest.readers.repositories.tree import tree_of
from kb.models import Artifact, Attachment
from tests.ingest.readers.reading import read_source


def test_source_files_are_evidence_that_links_and_citations_reach(import_files):
    readme = '# Shop\n\n[Code](src/pool.py) has 40.[^1]\n\n[^1]: [it](src/pool.py) "SIZE = 40"'

    report = import_files({"README.md": readme, "src/pool.py": "SIZE = 40\n"}).report

    head = Artifact.objects.get(title="Shop").head
    assert (report["format"], report["pages"], report["evidence"]) == ("markdown", 1, 1)
    assert head.links.get().snapshot == head.citations.get().snapshot is not None


def test_what_is_ignored_or_holds_credentials_stays_out_even_if_linked(import_files):
    files = {".gitignore": "*.log", "a.log": "x", ".env": "A=1", "a.md": "[a](a.log) [b](.env)"}

    report = import_files(files).report

    assert sorted(item["path"] for item in report["skipped"]) == [".env", "a.log"]
    assert not Attachment.objects.exists()


def test_gitignore_is_read_as_git_reads_it():
    paths = ["build/a.md", "build/b.md", "x.md", "keep/x.md", "keep/y.md", "y.md", "tracked/x.md"]
    rules = {
        ".gitignore": "build/\r\n!build/b.md\r\nx.md\r\n\\\r\n",
        "keep/.gitignore": "!x.md\n/y.md",
    }
    committed = {"tracked/x.md": [FileVersion(b"Text.", Stamp())]}

    result = read_source(dict.fromkeys(paths, "Text.") | rules, histories=committed)

    assert result.pages.keys() == {"keep/x.md", "y.md", "tracked/x.md"}
    assert result.skipped.keys() == {"build", "x.md", "keep/y.md"}


def test_a_file_that_git_tracks_is_kept_in_spite_of_a_pattern(tmp_path):
    for name, text in {".gitignore": "*.md", "kept.md": "Text.", "loose.md": "Text."}.items():
        (tmp_path / name).write_text(text)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for step in (["init"], ["add", "-f", "kept.md", ".gitignore"], ["commit", "-m", "Start"]):
        subprocess.run([*git, *step], cwd=tmp_path, check=True, capture_output=True)

    with open_origin(str(tmp_path)) as origin:
        assert tree_of(origin).paths == {".gitignore", "kept.md"}


def test_generated_huge_and_binary_files_are_not_evidence():
    result = read_source(
        {
            "main.go": "package main\r\n".encode("utf-16"),
            "LICENSE": "Free.",
            "yarn.lock": "x",
            "dump.sql": "x\n" * 500_001,
            "bundle.js": "x" * 20_001,
            "tool": b"\x7fELF\0\0\1\2",
            "logo.svg": "<svg/>",
        }
    )

    assert {path: item.text for path, item in result.evidence.items()} == {
        "LICENSE": "Free.",
        "main.go": "package main\n",
    }
    assert result.skipped.keys() == {"yarn.lock", "dump.sql", "bundle.js"}


def test_a_folder_of_notes_has_no_evidence():
    result = read_source({"a.md": "# A\n\n[Data](data.yaml)", "data.yaml": "a: 1"})

    assert (result.format, result.evidence, result.skipped) == ("markdown", {}, {})


def test_documents_that_no_page_links_to_come_in_too():
    page = "<html><title>T</title><body><p>Text.</p></body></html>"
    files = {"a.md": "[b](b.html)", "b.html": page, "c.html": page, "d.txt": "Minutes."}

    notes, code = read_source(files), read_source(files | {"e.py": "1"})

    assert (list(notes.pages), list(notes.evidence)) == (["a.md", "c.html"], ["d.txt"])
    assert (list(code.pages), len(code.evidence)) == (["a.md"], 4)


def test_scripts_and_configuration_need_no_other_sign_of_a_repository():
    scripts = read_source({"README.md": "[It](a.js)", "a.js": "run()"})
    settings = read_source({"README.md": "Text.", "deploy.yaml": "a: 1"})

    assert (list(scripts.evidence), list(settings.evidence)) == (["a.js"], ["deploy.yaml"])


def test_a_relative_link_starts_from_its_page_s_folder(import_files):
    import_files({"test.md": "# Test\n\n[t](dir/foo)", "dir/foo.md": "# A", "test/dir/foo.md": "B"})

    assert Artifact.objects.get(title="Test", kind="note").head.links.get().target.title == "A"
