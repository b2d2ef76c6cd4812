"""An entity's page as it would be saved, with what people added to it kept."""

from collections.abc import Mapping
from dataclasses import replace

from dreaming import synthesis
from dreaming.entities.catalogue import Candidate
from dreaming.entities.discovery import Entity
from dreaming.entities.facts import Fact, Nature
from dreaming.entities.lexicon import is_ordinary
from dreaming.entities.links import Directory, Linker
from dreaming.entities.ownership import Standing
from dreaming.entities.page import body_of, description_of
from dreaming.entities.relations import relations_of
from dreaming.entities.sections import joined, parts_of
from dreaming.entities.writing import Draft
from kb.content import Content, checked
from kb.linking.entity_names import CODE_ONLY
from kb.models import Space


class Drafter:
    def __init__(
        self, space: Space, directory: Directory, pages: Mapping[Candidate, tuple[str, str]]
    ) -> None:
        """`pages` has the id and title of each entity that has a page, or is about to."""
        self._space, self._directory, self._pages = space, directory, pages
        self._by_key = {key: candidate for candidate in pages for key in candidate.keys}
        # By identity, those for which a model was wanted and could not be asked.
        self.unfinished: set[str] = set()

    def draft(self, entity: Entity, standing: Standing | None) -> Draft:
        page = standing.page if standing else None
        linker = Linker.for_page(self._directory, page)
        relations = relations_of(entity, self._by_key)
        page_id, title = self._pages[entity.candidate]
        related = [(*self._pages[relation.other], relation.fact) for relation in relations]
        sentences, types = self._by_a_model(entity, title, related)
        parts = parts_of(page.body if page else "")
        body = body_of(
            entity,
            link_to=linker.to_source,
            related=[
                (linker.to_entity(other_id, name), types.get((name, fact), ""), fact)
                for other_id, name, fact in related
            ],
            synthesis=sentences,
            taken_labels=parts.own_labels,
        )
        is_code_only = entity.nature is not Nature.TERM and is_ordinary(entity.title)
        content = Content(
            kind="entity",
            title=entity.title,
            description=description_of(entity),
            aliases=entity.aliases,
            fields={CODE_ONLY: True} if is_code_only else {},
            body=joined(body, parts.own),
        )
        facts = [*entity.outline.facts, *(relation.fact for relation in relations)]
        quoted = {(fact.page.id, fact.passage.quote) for fact in facts}
        content = _amended(content, standing) if standing else content
        return Draft(entity, page_id, checked(content), quoted)

    def _by_a_model(
        self, entity: Entity, title: str, related: list[tuple[str, str, Fact]]
    ) -> tuple[list[tuple[str, Fact]], dict[tuple[str, Fact], str]]:
        """Its sentences, and how the entity relates to a name in a fact. Empty without a model."""
        lead, *rest = entity.outline.facts
        shown = dict.fromkeys([lead, *(fact for _, _, fact in related), *rest])
        facts = [fact for fact in shown if not fact.page.superseded]
        result = synthesis.synthesise(
            space=self._space,
            name=title,
            facts=[synthesis.Fact(text=fact.text, source=fact.page.title) for fact in facts],
            related=[name for _, name, _ in related],
        )
        if not result.is_final:
            self.unfinished.add(entity.identity)
        return (
            [(sentence.text, facts[sentence.fact]) for sentence in result.sentences],
            {(relation.name, facts[relation.fact]): relation.type for relation in result.relations},
        )


def _amended(content: Content, standing: Standing) -> Content:
    amendments, page = standing.amendments, standing.page
    fields = {name: page.fields[name] for name in page.fields if name != CODE_ONLY} | content.fields
    kept = content.with_changes({**amendments.chosen, "tags": page.tags, "fields": fields})
    aliases = {content.title, *content.aliases, *amendments.added_aliases}
    aliases -= {kept.title, *amendments.removed_aliases}
    # Names that are in place stay in the order that a person may have given them.
    is_same = aliases == set(page.aliases)
    return replace(kept, aliases=page.aliases if is_same else sorted(aliases))
