import random
import stat
import struct
import warnings
import zipfile
import zlib
from contextlib import suppress

import pytest

from ingest.origins import limits, open_origin
from kb.errors import InvalidInput


@pytest.fixture
def pack(tmp_path):
    def pack_members(members, compression=zipfile.ZIP_STORED):
        file = tmp_path / "export.zip"
        with (
            warnings.catch_warnings(action="ignore"),
            zipfile.ZipFile(file, "w", compression) as archive,
        ):
            for member in members:
                archive.writestr(*(member if isinstance(member, tuple) else (member, "Text")))
        return file

    return pack_members


def link(name, target):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member, target


def patch_listing(file, offset, value):
    content = bytearray(file.read_bytes())
    start = content.index(b"PK\x01\x02") + offset
    content[start : start + len(value)] = value
    file.write_bytes(content)


@pytest.mark.parametrize(
    ("names", "paths"),
    [
        (["wiki/", "wiki/a.md", "wiki/b/c.md"], ["a.md", "b/c.md"]),
        (["wiki/a.md", "__MACOSX/wiki/._a.md", ".DS_Store"], ["a.md"]),
        (["wiki\\", "wiki\\b\\c.md"], ["b/c.md"]),
        (["./a.md", "./b//c.md"], ["a.md", "b/c.md"]),
        (["a/a.md", "b/b.md"], ["a/a.md", "b/b.md"]),
        ([".cursor/rules/a.mdc"], [".cursor/rules/a.mdc"]),
        (["src/api/CLAUDE.md"], ["src/api/CLAUDE.md"]),
        (["a.md", "node_modules/b.md", "py/pyvenv.cfg", "py/c.md", ".old/d.md"], ["a.md"]),
    ],
)
def test_paths(pack, names, paths):
    with open_origin(str(pack(names))) as origin:
        assert origin.paths == paths
        assert {origin.read(path) for path in paths} == {b"Text"}


def test_a_zip_from_windows_explorer_has_no_folders_or_unix_modes(pack):
    members = [zipfile.ZipInfo(name) for name in ("Wiki/a.md", "Wiki/b/c.md")]
    for member in members:
        member.create_system, member.external_attr = 0, stat.FILE_ATTRIBUTE_ARCHIVE
        member.compress_type = zipfile.ZIP_DEFLATED

    with open_origin(str(pack([(member, "Text") for member in members]))) as origin:
        assert (origin.paths, origin.read("b/c.md")) == (["a.md", "b/c.md"], b"Text")


def test_a_zip_is_known_by_its_content(pack, tmp_path):
    upload = pack(["a.md"]).rename(tmp_path / "upload")
    with open_origin(str(upload), name="Team wiki.zip") as origin:
        assert (origin.kind, origin.name, origin.locator) == ("zip", "Team wiki", str(upload))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8", "Größe 部署.md"),
        ("cp437", "Übergröße.md"),
        ("cp1252", "Résumé.md"),
        ("cp866", "Инструкция по развертыванию.md"),
        ("gbk", "数据库的部署和使用说明.md"),
        ("cp932", "ソースコードの説明.md"),
    ],
)
def test_names_without_the_utf8_flag(pack, encoding, name):
    raw = name.encode(encoding)
    file = pack(["x" * len(raw)])
    file.write_bytes(file.read_bytes().replace(b"x" * len(raw), raw))
    with open_origin(str(file)) as origin:
        assert origin.read(name) == b"Text"


def test_the_unicode_path_field_is_used(pack):
    member = zipfile.ZipInfo("__.md")
    field = struct.pack("<BI", 1, zlib.crc32(b"__.md")) + "部署.md".encode()
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with open_origin(str(pack([(member, "Text")]))) as origin:
        assert origin.paths == ["部署.md"]


def test_paths_that_leave_the_source_are_skipped(pack):
    names = ["wiki/a.md", "../b.md", "/c.md", "C:\\d.md", "wiki/../../e.md"]
    with open_origin(str(pack(names))) as origin:
        assert origin.paths == ["a.md"]
        assert [item.reason for item in origin.skipped] == ["The path leads out of the source."] * 4


def test_the_later_of_two_members_is_used(pack):
    with open_origin(str(pack([("a.md", "Old"), ("a.md", "New")]))) as origin:
        assert origin.read("a.md") == b"New"
        assert "twice" in origin.skipped[0].reason


def test_links_resolve_within_the_archive(pack):
    links = [link("AGENTS.md", ".ai/rules.md"), link("out.md", "../a.md"), link("x.md", "x.md")]
    with open_origin(str(pack([(".ai/rules.md", "Rules"), *links]))) as origin:
        assert origin.paths == ["AGENTS.md"]
        assert origin.read("AGENTS.md") == b"Rules"
        assert [item.path for item in origin.skipped] == [".ai", "out.md", "x.md"]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_compression_methods(pack, method):
    content = random.Random(1).randbytes(5000)
    with open_origin(str(pack([("a.png", content)], method))) as origin:
        assert origin.read("a.png") == content


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [
        (8, b"\x01", "encrypted"),
        (10, b"\x09", "compression method"),
        (16, b"\0\0\0\0", "corrupt"),
        (24, b"\x01", "corrupt"),
    ],
)
def test_one_bad_member_leaves_the_rest_readable(pack, offset, value, cause):
    file = pack(["bad.md", "good.md"])
    patch_listing(file, offset, value)
    with open_origin(str(file)) as origin:
        with pytest.raises(InvalidInput, match=cause):
            origin.read("bad.md")
        assert origin.read("good.md") == b"Text"


def test_a_bomb_is_refused_before_it_is_expanded(pack):
    file = pack(["a.md"])
    patch_listing(file, 24, struct.pack("<I", 1024 * limits.MB))
    with pytest.raises(InvalidInput, match="200 times its size"), open_origin(str(file)):
        pass


@pytest.mark.parametrize(
    "limit", ["MAX_ARCHIVE_BYTES", "MAX_ARCHIVE_LISTING_BYTES", "MAX_EXPANDED_BYTES"]
)
def test_too_large_an_archive_is_refused(pack, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InvalidInput, match="over the limit"), open_origin(str(pack(["a.md"]))):
        pass


def test_an_empty_archive_is_refused(pack):
    with pytest.raises(InvalidInput, match="is empty"), open_origin(str(pack([]))):
        pass


def test_a_truncated_archive_is_refused(pack):
    file = pack(["a.md"])
    file.write_bytes(file.read_bytes()[:-30])
    with pytest.raises(InvalidInput, match="corrupt or incomplete"), open_origin(str(file)):
        pass


def test_any_damage_is_invalid_input(pack):
    file = pack(["é/a.md", "é/b.md", link("é/c.md", "a.md")], zipfile.ZIP_DEFLATED)
    whole = file.read_bytes()
    generator = random.Random(1)
    for position in range(len(whole)):
        file.write_bytes(whole[:position] + generator.randbytes(1) + whole[position + 1 :])
        with suppress(InvalidInput), open_origin(str(file)) as origin:
            assert all(origin.read(path) in {b"Text", b"a.md"} for path in origin.paths)
