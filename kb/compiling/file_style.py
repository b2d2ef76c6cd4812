"""How an existing file is encoded and ends its lines, so that what is added can match."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass

from kb.errors import InvalidInput

_LINE_END = re.compile(r"\r\n?|\n")
# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class FileStyle:
    encoding: str = "utf-8"
    newline: str = "\n"

    def adapted(self, text: str) -> str:
        """Characters that the encoding lacks become references, which Markdown reads back."""
        encodable = text.encode(self.encoding, "xmlcharrefreplace").decode(self.encoding)
        return encodable.replace("\n", self.newline)

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding, _keeping_errors(self.encoding))


def decode_exactly(content: bytes, *, file_name: str) -> tuple[str, str]:
    """Text that encodes back to the same bytes, with any BOM still in it, and its encoding."""
    encoding = _encoding_of(content)
    try:
        text = content.decode(encoding, _keeping_errors(encoding))
    except UnicodeDecodeError:
        raise InvalidInput(f"{file_name} was left as it is: it is not valid {encoding}.") from None
    if "\0" in text:
        raise InvalidInput(f"{file_name} was left as it is: it holds binary data, not text.")
    return text, encoding


def usual_line_end(text: str) -> str | None:
    line_ends = Counter(_LINE_END.findall(text))
    return line_ends.most_common(1)[0][0] if line_ends else None


def count_lines(text: str) -> int:
    lines = _LINE_END.split(text.removeprefix("\ufeff"))
    return len(lines) - (not lines[-1])


def _encoding_of(content: bytes) -> str:
    for encoding in _WIDE_ENCODINGS:
        if content.startswith("\ufeff".encode(encoding)):
            return encoding
    if b"\0" in content:
        return "utf-16-be" if content[::2].count(0) > content[1::2].count(0) else "utf-16-le"
    text = content.decode("utf-8", "surrogateescape")
    strays = len(_UNDECODED.findall(text))
    decoded = len(text) - len(text.encode("ascii", "ignore")) - strays
    return "utf-8" if decoded >= strays or content.startswith(codecs.BOM_UTF8) else "cp1252"


def _keeping_errors(encoding: str) -> str:
    return "surrogatepass" if encoding in _WIDE_ENCODINGS else "surrogateescape"
