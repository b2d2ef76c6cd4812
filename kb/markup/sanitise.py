"""The last step of rendering: only known tags and attributes reach a browser."""

import html
import re
import secrets
from collections.abc import Callable

import nh3

# Raw HTML in a body could otherwise dress up as a verdict or a button. The renderer opens each
# class attribute of its own with this word, which authors cannot know.
OURS = f"x{secrets.token_hex(8)}"
# Keeps a page's anchors from colliding with the ids of the screen around it.
ANCHOR_PREFIX = "h-"

_TAGS = set(
    "a abbr b blockquote br caption cite code col colgroup dd del details div dl dt em "  # noqa: SIM905
    "figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp section "
    "small span strong sub summary sup table tbody td tfoot th thead tr u ul var".split()
)
# Layout that imported READMEs use. The tags go, and what they hold stays.
_UNWRAPPED = {"center", "font", "picture", "source", "tt"}
KNOWN_TAGS = _TAGS | _UNWRAPPED
_CELL = {"align", "colspan", "rowspan"}
_ATTRIBUTES = {
    "*": {"class", "id", "title"},
    "a": {"href", "name", "aria-label"},
    "details": {"open"},
    # What scrolls sideways must be reachable by keyboard.
    "div": {"tabindex"},
    "pre": {"tabindex"},
    "img": {"src", "alt", "width", "height"},
    "input": {"checked", "aria-label"},
    "li": {"value"},
    "ol": {"start"},
    "td": _CELL,
    "th": _CELL,
}
_ATTRIBUTE = r"""[^\s"'<>/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))?"""
_MARKUP = re.compile(
    r"(?P<comment><!--(?:(?!<!--).)*?-->)"
    rf"|</?(?P<name>[A-Za-z][A-Za-z0-9]*+)(?>\s*+(?<=[\s\"']){_ATTRIBUTE}){{0,50}}+\s*+/?>"
    r"|<",
    re.ASCII | re.DOTALL,
)
_OWN_IMAGE = re.compile(r"data:image/|/[\w-]")
# Browsers ignore these within a URL's scheme.
_BLANKS = re.compile(r"[\x00-\x20]")


def show_unknown_tags(markup: str) -> str:
    """Escape all but whole, known tags, so that `<your-token>` stays readable.

    An unfinished tag or comment would swallow what follows it, the renderer's own markup included.
    """

    def keep_or_escape(found: re.Match[str]) -> str:
        name = (found["name"] or "").lower()
        # To a browser a vertical tab is not a space, so it would read the tag differently.
        if name in KNOWN_TAGS and "\v" not in found[0]:
            return found[0]
        return "" if found["comment"] else html.escape(found[0])

    return _MARKUP.sub(keep_or_escape, markup)


def sanitise(markup: str, *, address_of: Callable[[str], str]) -> str:
    def filter_attribute(tag: str, name: str, value: str) -> str | None:
        if name == "class":
            return value.removeprefix(f"{OURS} ") if value.startswith(OURS) else None
        if name == "tabindex":
            return "0"
        if name in ("id", "name"):
            return ANCHOR_PREFIX + value
        if name == "href" and value.startswith("#"):
            return f"#{ANCHOR_PREFIX}{value[1:]}"
        if name == "href" and _BLANKS.sub("", value).lower().startswith("data:"):
            return None
        if name == "src":
            # Loading an outside image would tell its host who reads which page.
            address = address_of(value)
            return address if _OWN_IMAGE.match(address) else None
        return address_of(value) if name == "href" else value

    return nh3.clean(
        markup,
        tags=_TAGS | {"input"},
        attributes=_ATTRIBUTES,
        attribute_filter=filter_attribute,
        set_tag_attribute_values={"input": {"type": "checkbox", "disabled": ""}},
        url_schemes={"http", "https", "mailto", "data"},
    )
