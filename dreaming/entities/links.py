"""How an entity page writes its links: by title where that is sure to arrive, else by id."""

from collections import defaultdict
from dataclasses import dataclass

from dreaming.entities.sources import SourcePage
from kb.access import Actor
from kb.markup.wikilinks import normal_name, wikilink_to
from kb.models import Artifact, Attachment, Space, Via


class Directory:
    """What answers to each name in a space."""

    def __init__(self, actor: Actor, space: Space) -> None:
        self.written: dict[str, set[str]] = defaultdict(set)
        self.everything: dict[str, set[str]] = defaultdict(set)
        pages = Artifact.objects.visible_to(actor).filter(space=space)
        for page_id, origin, names in pages.values_list("pk", "origin", "names"):
            for name in names:
                self.everything[name].add(page_id)
                if origin != Via.DREAM:
                    self.written[name].add(page_id)
        for file_id, names in Attachment.objects.filter(space=space).values_list("pk", "names"):
            for name in names:
                self.everything[name].add(file_id)


@dataclass(frozen=True)
class Linker:
    directory: Directory
    # The store keeps a link on the page that it reached before, by the link's key.
    earlier_targets: dict[str, str]

    @classmethod
    def for_page(cls, directory: Directory, page: Artifact | None) -> "Linker":
        if page is None:
            return cls(directory, {})
        links = page.head_revision.links.values_list("key", "target_id")
        cited = page.head_revision.citations.values_list("key", "cited_revision__artifact_id")
        return cls(directory, {key: target for key, target in [*links, *cited] if target})

    def to_source(self, page: SourcePage) -> str:
        # A written page wins over a generated one of the same name.
        return self._link(page.id, page.title, self.directory.written)

    def to_entity(self, page_id: str, title: str) -> str:
        """The page may be yet to be written."""
        return self._link(page_id, title, self.directory.everything)

    def _link(self, page_id: str, title: str, bearers: dict[str, set[str]]) -> str:
        name = f"name:{normal_name(title)}"
        ambiguous = (
            bool(bearers.get(name, set()) - {page_id})
            or self.earlier_targets.get(name, page_id) != page_id
            # Changing back to the title would rewrite the page for nothing.
            or f"page:{page_id}" in self.earlier_targets
        )
        return wikilink_to(page_id=page_id, title=title, ambiguous=ambiguous)
