"""The HTML that wikitext may hold."""

BLOCK_TAGS = frozenset(
    "blockquote caption center dd details div dl dt h1 h2 h3 h4 h5 h6 hr li ol p table tbody td "  # noqa: SIM905
    "summary tfoot th thead tr ul".split()
)
HTML_TAGS = BLOCK_TAGS | frozenset(
    "a abbr b bdi bdo big br cite code data del dfn em font i ins kbd mark q rb rp rt rtc "  # noqa: SIM905
    "img ruby s samp small span strike strong sub sup time tt u var wbr".split()
)
# Extensions' tags that only mark a part of the page. The tags go, and what they hold stays.
WRAPPERS = frozenset({"translate", "tvar", "languages", "section", "templatestyles", "nomobile"})
