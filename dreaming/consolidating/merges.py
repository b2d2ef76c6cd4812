"""Proposals to make one page of several, and to let one page give way to another."""

from dataclasses import replace

from django.db.models import Q
from django.utils.text import Truncator

from dreaming.consolidating import chores
from dreaming.consolidating.disagreeing import says_no_more
from dreaming.consolidating.drafts import Draft, evidence_from, named
from dreaming.consolidating.duplicates import likeness, shared_advice
from dreaming.consolidating.merged_page import merged_page
from dreaming.consolidating.reader import Reader
from dreaming.consolidating.reading import Reading, Said
from dreaming.lessons.meaning import Meaning
from dreaming.lessons.page import support_of, with_support
from dreaming.models import Chore
from kb.actions.proposals import MOST_MERGED
from kb.content import Content
from kb.models import Artifact, Citation, Conflict, Proposal, Space, Status
from kb.review import scores
from kb.review.grounds import Ground, Grounds

_LONGEST_PASSAGE = 300
_WHY_FAVOURED = {"verified": "A person has verified that page", "newer": "That is the newer"}


def draft_merge(chore: Chore, reader: Reader, busy: set[str]) -> Draft:
    pages = sorted((reader.read(pk)[0] for pk in _cluster(chore, reader, busy)), key=_precedence)
    keeper, *others = pages
    kept, *absorbed = (reader.read(page.pk)[1] for page in pages)
    content = merged_page(kept, absorbed, Meaning.of(chore.space))
    evidence = [one for page in others for one in evidence_from(page, reader.read(page.pk)[1])]
    return Draft(
        page=keeper,
        operation=Proposal.Operation.MERGE,
        content=_with_all_runs(content, pages),
        absorbed=others,
        reason=_reason(others, kept, absorbed, content),
        evidence=evidence,
        grounds=None if evidence else Grounds(Ground.REPEAT, {"Pages that say it": len(pages)}),
    )


def find_supersessions(space: Space) -> None:
    """A candidate in a conflict is in the queue already, where a person will decide it."""
    conflicts = Conflict.objects.filter(space=space).standing().select_related("first", "second")
    wanted = {}
    for conflict in conflicts.filter(first__status=Status.ACCEPTED, second__status=Status.ACCEPTED):
        winner, loser = (side.page for side in conflict.sides)
        if conflict.favoured_as:
            # While both are approved, agents are told both.
            score = scores.HARM.low if loser.approved_id else scores.MERGE.high
            wanted[loser.pk, winner.pk] = score
    chores.keep_only(space, Chore.Kind.SUPERSEDE, wanted)


def draft_supersession(chore: Chore, reader: Reader) -> Draft | None:
    (loser, lost), (winner, won) = reader.read(chore.page_id), reader.read(chore.other_id)
    conflict = Conflict.objects.standing().about(loser).about(winner).order_by("created_at").first()
    if (
        not conflict
        or not says_no_more(lost, won)
        or (loser.approved_id and not winner.approved_id)
    ):
        return None
    right, wrong = (Said(side.passage, lost.language) for side in conflict.sides)
    evidence = evidence_from(winner, won, right.raw) or evidence_from(winner, won)
    why = _WHY_FAVOURED[conflict.favoured_as]
    return Draft(
        page=loser,
        operation=Proposal.Operation.SUPERSEDE,
        successor=winner,
        reason=f"It says {_quoted(wrong)}, but {named(winner)} says {_quoted(right)}. {why}.",
        evidence=evidence,
        grounds=None if evidence else Grounds(Ground.CONFLICT, {"Pages that disagree": 2}),
    )


def _quoted(said: Said) -> str:
    return f"“{Truncator(said.text.rstrip('.')).chars(_LONGEST_PASSAGE)}”"


def _cluster(chore: Chore, reader: Reader, busy: set[str]) -> list[str]:
    """Each member is a duplicate of every other, so that no chain joins two unlike pages."""
    members = [chore.page_id, chore.other_id]
    pairs = Chore.objects.filter(Q(page__in=members) | Q(other__in=members), kind=chore.kind)
    found = list(pairs.order_by("-score", "pk").values_list("page", "other", "proposal__state"))
    refused = {frozenset(row[:2]) for row in found if row[2] in ("rejected", "withdrawn")}
    known = {frozenset(row[:2]) for row in found}

    def are_duplicates(one: str, other: str) -> bool:
        pair = frozenset((one, other))
        is_alike = pair in known or likeness(reader.read(one)[1], reader.read(other)[1]) > 0
        return is_alike and pair not in refused

    for page_id in dict.fromkeys(pk for row in found for pk in row[:2]):
        is_free = page_id not in members and page_id not in busy and len(members) < MOST_MERGED
        if is_free and all(are_duplicates(page_id, member) for member in members):
            members.append(page_id)
    return members


def _precedence(page: Artifact) -> tuple[object, ...]:
    """A rule stays before a note. Then the most trusted page, the fullest and the oldest."""
    return (
        page.kind == "note",
        page.approved_id is None,
        page.status != Status.ACCEPTED,
        page.verified_version != page.version,
        -len(page.description + page.body),
        page.created_at,
    )


def _with_all_runs(content: Content, pages: list[Artifact]) -> Content:
    """A run that supported two of the lessons counts once."""
    if content.kind != "lesson" or "support" not in content.fields:
        return content
    cited = Citation.objects.filter(revision__in=[page.head_id for page in pages]).exclude(
        step=None
    )
    runs = cited.values("step__transcript__key").order_by().distinct().count()
    return with_support(content, max(runs, *(support_of(page.content) for page in pages)))


def _reason(others: list[Artifact], kept: Reading, absorbed: list[Reading], merged: Content) -> str:
    one = len(others) == 1
    who = named(others[0]) if one else f"{len(others)} other pages"
    if all(shared_advice(kept, other) for other in absorbed):
        gives = "gives" if one else "give"
        return f"{who} {gives} the same advice for another error. The merged page fires on each."
    is_unchanged = replace(merged, aliases=[], tags=[]) == replace(
        kept.content, aliases=[], tags=[]
    )
    adds = "and nothing that it lacks" if is_unchanged else "and what it lacked is added"
    return f"{who} {'says' if one else 'say'} what this page says, {adds}."
