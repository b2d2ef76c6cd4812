"""The values of a database row, which Markdown and CSV exports write as plain text."""

import re
from collections.abc import Callable, Collection, Mapping
from urllib.parse import unquote

from ingest.readers.html.inline import Mark, Run, markdown_line
from ingest.readers.html.tables import bar_table
from ingest.readers.spreadsheets import cell_markdown

_RELATION = re.compile(
    r"(.{0,500}?) \((\S{0,2000}?[0-9a-f]{32}(?:\.md|\.csv|\.html|\?pvs=\d+)?)\)(?:, |$)"
)
_FILE = re.compile(r"(?!\w+://)[^\s]+/[^\s/]+\.\w{1,8}")
_PROPERTY = re.compile(r"([^\s#>|`!\[*-][^\n]{0,99}?): (.*)")
_TAG_COLUMNS = ("tags", "tag", "labels")


def split_properties(text: str, columns: Collection[str]) -> tuple[dict[str, str], str]:
    """The "Name: value" lines that open a row's page, and the rest of it."""
    opening, _, rest = text.partition("\n\n")
    longest_first = sorted(columns, key=len, reverse=True)
    properties: dict[str, str] = {}
    name = ""
    for line in opening.split("\n"):
        found = _PROPERTY.fullmatch(line)
        known = next((column for column in longest_first if line.startswith(f"{column}: ")), "")
        # A view's file may lack columns, so later lines need not be known.
        if (new := known or (found[1] if found and name else "")) and new not in properties:
            name, properties[new] = new, line[len(new) + 2 :]
        elif name:
            properties[name] += f"\n{line}"
        else:
            return {}, text
    return properties, rest


def value_markdown(
    value: str, address_of: Callable[[str], str], has_file: Callable[[str], bool]
) -> str:
    """A relation is "Title (address)", and a file is its path; several are parted by commas."""
    links, end = [], 0
    while related := _RELATION.match(value, end):
        links.append((related[1] or "Untitled", related[2]))
        end = related.end()
    if end < len(value):
        paths = value.split(", ")
        if links or not all(_FILE.fullmatch(path) and has_file(path) for path in paths):
            return cell_markdown(value)
        links = [(unquote(path.rpartition("/")[2]), path) for path in paths]
    return ", ".join(link_markdown(label, address_of(address)) for label, address in links)


def link_markdown(label: str, address: str) -> str:
    return markdown_line([Run("text", label, (Mark("a", address),))], in_cell=True)


def properties_table(properties: Mapping[str, str], convert: Callable[[str], str]) -> str:
    rows = [[cell_markdown(name), convert(value)] for name, value in properties.items()]
    return f"{bar_table(['Property', 'Value'], rows)}\n" if rows else ""


def tags_in(properties: Mapping[str, str]) -> tuple[str, ...]:
    values = (value for name, value in properties.items() if name.lower() in _TAG_COLUMNS)
    names = (name.strip() for value in values if "(" not in value for name in value.split(","))
    return tuple(dict.fromkeys(filter(None, names)))
