"""Gathers what people have decided: rulings, the brief, and what they did to entity pages."""

from collections.abc import Collection

from dreaming.entities.names import key_for
from dreaming.entities.ownership import Standing
from dreaming.entities.wishes import Wishes, read_brief
from dreaming.models import Ruling
from kb.models import Artifact, Link, Space, Status, Via


def wishes_of(space: Space, known: Collection[Standing]) -> Wishes:
    rulings = list(Ruling.objects.filter(space=space))
    by_people = space.artifacts.filter(kind="entity", status=Status.ACCEPTED, trashed_at=None)
    titles_taken = by_people.exclude(origin=Via.DREAM).values_list("title", flat=True)
    banned = [ruling.name for ruling in rulings if ruling.kind == Ruling.Kind.BAN]
    keys = {standing.page.pk: standing.key for standing in known}
    merged = _merged(known)
    return Wishes(
        pinned={
            keys.get(ruling.artifact_id or "") or key_for(ruling.name): ruling.name
            for ruling in rulings
            if ruling.kind == Ruling.Kind.PIN
        },
        banned=frozenset(map(key_for, [*banned, *titles_taken])),
        split=frozenset(
            key
            for standing in known
            for key in map(key_for, standing.amendments.removed_aliases)
            if key not in map(key_for, [standing.page.title, *standing.page.aliases])
        ),
        merged=merged,
        brief=read_brief(space.dreaming_brief),
    )


def names_given(standing: Standing) -> list[str]:
    """By people, to this page."""
    amendments = standing.amendments
    return [*filter(None, [amendments.chosen.get("title")]), *amendments.added_aliases]


def merged_into(pages: Collection[Artifact]) -> dict[str, str]:
    """By id, the page that each of the superseded ones gave way to."""
    heads = [page.head_id for page in pages if page.status == Status.SUPERSEDED]
    links = Link.objects.filter(revision__in=heads, relation="supersedes", inverse=True)
    return dict(links.exclude(target=None).values_list("artifact", "target"))


def _merged(known: Collection[Standing]) -> dict[str, str]:
    live = {standing.key for standing in known if standing.is_live}
    merged = {
        key: standing.key
        for standing in known
        for key in map(key_for, names_given(standing))
        if key and key not in live and key != standing.key
    }
    keys = {standing.page.pk: standing.key for standing in known}
    for old, new in merged_into([standing.page for standing in known]).items():
        if new in keys:
            merged[keys[old]] = keys[new]
    return merged
