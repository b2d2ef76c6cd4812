"""A language model's opinion of a claim that the rules left unclear."""

from typing import Any

from django.db import transaction
from django.db.models import BigIntegerField, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from dreaming.agreement.comparing import are_opposed
from dreaming.agreement.passages import best_sentence
from dreaming.agreement.quotations import particulars_of
from dreaming.claims.disputes import words_on_page
from dreaming.claims.fixing import replaced
from dreaming.claims.passages import readable, setting_of
from dreaming.claims.recording import identity_of, record_verdict, undone_verdicts
from dreaming.dream import Dream
from dreaming.judging.kinds import Judge, JudgementKind
from dreaming.judging.queue import enqueue, pending_in
from dreaming.models import Judgement
from kb.access import Actor
from kb.actions.contradictions import Against, Fix, record_contradiction
from kb.errors import InvalidInput
from kb.gateway.requests import object_of
from kb.markup.quotes import find_quote
from kb.models import Citation, Contradiction, JudgedBy, Revision, Snapshot, Space, Verdict, Via
from kb.models.artifacts import LIVE
from kb.search.terms import bare_words

# The queue is shared with lessons, which wait once it is a third full.
MOST_PENDING = 30
_AROUND = 1_200
_FEWEST_QUOTED_WORDS = 3
_LONGEST_CORRECTION = 500
_PROMPT = (
    'A wiki page makes the "claim", and cites the "source" for it. Answer "supported" if that '
    'establishes the whole claim, and "contradicted" if both cannot be true of the same thing, '
    'in the same setting, at the same time. Otherwise answer "unclear", a good answer. Use '
    'nothing that you know from elsewhere. "quote" is the stretch of the source that settles it, '
    'copied exactly. For "contradicted", "correction" is the claim with the fewest changes that '
    "make it agree with the source. Leave empty what does not apply."
)
_FORM = object_of(
    verdict={"type": "string", "enum": ["unclear", "supported", "contradicted"]},
    quote={"type": "string"},
    correction={"type": "string"},
)
_REASONS = {
    Verdict.SUPPORTED: "A language model thinks that the source says so. No rule could tell.",
    Verdict.CONTRADICTED: "A language model thinks that the source says otherwise.",
    Verdict.UNCLEAR: "Neither the rules nor a language model could tell.",
}


def queue_unclear_claims(dream: Dream) -> None:
    space = dream.space
    if not space.allows_outside_models:
        return
    unsettled = _unsettled(space)
    asked = Judgement.objects.filter(space=space, kind=CLAIM.name)
    asked = asked.annotate(citation=Cast(KT("subject__citation"), BigIntegerField()))
    if moot := list(asked.filter(is_done=False).exclude(citation__in=unsettled.values("pk"))):
        Judgement.objects.filter(pk__in=[one.pk for one in moot]).delete()
    room = max(0, MOST_PENDING - pending_in(space).filter(kind=CLAIM.name).count())
    waiting = unsettled.exclude(pk__in=asked.values("citation")).select_related("artifact__space")
    for citation in waiting.order_by("artifact__approved", "-pk")[:room]:
        subject = {"citation": citation.pk}
        with transaction.atomic():
            # Only someone who can see both the page and the run may judge it.
            if enqueue(CLAIM.name, citation.artifact, subject) and citation.step:
                same = Judgement.objects.filter(space=space, kind=CLAIM.name, subject=subject)
                same.update(transcript=citation.step.transcript_id)


def _unsettled(space: Space) -> QuerySet[Citation]:
    """What dreaming wrote and nobody has approved is read by a reviewer anyway."""
    actor = Actor.dreaming(space)
    citations = Citation.objects.in_use().visible_to(actor).filter(artifact__space=space)
    return (
        citations.filter(verdict=Verdict.UNCLEAR, judged_by=JudgedBy.RULES, unaudited=0)
        .filter(artifact__status__in=LIVE, outlived_source=False, revision__is_hidden=False)
        .exclude(cited_revision__is_hidden=True)
        .exclude(artifact__origin=Via.DREAM, artifact__approved=None)
    )


def _citation(judgement: Judgement) -> Citation | None:
    citation = _unsettled(judgement.space).filter(pk=judgement.subject["citation"]).first()
    if citation and citation.snapshot_id:
        shown = Snapshot.objects.visible_to(Actor.dreaming(judgement.space))
        return citation if shown.filter(pk=citation.snapshot_id).exists() else None
    return citation


def _excerpt(citation: Citation) -> str:
    text = readable(citation.evidence) if citation.evidence else ""
    words = citation.quote or best_sentence(citation.claim, text)
    start, end = find_quote(text, words) or (0, 0)
    return text[max(0, start - _AROUND) : end + _AROUND]


def _material(judgement: Judgement) -> dict[str, Any]:
    if (citation := _citation(judgement)) is None:
        return {"claim": "", "source": ""}
    return {"claim": citation.claim, "source": _excerpt(citation)}


def _handle(judge: Judge, judgement: Judgement, answer: dict[str, Any]) -> str:
    verdict, quote = Verdict(answer["verdict"]), answer["quote"].strip()
    citation = _citation(judgement)
    if not citation or (identity_of(citation), verdict) in undone_verdicts(citation.artifact_id):
        return "The claim or its verdict has changed since, so nothing was written."
    if verdict != Verdict.UNCLEAR:
        _check(citation, verdict, quote)
    actor = judge.actor if verdict == Verdict.UNCLEAR else judge.writer()
    with transaction.atomic():
        if not record_verdict(actor, citation, verdict, _REASONS[verdict], JudgedBy.MODEL):
            return "The claim or its verdict has changed since, so nothing was written."
        if verdict == Verdict.CONTRADICTED:
            # A flag is dreaming's, whoever lent the opinion. It suspends nothing.
            flagger = actor if actor.via == Via.DREAM else Actor.dreaming(judgement.space)
            _flag(flagger, citation, citation.revision, quote, answer["correction"])
    return f"The claim is shown as {verdict}, in a model's opinion."


def _check(citation: Citation, verdict: Verdict, quote: str) -> None:
    setting = setting_of(_excerpt(citation), quote)
    if setting is None or len(bare_words(quote)) < _FEWEST_QUOTED_WORDS:
        raise InvalidInput("`quote` is not in the source. Copy three words or more, exactly.")
    if setting.is_cut_from_its_sense:
        raise InvalidInput("`quote` leaves out words that change its sense. Quote the sentence.")
    if verdict == Verdict.SUPPORTED and are_opposed(citation.claim, setting.sentences):
        raise InvalidInput("`quote` differs from the claim in a value, a denial or a direction.")


def _flag(
    actor: Actor, citation: Citation, revision: Revision, quote: str, correction: str
) -> None:
    assert citation.evidence
    correction = " ".join(correction.split())
    is_grounded = particulars_of(correction) <= particulars_of(f"{citation.claim} {quote}")
    is_usable = is_grounded and 0 < len(correction) <= _LONGEST_CORRECTION
    body = replaced(revision.body, citation, correction) if is_usable else None
    reason = "A language model thinks that its source says otherwise, and wrote this correction."
    record_contradiction(
        actor=actor,
        artifact_id=citation.artifact_id,
        version=revision.version,
        claim=words_on_page(revision, citation),
        grounds=Contradiction.Grounds.MODEL,
        against=[Against(citation.evidence, quote)],
        fix=Fix(reason, {"body": body}) if body else None,
    )


CLAIM = JudgementKind("claim", _PROMPT, _FORM, _material, _handle, reply_tokens=400)
