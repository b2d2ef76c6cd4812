"""The storage format's links and images."""

from bs4 import Tag
from bs4.element import PageElement

from ingest.readers.confluence.places import Places
from ingest.readers.html.tree import attribute, child_tags, element
from kb.markup.wikilinks import heading_slug

PAGE_REFERENCES = ("ri:page", "ri:blog-post", "ri:space", "ri:content-entity")
_REFERENCES = (*PAGE_REFERENCES, "ri:attachment", "ri:user", "ri:url", "ri:shortcut")


def reference_in(tag: Tag) -> Tag | None:
    return next(iter(child_tags(tag, *_REFERENCES)), None)


def name_of(reference: Tag, places: Places) -> str:
    if reference.name == "ri:user":
        keys = (
            attribute(reference, f"ri:{name}") for name in ("username", "userkey", "account-id")
        )
        return f"@{places.site.graph.user(next(filter(None, keys), 'unknown'))}"
    if reference.name == "ri:shortcut":
        return f"{attribute(reference, 'ri:parameter')}@{attribute(reference, 'ri:key')}"
    names = ("content-title", "filename", "value", "space-key", "content-id")
    return next(filter(None, (attribute(reference, f"ri:{name}") for name in names)), "")


def address_of_file(reference: Tag, places: Places) -> str:
    if reference.name != "ri:attachment":
        return attribute(reference, "ri:value")
    owner = places.page_named(reference_in(reference))
    return places.file_address(attribute(reference, "ri:filename"), owner)


def link_to(
    reference: Tag, places: Places, *label: PageElement | str, anchor: str = ""
) -> PageElement:
    name = name_of(reference, places)
    if reference.name not in PAGE_REFERENCES:
        return element("a", *(label or [name]), href=address_of_file(reference, places))
    page, space_key = places.page_named(reference), attribute(reference, "ri:space-key")
    if page and not attribute(reference, "ri:content-title"):
        name = name if places.site.graph.is_restricted(page) else page.get("title")
    elif not page and space_key not in ("", name, places.site.graph.space_key(places.page)):
        # A page of this space with the same title is not the one that is meant.
        return places.link_to_page(None, f"{space_key}: {name}", *(label or [name]), anchor=anchor)
    return places.link_to_page(page, name, *label, anchor=anchor)


def convert_link(tag: Tag, places: Places) -> PageElement:
    bodies = child_tags(tag, "ac:link-body", "ac:plain-text-link-body")
    label: list[PageElement | str] = [
        part for body in bodies if body.get_text().strip() or body.find() for part in body
    ]
    anchor = attribute(tag, "ac:anchor")
    if reference := reference_in(tag):
        link = link_to(reference, places, *label, anchor=anchor)
        # A macro's parameter names its page this way, and the macro has yet to read it.
        is_parameter = tag.parent is not None and tag.parent.name == "ac:parameter"
        return element("span", reference, link) if is_parameter else link
    return element(
        "a", *(label or [anchor or places.page.get("title")]), href=f"#{heading_slug(anchor)}"
    )


def convert_image(tag: Tag, places: Places) -> PageElement:
    reference = reference_in(tag)
    if reference is None:
        return element("span", *tag.contents)
    label = attribute(tag, "ac:alt") or attribute(tag, "ac:title")
    picture = element(
        "img",
        src=address_of_file(reference, places),
        alt=label or attribute(reference, "ri:filename"),
    )
    return element("span", picture, *child_tags(tag, "div"))
