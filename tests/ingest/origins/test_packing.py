"""Tars, compressed files, and archives inside archives."""

import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile
from contextlib import suppress

import pytest

from ingest.origins import limits, open_origin
from kb.errors import InvalidInput

EXPORT = "Export-0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(members):
    """A member is its content, or a type and a link's target."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                member.type, member.linkname, content = *content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
def opened(tmp_path):
    def open_content(name, content):
        (tmp_path / name).write_bytes(content)
        return open_origin(str(tmp_path / name))

    return open_content


def contents(origin):
    return {path: origin.read(path) for path in origin.paths}


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_a_tar_is_known_by_its_content(opened, compress):
    with opened("upload", compress(tarred({"./wiki/a.md": b"A", "./wiki/é/b.md": b"B"}))) as origin:
        assert (origin.kind, contents(origin)) == ("tar", {"a.md": b"A", "é/b.md": b"B"})


def test_a_tars_links_and_paths_stay_inside_it(opened):
    members = {
        ".ai/rules.md": b"Rules",
        "src/AGENTS.md": (tarfile.LNKTYPE, ".ai/rules.md"),
        "../up.md": b"",
        "/root.md": b"",
        "soft.md": (tarfile.SYMTYPE, "../outside.md"),
        "hard.md": (tarfile.LNKTYPE, "/outside.md"),
        "pipe.md": (tarfile.FIFOTYPE, ""),
    }
    with opened("a.tar", tarred(members)) as origin:
        assert contents(origin) == {"src/AGENTS.md": b"Rules"}
        leaving = {one.path for one in origin.skipped if "out of the source" in one.reason}
        assert leaving == {"../up.md", "/root.md", "soft.md", "hard.md"}


@pytest.mark.parametrize(("suffix", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress)])
def test_a_compressed_dump_streams_past_the_limit_for_a_file(opened, monkeypatch, suffix, compress):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5)
    with opened(f"dump.xml.{suffix}", compress(b"<a>") + compress(b"</a>")) as origin:
        with origin.open("dump.xml") as first, origin.open("dump.xml") as second:
            assert (first.read(3), second.read(), first.read()) == (b"<a>", b"<a></a>", b"</a>")
        with pytest.raises(InvalidInput, match="over the limit"):
            origin.read("dump.xml")


def test_every_part_of_an_export_is_merged(opened):
    parts = {
        f"{EXPORT}-Part-1.zip": zipped({f"{EXPORT}/Wiki.md": "1", f"{EXPORT}/Wiki/a.md": "A"}),
        f"{EXPORT}-Part-2.zip": zipped({"Wiki/b.md": "B"}),
        f"{EXPORT}-Part-3.zip": zipped({f"{EXPORT}-Part-3/Wiki/c.md": "C"}),
    }
    with opened("notion.zip", zipped(parts)) as origin:
        assert origin.paths == ["Wiki.md", "Wiki/a.md", "Wiki/b.md", "Wiki/c.md"]


def test_a_folder_of_parts_is_one_export(tmp_path):
    for number in (1, 2):
        (tmp_path / f"x-Part-{number}.zip").write_bytes(zipped({f"{number}.md": "Text"}))
    with open_origin(str(tmp_path)) as origin:
        assert origin.paths == ["1.md", "2.md"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("x-Part-3.zip", zipped({"b.md": ""}), "lacks part 2"),
        ("x-Part-2.zip", b"PK\3\4", "corrupt"),
    ],
    ids=["missing", "corrupt"],
)
def test_half_an_export_is_refused(opened, name, content, cause):
    parts = zipped({"x-Part-1.zip": zipped({"a.md": ""}), name: content})
    with pytest.raises(InvalidInput, match=cause), opened("x.zip", parts):
        pass


def test_only_archives_at_the_top_are_opened(opened):
    inner = zipped({"b.md": "B"})
    members = {"a.md": "A", "old.zip": inner, "files/kept.zip": inner, "bad.zip": b"PK\3\4"}
    with opened("wiki.zip", zipped(members)) as origin:
        assert origin.paths == ["a.md", "bad.zip", "files/kept.zip", "old.zip", "old/b.md"]
        assert [one.path for one in origin.skipped] == ["bad.zip"]


def test_a_word_file_is_not_an_archive(opened):
    with opened(
        "a.docx", content := zipped({"[Content_Types].xml": "", "word/a.xml": ""})
    ) as origin:
        assert (origin.kind, contents(origin)) == ("file", {"a.docx": content})


@pytest.mark.parametrize("wrap", [gzip.compress, lambda inner: zipped({"in.zip": inner})])
def test_nesting_has_a_limit(opened, wrap):
    content = zipped({"a.md": "A"})
    for _ in range(limits.MAX_NESTING - 1):
        content = wrap(content)
    with opened("deep", content) as origin:
        assert origin.paths == ["a.md"]
    with pytest.raises(InvalidInput, match="nested more than 4"), opened("deeper", wrap(content)):
        pass


@pytest.mark.parametrize(
    "wrap", [gzip.compress, lambda big: zipped({"a.md": "", "in.zip": zipped({"b": big})})]
)
def test_one_allowance_covers_every_level(opened, monkeypatch, wrap):
    monkeypatch.setattr(limits, "HARMLESS_EXPANDED_BYTES", 1000)
    with pytest.raises(InvalidInput, match="200 times"), opened("bomb", wrap(bytes(limits.MB))):
        pass


def test_files_are_counted_across_archives(opened, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 5)
    inner = tarred(dict.fromkeys("ab", b""))
    with (
        pytest.raises(InvalidInput, match="more than 5"),
        opened("a", zipped({"1.tar": inner, "2.tar": inner})),
    ):
        pass


def test_a_zip64_archive_opens(opened, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 1)
        content = zipped({"a.md": "Text", "b.md": "More"})
    assert b"PK\x06\x06" in content
    with opened("large.zip", content) as origin:
        assert origin.read("b.md") == b"More"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"<a/>" * 99)[:-9], "corrupt or incomplete"),
        (gzip.compress(b""), "is empty"),
        (tarred({"a.md": b"A" * 2000})[:1500], "corrupt or incomplete"),
        (b"7z\xbc\xaf\x27\x1c", "7-Zip"),
    ],
    ids=["cut gzip", "empty gzip", "cut tar", "7z"],
)
def test_an_unusable_file_names_the_cause(opened, content, cause):
    with pytest.raises(InvalidInput, match=cause), opened("export", content):
        pass


def test_damage_to_a_tar_never_passes_for_a_shorter_one(opened):
    whole, generator = tarred({"a.md": b"A", "b.md": b"B"}), random.Random(1)
    for position in range(0, 2048, 7):
        damaged = whole[:position] + generator.randbytes(1) + whole[position + 1 :]
        with suppress(InvalidInput), opened("a.tar", damaged) as origin:
            assert origin.kind == "file" or len(contents(origin)) == 2
