"""Writing links that are certain to reach the page that someone chose."""

from collections.abc import Sequence

from django.db.models import QuerySet

from kb.access import Actor
from kb.linking.names import answering_to
from kb.linking.rows import bind_links, draft_links
from kb.markup.references import Mention
from kb.markup.wikilinks import normal_name, parse_wikilink, wikilink_to
from kb.models import Artifact, Status, Via


def linkable_pages(actor: Actor, artifact: Artifact) -> QuerySet[Artifact]:
    pages = Artifact.objects.visible_to(actor).without_folders().filter(space=artifact.space)
    return pages.exclude(pk=artifact.pk).exclude(
        status__in=[Status.RETIRED, Status.REJECTED, Status.STAGED]
    )


def link_texts(actor: Actor, artifact: Artifact, wanted: Sequence[tuple[str, str]]) -> list[str]:
    """For each page id and name: a link by that name if it means only that page, else by id."""
    if not wanted:
        return []
    targets = [parse_wikilink(name)[0] for _, name in wanted]
    links = draft_links(artifact, [Mention(target) for target in targets])
    bind_links(artifact.space_id, links)
    reached = {link.key: link.target_id for link in links}
    # A generated page never wins a name from a written one, so it is no rival.
    rivals = linkable_pages(actor, artifact).exclude(origin=Via.DREAM)
    named = list(rivals.filter(answering_to(Artifact, reached)).values_list("pk", "names"))
    texts = []
    for page_id, name in wanted:
        key = f"name:{normal_name(name)}"
        is_shared = any(other != page_id and key in names for other, names in named)
        ambiguous = is_shared or reached.get(key) != page_id
        texts.append(wikilink_to(page_id=page_id, title=name, ambiguous=ambiguous))
    return texts
