"""A page in any of Gollum's markups to Markdown, in which its `[[tags]]` still stand as written."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ingest.readers.gollum.dialects import ASCIIDOC, CREOLE, ORG
from ingest.readers.gollum.lines import Dialect, convert_lines
from ingest.readers.gollum.textile_html import is_too_costly, textile_to_html
from ingest.readers.html import html_to_markdown
from ingest.readers.mediawiki.dump import SiteInfo
from ingest.readers.mediawiki.site import Site
from ingest.readers.mediawiki.wikitext import convert as convert_wikitext
from ingest.readers.rst.conversion import convert as convert_rst
from ingest.readers.wikimarkup.draft import Draft, without_controls
from ingest.readers.writing import code_block
from kb.markup.code_regions import replace_outside_code

TAG = r"\[\[(?=[^\[\]\n]*?[^\s\[\]])[^\[\]\n]{1,1200}+\]\]"

_OWN_SYNTAX = re.compile(
    rf"(?P<fence>^```[ \t]*+(?P<language>[^\n`]*+)\n(?P<code>(?>(?!```)[^\n]*+\n)*+)```[ \t]*$)"
    rf"|<nowiki>[^<]*+</nowiki>|(?P<tag>{TAG})",
    re.MULTILINE,
)
# Characters for private use stand for them while the markup is read. A tag's stand-in is as wide
# as the tag, since reStructuredText counts columns.
_FIRST, _MOST, _FILLER = 0x100000, 60_000, "\U0010fff0"
_STAND_IN = re.compile("([\U00100000-\U0010ffef])\U0010fff0*")
# GitHub took this for a heading until 2017.
_TIGHT_HEADING = re.compile(r"^#{2,6}(?=[^\W\d_])", re.MULTILINE)


@dataclass(frozen=True)
class Markup:
    name: str
    convert: Callable[[str, Draft], str]
    page_comes_first: bool = False
    # False where `[[…]]` means something else, or nothing.
    has_tags: bool = True


def markup_of(path: str) -> Markup | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower())


def to_markdown(text: str, markup: Markup, draft: Draft) -> str:
    if markup is MARKDOWN or not markup.has_tags:
        return markup.convert(text, draft)
    held: dict[str, str] = {}

    def hold(found: re.Match[str]) -> str:
        if not (found["fence"] or found["tag"]) or len(held) >= _MOST:
            return found[0]
        stand_in = chr(_FIRST + len(held))
        if found["tag"]:
            held[stand_in] = found[0]
            return stand_in.ljust(len(found[0]), _FILLER)
        held[stand_in] = code_block(found["code"].rstrip("\n"), found["language"].strip())
        return f"\n{stand_in}\n"

    plain = _STAND_IN.sub("", without_controls(text))
    markdown = markup.convert(_OWN_SYNTAX.sub(hold, plain), draft)
    return _STAND_IN.sub(lambda found: held.get(found[1], ""), markdown)


def _markdown(text: str, _: Draft) -> str:
    return replace_outside_code(_TIGHT_HEADING, lambda _, hashes: f"{hashes} ", text)


def _wikitext(text: str, draft: Draft) -> str:
    site = Site(SiteInfo())
    return convert_wikitext(text, site, site.titles.of_page("Page"), draft).body


def _textile(text: str, draft: Draft) -> str:
    if is_too_costly(text):
        return _as_placeholder("Textile", text, draft)
    return html_to_markdown(textile_to_html(text), unconverted=draft.unconverted)


def _restructured_text(text: str, draft: Draft) -> str:
    converted = convert_rst(text, path="page", has_title=False)
    draft.unconverted += converted.unconverted
    return converted.body


def _by_lines(dialect: Dialect) -> Callable[[str, Draft], str]:
    return lambda text, draft: convert_lines(without_controls(text), dialect, draft)


def _as_placeholder(name: str, text: str, draft: Draft) -> str:
    return draft.markdown(draft.placeholder(f"markup: {name}", text, is_block=True))


def _unconverted(name: str) -> Markup:
    return Markup(name, partial(_as_placeholder, name), has_tags=False)


MARKDOWN = Markup("Markdown", _markdown)
_BY_SUFFIX = {
    f".{suffix}": markup
    for suffixes, markup in {
        "md markdown mdown mkd mkdn mdwn": MARKDOWN,
        "mediawiki wiki": Markup("MediaWiki", _wikitext, page_comes_first=True),
        "textile": Markup("Textile", _textile),
        "rst rest": Markup("reStructuredText", _restructured_text),
        "creole": Markup("Creole", _by_lines(CREOLE), page_comes_first=True),
        "asciidoc adoc": Markup("AsciiDoc", _by_lines(ASCIIDOC)),
        "org": Markup("Org", _by_lines(ORG), has_tags=False),
        "rdoc": _unconverted("RDoc"),
        "pod": _unconverted("Pod"),
    }.items()
    for suffix in suffixes.split()
}
