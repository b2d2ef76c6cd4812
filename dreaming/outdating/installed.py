"""The versions of packages, as a manifest asks for them or as a tool prints them."""

import posixpath
import re
from typing import NamedTuple

NAME = r"@?[A-Za-z][\w./-]{0,80}"
NUMBER = r"\d{1,4}(?:\.\d{1,4}){0,3}"
MANIFEST = (
    r"(^|/)(package\.json|composer\.json|pyproject\.toml|cargo\.toml|pipfile|gemfile|go\.mod"
    r"|(requirements|constraints)[^/]*\.(txt|in)|requirements/[^/]+\.txt"
    r"|\.tool-versions|\.nvmrc|\.(node|python|ruby)-version)$"
)
_LONGEST_READ = 100_000
# The least version that each allows, which the project has therefore reached.
_REQUIRED = re.compile(
    rf"""(?:^[ \t]*(?:gem |require )?|[\[,{{] *)["']?(?P<name>{NAME})(?:\[[\w, -]*\])?["']?"""
    r"""(?: *[:=,] *(?:\{ *version *= *)?["'] *+(?:==|>=|~=|~>|[\^~=])?| *(?:===?|>=|~=)|[ \t])"""
    rf""" *v?(?P<number>{NUMBER})(?![\d:/])""",
    re.MULTILINE,
)
_ASKS = re.compile(
    r"(?:^|\s)(?:--version|-V|version|install|i|add|sync|upgrade|update|list|ls|show|freeze|tree)\b"
    r"|\b(?:node|npm|pnpm|yarn|ruby) -v\b"
)
_PRINTED = re.compile(
    rf"^[ \t+│├└─┬`|-]*(?:Installing |Using |Name: )?(?P<name>{NAME})"
    rf"(?:==|@|,? version:? (?:go)?| +v?| \(|\r?\nVersion: )"
    rf"(?P<number>\d{{1,4}}(?:\.\d{{1,4}}){{1,3}})",
    re.MULTILINE,
)
_INSTALLED_BY_PIP = re.compile(rf"(?<= )(?P<name>{NAME})-(?P<number>\d+(?:\.\d+)+)\S*(?= |$)")
_ALIASES = {"nodejs": "node", "node-js": "node", "golang": "go"}
_NO_PACKAGE = frozenset({"version", "name", "edition", "line-length", "port"})


class Found(NamedTuple):
    number: str
    # The words that say so.
    quote: str


def package_name(written: str) -> str:
    name = re.sub(r"[_.]", "-", written.lower())
    return _ALIASES.get(name, name)


def as_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def versions_required(path: str, text: str) -> dict[str, Found]:
    if tool := re.fullmatch(r"\.nvmrc|\.(\w+)-version", posixpath.basename(path)):
        number = re.match(rf"\s*v?({NUMBER})", text)
        return {tool[1] or "node": Found(number[1], number[0].strip())} if number else {}
    return _by_name(list(_REQUIRED.finditer(text[:_LONGEST_READ])))


def versions_shown(command: str, output: str) -> dict[str, Found]:
    """Only by a command that installs, lists or asks: any other may print an old file."""
    if not _ASKS.search(command) or re.search(
        r"\b(?:git|cat|grep|rg|outdated|view)\b|^ls", command.partition("|")[0]
    ):
        return {}
    output = output[-_LONGEST_READ:]
    if bare := re.fullmatch(rf"\s*v?({NUMBER})\s*", output):
        asked = re.search(r"(\w+) (?:--version|-[vV])\s*$", command)
        return {package_name(asked[1]): Found(bare[1], bare[0].strip())} if asked else {}
    # uv marks what it removes with a minus.
    found = [one for one in _PRINTED.finditer(output) if not re.match(r" *- \S+==", one[0])]
    for line in re.findall(r"(?m)^Successfully installed .*", output):
        found += _INSTALLED_BY_PIP.finditer(line.rstrip())
    return _by_name(found)


def _by_name(found: list[re.Match[str]]) -> dict[str, Found]:
    named = {
        package_name(one["name"]): Found(one["number"], one.string[one.start("name") : one.end()])
        for one in found
    }
    return {name: one for name, one in named.items() if name not in _NO_PACKAGE}
