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
_CELL = {"align", "colspan", "rowspan"}
_ATTRIBUTES = {
    "*": {"class", "id", "title"},
    "a": {"href", "name", "aria-label"},
    "details": {"open"},
    "img": {"src", "alt", "width", "height"},
    "input": {"checked", "aria-label"},
    "li": {"value"},
    "ol": {"start"},
    "td": _CELL,
    "th": _CELL,
}
_TAG = re.compile(r"</?([A-Za-z][^\s/<>]*)[^<>]*>?")


def show_unknown_tags(markup: str) -> str:
    """Escape what the sanitiser would drop, so that `<your-token>` stays readable."""

    def keep_or_escape(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        return tag[0] if name in _TAGS or name in _UNWRAPPED else html.escape(tag[0])

    return _TAG.sub(keep_or_escape, markup)


def sanitise(markup: str, *, address_of: Callable[[str], str]) -> str:
    def filter_attribute(tag: str, name: str, value: str) -> str | None:
        if name == "class":
            return value.removeprefix(f"{OURS} ") if value.startswith(OURS) else None
        if name in ("id", "name"):
            return ANCHOR_PREFIX + value
        if name == "href" and value.startswith("#"):
            return f"#{ANCHOR_PREFIX}{value[1:]}"
        if name == "href" and value.lstrip().lower().startswith("data:"):
            return None
        return address_of(value) if name in ("href", "src") else value

    return nh3.clean(
        markup,
        tags=_TAGS | {"input"},
        attributes=_ATTRIBUTES,
        attribute_filter=filter_attribute,
        set_tag_attribute_values={"input": {"type": "checkbox", "disabled": ""}},
        url_schemes={"http", "https", "mailto", "data"},
    )
