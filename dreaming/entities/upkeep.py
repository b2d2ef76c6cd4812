"""The entity pass: brings the stored entity pages into line with what the library calls for."""

from dreaming.checkpoints import Fingerprint
from dreaming.dream import Dream
from dreaming.entities.discovery import Entity
from dreaming.entities.library import source_pages
from dreaming.entities.links import Directory, Linker
from dreaming.entities.ownership import Standing, release_undone, standings
from dreaming.entities.page import body_of, description_of
from dreaming.entities.wiki import EntityPage, build_wiki
from dreaming.entities.writing import retire_page, write_page
from kb.content import Content, checked
from kb.errors import LorewellError
from kb.markup.wikilinks import normal_name
from kb.models import Artifact, Status, Via

# Raise it when the rules change, so that spaces with nothing new are read again.
RULES_VERSION = 1


def keep_entity_pages(dream: Dream) -> None:
    fingerprint = Fingerprint(dream, "entities", RULES_VERSION)
    if fingerprint.is_unchanged():
        return
    dream.progress.report("Finding entities")
    wiki = _not_written_by_people(dream, build_wiki(source_pages(dream.reader, dream.space)))
    release_undone(dream.space, {page.entity.identity: page.entity.evidence for page in wiki})
    all_retired = _retire_unsupported(dream, wiki)
    _write_pages(dream, wiki, "Writing entity pages", link_ahead=True)
    # Some links need the id of a page that the first round had yet to write.
    all_written = _write_pages(dream, wiki, "Linking entity pages", link_ahead=False)
    if all_retired and all_written:
        fingerprint.save()


def _not_written_by_people(dream: Dream, wiki: list[EntityPage]) -> list[EntityPage]:
    pages = Artifact.objects.visible_to(dream.reader).filter(kind="entity", status=Status.ACCEPTED)
    titles = pages.exclude(origin=Via.DREAM).values_list("title", flat=True)
    taken = set(map(normal_name, titles))
    return [page for page in wiki if normal_name(page.entity.title) not in taken]


def _retire_unsupported(dream: Dream, wiki: list[EntityPage]) -> bool:
    supported = {page.entity.identity for page in wiki}
    all_retired = True
    for identity, standing in standings(dream.space).items():
        is_ours = not standing.status_is_chosen and not standing.is_off_limits
        if identity not in supported and standing.is_live and is_ours:
            try:
                retire_page(dream.writer(), standing.page)
            except LorewellError:
                all_retired = False
    return all_retired


def _write_pages(dream: Dream, wiki: list[EntityPage], stage: str, *, link_ahead: bool) -> bool:
    """Returns whether every page that needed a write got it. One refusal stops no other page."""
    known = standings(dream.space)
    directory = Directory(dream.reader, dream.space)
    all_written = True
    for wanted in dream.progress.over(stage, wiki):
        entity, standing = wanted.entity, known.get(wanted.entity.identity)
        if standing and standing.is_off_limits:
            continue
        page = standing.page if standing else None
        linker = Linker.for_page(directory, page)
        related = (
            _link(linker, other, known.get(other.identity), link_ahead) for other in wanted.related
        )
        try:
            content = _content(entity, linker, list(filter(None, related)))
            if not (standing and standing.is_live and standing.page.content == content):
                write_page(dream.writer(), dream.space, entity, content, page)
        except LorewellError:
            all_written = False
    return all_written


def _link(linker: Linker, to: Entity, standing: Standing | None, link_ahead: bool) -> str | None:
    if standing and standing.is_live:
        return linker.to_entity(standing.page)
    return linker.to_unwritten_entity(to.title) if link_ahead and not standing else None


def _content(entity: Entity, linker: Linker, related: list[str]) -> Content:
    return checked(
        Content(
            kind="entity",
            title=entity.title,
            description=description_of(entity),
            aliases=list(entity.aliases),
            body=body_of(entity, link_to=linker.to_source, related=related),
        )
    )
