"""What Confluence's panels, emoticons and code languages are called in Lorewell."""

from bs4 import Tag
from bs4.element import PageElement

from ingest.readers.html.tree import callout, element

# By colour: Confluence's note is yellow and its warning is red.
_TONES = {
    **dict.fromkeys(["info", "information", "hint"], ("info", "Info")),
    **dict.fromkeys(["tip", "success"], ("tip", "Tip")),
    **dict.fromkeys(["warning", "problem", "error"], ("caution", "Warning")),
    "note": ("warning", "Note"),
}
PANELS = frozenset({*_TONES, "panel"})
_EMOTICONS = {
    "🙂": "smile",
    "🙁": "sad",
    "😛": "cheeky tongue",
    "😀": "laugh biggrin",
    "😉": "wink",
    "👍": "thumbs-up",
    "👎": "thumbs-down",
    "ℹ️": "information info",
    "✅": "tick check",
    "❌": "cross error",
    "⚠️": "warning",
    "⛔": "forbidden minus",
    "➕": "plus add",
    "❓": "question help help-16",
    "💡": "light-on light-off lightbulb lightbulb-on",
    "⭐": "yellow-star red-star green-star blue-star star-yellow star-red star-green star-blue",
    "❤️": "heart",
    "💔": "broken-heart",
}
_EMOJI = {name: emoji for emoji, names in _EMOTICONS.items() for name in names.split()}


def panel(kind: str, title: str, *content: PageElement | str) -> Tag:
    tone, usual_title = _TONES.get(kind, ("note", "Note"))
    return callout(tone, title or usual_title, *content)


def expander(title: str, *content: PageElement | str) -> Tag:
    return element("details", element("summary", title or "Details"), *content)


def emoji(name: str, fallback: str = "") -> str:
    if fallback and "\\" not in fallback and not fallback.startswith(":"):
        return fallback
    return fallback.startswith(":") * fallback or _EMOJI.get(name.replace("_", "-"), f":{name}:")
