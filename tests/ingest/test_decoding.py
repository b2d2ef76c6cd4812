import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.decoding import MAX_CHARACTERS, decode_text
from kb.errors import InvalidInput

UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    "text", ["# Plain\n", "# Café 🌲\n", "# Заметка\n\nПривет, мир\n", "# 部署\n\n先备份数据库。\n"]
)
def test_unicode_with_or_without_a_mark(text, mark, encoding):
    assert decode_text((mark + text).encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "café"),
        ("cp1252", "It’s “done” – €5, 20°C…"),
        ("cp1252", "Größe ändern für Übersicht"),
        ("cp1252", "A configuração não está disponível."),
        ("cp1252", "Zoë met Muñoz at the café in Malmö."),
        ("cp1252", "Før du går, må du læse vejledningen."),
        ("cp1250", "Zażółć gęślą jaźń. Przed wdrożeniem należy wykonać kopię zapasową bazy."),
        ("cp1250", "Před nasazením je třeba zálohovat databázi a ověřit, že všechny služby běží."),
        ("cp1251", "Перед развертыванием нужно сделать резервную копию базы данных."),
        ("koi8_r", "Перед развертыванием нужно сделать резервную копию базы данных."),
        ("cp1253", "Πριν από την εγκατάσταση πρέπει να δημιουργήσετε αντίγραφο ασφαλείας."),
        ("cp932", "デプロイの前に、データベースのバックアップを作成してください。"),
        ("gbk", "在部署之前，请先备份数据库，并且确认所有的服务都在正常运行。"),
        ("cp949", "배포하기 전에 데이터베이스를 백업하고 모든 서비스가 실행 중인지 확인하십시오."),
    ],
)
def test_legacy_encodings(encoding, text):
    page = f"# Notes\n\n{text}\n"
    assert decode_text(page.encode(encoding)) == page


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"", ""),
        (b"a\r\nb\rc\n", "a\nb\nc\n"),
        (b"one stray\0 NUL.\n", "one stray NUL.\n"),
        (b"padded\n" + b"\0" * 501, "padded\n"),
        ("naïve — ".encode() + b"caf\xe9", "naïve — café"),
        (b"\xff\xfea\x00\x00\xd8b\x00", "a\ufffdb"),
    ],
)
def test_damage_is_repaired(content, text):
    assert decode_text(content) == text


@pytest.mark.parametrize(
    "content",
    [b"\x89PNG\r\n", b"%PDF-1.7\n", b"\0" * 64, bytes(range(256)), random.Random(1).randbytes(999)],
    ids=["png", "pdf", "zeros", "every byte", "noise"],
)
def test_binary_is_refused(content):
    with pytest.raises(InvalidInput, match="binary"):
        decode_text(content)


def test_the_limit_counts_characters():
    assert len(decode_text("é".encode() * MAX_CHARACTERS)) == MAX_CHARACTERS
    with pytest.raises(InvalidInput, match="2,000,000 characters"):
        decode_text(b"a" * (MAX_CHARACTERS + 1))


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary())
def test_any_result_can_be_stored(content):
    try:
        text = decode_text(content)
    except InvalidInput:
        return
    assert not {0, 13} & set(text.encode())
