"""Reads compiled files with a parser of its own, as an agent's tools or a code host would."""

import posixpath
import re
from urllib.parse import unquote

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

MARKDOWN = MarkdownIt("commonmark").enable("table").use(footnote_plugin, inline=False)


def addresses_in(text):
    found = re.findall(r'<(?:a|img) [^<>]*?(?:href|src)="([^"]*)"', MARKDOWN.render(text))
    return [address for address in found if not re.match(r"\w+:|#fn", address)]


def headings_in(text):
    return re.findall(r"<(h\d)>(.*?)</h\d>", MARKDOWN.render(text))


def reachable(files):
    """Every file that links lead to from AGENTS.md. Fails on a link that does not open."""
    seen, waiting = {"AGENTS.md"}, ["AGENTS.md"]
    while waiting:
        path = waiting.pop()
        for address in addresses_in(files[path].decode()) if path.endswith(".md") else ():
            name, _, anchor = unquote(address).partition("#")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            assert target in files, f"{path} links to {address}"
            if anchor:
                titles = [title for _, title in headings_in(files[target].decode())]
                assert anchor in [title.lower().replace(" ", "-") for title in titles]
            if target not in seen:
                seen.add(target)
                waiting.append(target)
    return seen


def files_in(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
