"""Bytes as people save them, to text with LF line ends and no BOM, NUL or lone surrogate."""

import codecs
import re
import unicodedata

from charset_normalizer import from_bytes

from kb.errors import InvalidInput

MAX_CHARACTERS = 2_000_000
# A CRLF in UTF-32 takes eight bytes and becomes one character.
_MAX_BYTES = 8 * MAX_CHARACTERS + 4
_TOO_LONG = f"The file has more than {MAX_CHARACTERS:,} characters, the limit for a page."
_BINARY = "The file holds binary data, not text."
_SAMPLE_BYTES = 65_536

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_WIDE_MARKS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}
_BINARY_SIGNATURES = (b"%PDF-", b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"PK\x03\x04")
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\b\t\n\v\f\r\x1b"))
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")

_LEGACY_ENCODINGS = [
    *(f"cp{number}" for number in range(1250, 1258)),
    *("iso8859_2", "koi8_r", "cp866", "cp874", "mac_roman"),
    *("gb18030", "big5", "cp932", "euc_jp", "cp949"),
]
_WESTERN_ALPHABETS = (
    "àâæçéèêëîïôœùûüÿ",
    "äöüßé",
    "áéíóúüñç",
    "áàâãçéêíóôõú",
    "àèéìòù",
    "åäöæøé",
    "áðéíóúýþæö",
)
_FOREIGN_TO_WESTERN = re.compile(r"[À-ÿ]{4}|[a-z][¡-¬®-³µ¶¸-¿][a-z]|[\x80-\x9f]|[^\x00-\x7f]{6}")


def decode_text(content: bytes) -> str:
    if len(content) > _MAX_BYTES:
        raise InvalidInput(_TOO_LONG)
    text = decode_any_length(content)
    if len(text) > MAX_CHARACTERS:
        raise InvalidInput(_TOO_LONG)
    return text


def decode_any_length(content: bytes) -> str:
    """For a file that is not one page. The caller has a limit of its own."""
    text = _decode(content).lstrip("\ufeff").replace("\0", "")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def decode_mixed(content: bytes) -> str:
    """UTF-8, with each byte that is not UTF-8 read as Windows-1252."""
    return _ESCAPED_BYTE.sub(
        lambda match: _decode_western(bytes([ord(match[0]) - 0xDC00])),
        content.decode("utf-8", "surrogateescape"),
    )


def _decode(content: bytes) -> str:
    if content.startswith(_BINARY_SIGNATURES):
        raise InvalidInput(_BINARY)
    if encoding := _wide_encoding(content):
        return content.decode(encoding, "replace")
    unpadded = content.rstrip(b"\0")
    is_utf8 = _is_utf8(unpadded)
    if (content and not unpadded) or _has_many_controls(unpadded, share=0.1 if is_utf8 else 0.02):
        raise InvalidInput(_BINARY)
    if is_utf8:
        return unpadded.decode()
    if content.startswith(codecs.BOM_UTF8) or _is_mostly_utf8(unpadded):
        return decode_mixed(unpadded)
    return _decode_legacy(unpadded.replace(b"\0", b""))


def _wide_encoding(content: bytes) -> str | None:
    for encoding, mark in _WIDE_MARKS.items():
        if content.startswith(mark):
            return encoding
    reads_as_utf8 = _is_utf8(content) and not _has_many_controls(content.rstrip(b"\0"), share=0.1)
    if reads_as_utf8 or b"\0" not in content:
        return None
    scores = {name: _ascii_share(content[:_SAMPLE_BYTES], name) for name in _WIDE_MARKS}
    best = max(scores, key=lambda name: scores[name])
    return best if scores[best] else None


def _ascii_share(sample: bytes, encoding: str) -> float:
    """Markdown in any script has some ASCII. Zero if this reading is not text."""
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(sample).rstrip("\0")
    except UnicodeDecodeError:
        return 0
    odd = sum(unicodedata.category(c) in {"Cc", "Cn", "Co"} for c in text if not c.isspace())
    if not text or odd > len(text) / 50:
        return 0
    return sum(map(str.isascii, text)) / len(text)


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _has_many_controls(content: bytes, *, share: float) -> bool:
    controls = len(content) - len(content.translate(None, _CONTROL_BYTES))
    return controls > 1 and controls > share * len(content)


def _is_mostly_utf8(content: bytes) -> bool:
    valid = content.decode("utf-8", "ignore")
    stray_bytes = len(content) - len(valid.encode())
    wide_characters = len(valid) - len(valid.encode("ascii", "ignore"))
    return wide_characters >= stray_bytes


def _decode_western(content: bytes) -> str:
    # Five bytes have no meaning in Windows-1252; Latin-1 keeps them recognisable.
    text = content.decode("cp1252", "surrogateescape")
    return _ESCAPED_BYTE.sub(lambda match: chr(ord(match[0]) - 0xDC00), text)


def _decode_legacy(content: bytes) -> str:
    """Detection is a toss-up on a few accents, so Windows-1252 wins wherever it reads well."""
    western = _decode_western(content)
    lines = b"\n".join(line for line in content.splitlines() if not line.isascii())
    sample = lines[:_SAMPLE_BYTES].rpartition(b"\n")[0] if len(lines) > _SAMPLE_BYTES else lines
    if _reads_as_western(_decode_western(sample or lines[:_SAMPLE_BYTES])):
        return western
    guess = from_bytes(sample or lines, cp_isolation=_LEGACY_ENCODINGS).best()
    if guess is None or guess.encoding == "cp1252":
        return western
    return content.decode(guess.encoding, "replace")


def _reads_as_western(text: str) -> bool:
    if _FOREIGN_TO_WESTERN.search(text):
        return False
    letters = [c for c in text.lower() if c.isalpha()]
    accented = [c for c in letters if not c.isascii() and c not in "ªºµ"]
    if any(set(accented) <= set(alphabet) for alphabet in _WESTERN_ALPHABETS):
        return True
    # Names and loan words mix alphabets, but are sparse or avoid the letters that stand for
    # the commonest Central European and Turkish ones.
    return len(accented) < len(letters) / 40 or not set(accented) & set("ìøõûýþð")
