"""The mail-style header of a numbered proposal, such as a PEP."""

import re
from dataclasses import dataclass
from typing import Any

from ingest.readers.decisions.dates import find_date
from ingest.readers.decisions.statuses import map_status

_FIELD = re.compile(r":?([A-Za-z][\w-]*):(?:[ \t]+(.*))?")
_RELATIONS = {"replaces": "supersedes", "superseded-by": "superseded-by", "requires": "depends-on"}
_LINK = re.compile(r"`((?>\s*+[^`<>\s])*+)\s*+<[^`<>]*>`__?")


@dataclass(frozen=True)
class Header:
    series: str
    number: int
    # By the field's name as written. The values are reStructuredText.
    values: dict[str, str]

    @property
    def name(self) -> str:
        return f"{self.series} {self.number}"

    @property
    def title(self) -> str:
        return f"{self.name} – {self.get('title').replace('``', '')}"

    @property
    def status(self) -> str:
        written = self.get("status")
        return map_status(written) or ("accepted" if written == "Provisional" else "candidate")

    @property
    def related(self) -> list[tuple[str, int]]:
        return [
            (relation, int(number))
            for name, relation in _RELATIONS.items()
            for number in re.findall(r"\b\d{1,6}\b", self.get(name))
        ]

    @property
    def fields(self) -> dict[str, Any]:
        plain = {name.lower(): _LINK.sub(r"\1", value) for name, value in self.values.items()}
        stated = {"date": find_date(self.get("created")), "recorded_status": self.get("status")}
        kept = {name: value for name, value in plain.items() if value and name != "title"}
        return {"frontmatter": kept} | {name: value for name, value in stated.items() if value}

    def get(self, name: str) -> str:
        return next((value for key, value in self.values.items() if key.lower() == name), "")

    def as_table(self) -> str:
        """For the top of the page, where its addresses and numbers become links."""
        rows = [".. list-table::", "   :header-rows: 1", ""]
        for name, value in self.values.items():
            if name.lower() in _RELATIONS:
                value = re.sub(r"(?<![\w`])\d{1,6}\b", rf":{self.series.lower()}:`\g<0>`", value)
            if value and name.lower() != "title":
                # The escaped space keeps "A. Author" from starting a list.
                rows += [f"   * - {name}", f"     - \\ {value}"]
        return "\n".join(rows) if len(rows) > 5 else ""


def split_header(text: str) -> tuple[Header | None, str]:
    block, rest = [*re.split(r"\n[ \t]*\n", text.lstrip("\n"), maxsplit=1), ""][:2]
    fields = [
        _FIELD.fullmatch(line.rstrip()) for line in re.sub(r"\n[ \t]+", " ", block).split("\n")
    ]
    if not all(fields):
        return None, text
    values = {match[1]: " ".join((match[2] or "").split()) for match in fields if match}
    series, number = next(iter(values.items()))
    if not (series.isupper() and re.fullmatch(r"\d{1,6}", number) and len(values) == len(fields)):
        return None, text
    header = Header(series, int(number), values)
    return (header, rest) if header.get("title") else (None, text)
