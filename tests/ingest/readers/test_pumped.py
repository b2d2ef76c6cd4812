"""A piece that is repeated and never closed. At this size, quadratic time would hang the tests."""

import pytest

from dreaming.agreement import values
from dreaming.effects import disguises
from dreaming.entities import lexicon
from dreaming.outdating import installed
from ingest.readers import pages
from ingest.readers.decisions import records, relations
from ingest.readers.dokuwiki import ids, settings
from ingest.readers.gollum import dialects, reader
from ingest.readers.html.tree import parse_xhtml
from ingest.readers.mediawiki import links, site
from ingest.readers.obsidian import embeds
from ingest.readers.repositories.mkdocs import snippets
from ingest.readers.repositories.sphinx import projects, proposals
from ingest.readers.transcripts import claude_code
from kb.compiling import globs
from kb.compiling.links import _HTML_ADDRESS
from kb.markup import managed_block
from kb.transcripts import verdicts

SIZE = 300_000


@pytest.mark.parametrize(
    ("search", "opening", "piece"),
    [
        (pages._HTML_TITLE.search, "", "<h1>"),
        (records._WITHDRAWN_TEXT.search, "", "<s>"),
        (settings._START.search, "", "\n"),
        (dialects.ASCIIDOC.heading.match, "==", " "),
        (reader._WIKI_LINK.search, "", "](a#"),
        (links._BRACKETED.search, "", "[news:a"),
        (links._IMAGE_OPTION.fullmatch, "", "1"),
        (embeds._FOOTNOTE.search, "", "[^"),
        (snippets._SECTION_MARK.search, "", "-"),
        (projects._TOCTREE.search, "", "\n"),
        (proposals._LINK.search, "`", " "),
        (claude_code._AFTER_REASON.search, "", "\n"),
        (globs._BRACES.search, "{", ","),
        (verdicts._CHECKER.search, "", "_a"),
        (site._REDIRECT.match, "#redirect", " "),
        (relations._TARGET.match, "[[", "a"),
        (_HTML_ADDRESS.search, "<a href=", "a"),
        (managed_block._GENERATED_TOP.match, "#", " "),
        (disguises._INLINE_CODE.search, "python", " "),
        (values._RATE.match, "", "a"),
        (lexicon._PLURAL.fullmatch, "", "a"),
        (installed._REQUIRED.match, 'a:"', " "),
    ],
)
def test_a_pattern_gives_up_quickly(search, opening, piece):
    assert search(opening + piece * (SIZE // len(piece))) is None


@pytest.mark.parametrize("stray", ["<a" * 20_000, "<!--" * 20_000, "<![CDAT]>", "<a b='>"])
def test_what_opens_no_tag_is_text(stray):
    assert parse_xhtml(f"<p title='a > b'><!-- <b> -->One</p>{stray}").get_text() == f"One{stray}"


def test_a_name_may_have_any_number_of_steps():
    assert ids.resolve(":" * SIZE + "a", on="b:c", among=(), start="start") == "a"
