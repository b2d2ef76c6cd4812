"""Where links to a place on a page lead once the page is Markdown."""

from collections.abc import Collection
from urllib.parse import unquote

from bs4 import Tag

from ingest.readers.html.tree import attribute, text_of
from kb.markup.wikilinks import heading_slug

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Anchors:
    """A heading has an anchor already. Any other place that a link leads to is given one."""

    def __init__(self, root: Tag, linked_from_elsewhere: Collection[str]) -> None:
        tags = root.find_all(True)
        addresses = (attribute(tag, "href") for tag in tags if tag.name == "a")
        wanted = {unquote(address[1:]) for address in addresses if address.startswith("#")}
        self._slugs: dict[str, str] = {}
        self._to_write: dict[int, str] = {}
        headings = _heading_slugs(tags) if wanted or linked_from_elsewhere else {}
        for tag in tags:
            for name in filter(None, (unquote(attribute(tag, key)) for key in ("id", "name"))):
                is_wanted = name in wanted or name in linked_from_elsewhere
                if is_wanted and name not in self._slugs:
                    self._place(tag, name, headings, must_keep=name in linked_from_elsewhere)

    def fragment(self, written: str) -> str:
        return self._slugs.get(unquote(written)) or written

    def needed_at(self, tag: Tag) -> str:
        slug = self._to_write.get(id(tag))
        return f'<a id="{slug}"></a>' if slug else ""

    def _place(self, tag: Tag, name: str, headings: dict[int, str], *, must_keep: bool) -> None:
        own = heading_slug(name)
        of_heading = headings.get(id(tag)) or headings.get(id(tag.parent))
        self._slugs[name] = of_heading or own
        if own != of_heading and (must_keep or not of_heading):
            self._to_write[id(tag)] = own


def _heading_slugs(tags: list[Tag]) -> dict[int, str]:
    """By the heading's identity. A repeated one is left out, since its anchor has a number."""
    first: dict[str, int] = {}
    for tag in tags:
        if tag.name in HEADINGS:
            first.setdefault(heading_slug(text_of(tag)), id(tag))
    return {identity: slug for slug, identity in first.items()}
