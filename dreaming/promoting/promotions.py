"""Moves up the ladder, where support and use outweigh the cost, and back down."""

import re
from functools import cached_property

from django.db.models import Count

from dreaming.dream import Dream
from dreaming.promoting.memories import Memory
from dreaming.promoting.moves import WINDOW_DAYS, Move, window_start
from dreaming.promoting.recasting import as_always_loaded, as_before, as_cue, text_in
from kb.compiling.agents import MOST_BYTES, MOST_LINES, NO_ROOM, compile_agent_files
from kb.compiling.background import split_background, tokens_loaded
from kb.compiling.result import Compiled
from kb.content import Content
from kb.cues.cue import Strength
from kb.cues.effects import Effects
from kb.markup.sentences import sentences
from kb.models import Firing, Proposal, Use
from kb.review import scores
from kb.review.grounds import Ground
from kb.texts import counted

ENOUGH_SUPPORT = 3
FEWEST_USES = 10
# Every run pays for an always-loaded rule, so each piece of support buys only so much of one.
TOKENS_PER_SUPPORT = 30
MOST_TOKENS = 150
_LINES_AROUND_A_RULE, _BYTES_AROUND_A_RULE = 6, 200
# Narrower than what slows fading: this interrupts agents on one person's word.
_SERIOUS = re.compile(
    r"\b(?:data loss|los(?:e|es|t|ing) (?:\w+ ){0,3}(?:data|work|commits|money)|wip(?:e[sd]?|ing)"
    r"|destroy\w*|corrupt\w*|irreversibl\w|outage|downtime|(?:took|takes?) (?:\w+ )?down"
    r"|leak\w* (?:\w+ ){0,3}(?:secret|credential|password|token|key)s?"
    r"|(?:delet|eras|dropp|overwr)\w+ (?:\w+ ){0,3}(?:production|prod|customer)s?)\b",
    re.IGNORECASE,
)


class Ladder:
    """What a move needs to know of the whole space is read when the first one asks."""

    def __init__(self, dream: Dream) -> None:
        self._dream, self._space = dream, dream.space

    def up(self, memory: Memory, effects: Effects) -> Move | None:
        page = memory.page
        if memory.record.harmed or not page.approved_id or memory.strength == Strength.BLOCK:
            return None
        if page.kind == "instruction":
            return self._much_read(memory)
        if page.kind not in ("lesson", "cue"):
            return None
        always = self._much_fired(memory, effects) or self._often_said(memory)
        return always or (_to_cue(memory, effects) if page.kind == "lesson" else None)

    def down(self, memory: Memory) -> Move | None:
        """Only a rule that a dream promoted: a person who placed one had their own reasons."""
        page = memory.page
        promotion = self._promotions.get(page.pk)
        is_loaded = page.kind == "instruction" and page.fields.get("placement") == "always"
        if not (promotion and is_loaded and page.approved_id) or memory.is_pinned:
            return None
        tokens = tokens_loaded(page.content)
        if tokens > 2 * MOST_TOKENS:
            reason = f"It has grown to about {tokens:,} tokens, which every run pays for."
            figures = {"Tokens in every run": tokens}
        elif page.pk in self._left_out:
            reason = "AGENTS.md no longer has room for it, so agents get only a link to it."
            figures = {"Pages that AGENTS.md has no room for": len(self._left_out)}
        else:
            return None
        before = promotion.base.content
        return Move(
            page=page,
            ground=Ground.DEMOTE,
            reason=f"{reason} As it was before its promotion, it costs only the runs that need it.",
            figures=figures,
            score=scores.PROMOTION.low,
            content=as_before(page.content, before),
        )

    def _often_said(self, memory: Memory) -> Move | None:
        """A standing preference has no command to wait for, so only a rule reaches every run."""
        page, runs, people = memory.page, memory.runs_told, memory.record.people
        support = runs + max(people - 1, 0)
        if runs < 2 or support < ENOUGH_SUPPORT or page.kind != "lesson":
            return None
        if page.fields.get("commands") or page.fields.get("errors"):
            return None
        return self._to_always(
            memory,
            f"People had to say this in {runs} separate runs, and no command can set it off.",
            {"Runs in which a person said it": runs, "People": people},
            support,
        )

    def _much_fired(self, memory: Memory, effects: Effects) -> Move | None:
        """A grave cue stays one, since a warning at the call is harder to miss."""
        followed = effects.runs_followed
        if followed < FEWEST_USES or memory.record.is_grave or 2 * followed < self._runs:
            return None
        # It would stop firing, and the trial would never come to a finding.
        if memory.page.trials.filter(ended_at=None).exists():
            return None
        return self._to_always(
            memory,
            f"It fired and was followed in {followed} of the {self._runs} runs of the last "
            f"{WINDOW_DAYS} days. Agents could know it from the start, so it would stop firing.",
            {"Runs that followed it": followed, "Runs in all": self._runs},
            followed,
        )

    def _much_read(self, memory: Memory) -> Move | None:
        if memory.page.fields.get("placement") != "search":
            return None
        days = self._days_read.get(memory.page.pk, 0)
        if days < FEWEST_USES or 2 * days < self._days_at_work:
            return None
        return self._to_always(
            memory,
            f"Agents looked it up on {days} of the last {self._days_at_work} days on which they "
            "read anything.",
            {"Days on which it was read": days, "Days with any reading": self._days_at_work},
            days,
        )

    def _to_always(
        self, memory: Memory, why: str, figures: dict[str, int], support: int
    ) -> Move | None:
        rule = as_always_loaded(memory.page.content)
        tokens = tokens_loaded(rule)
        if tokens > min(support * TOKENS_PER_SUPPORT, MOST_TOKENS) or not self._has_room(rule):
            return None
        return Move(
            page=memory.page,
            ground=Ground.ALWAYS,
            reason=f"{why} In AGENTS.md it would cost about {tokens} tokens a run.",
            figures=figures | {"Tokens in every run": tokens},
            score=scores.PROMOTION.at(support / FEWEST_USES),
            content=rule,
        )

    def _has_room(self, rule: Content) -> bool:
        text, now = rule.title + split_background(rule.body)[0], self._compiled
        return (
            now.line_count + text.count("\n") + _LINES_AROUND_A_RULE <= MOST_LINES
            and now.byte_count + len(text.encode()) + _BYTES_AROUND_A_RULE <= MOST_BYTES
        )

    @cached_property
    def _compiled(self) -> Compiled:
        return compile_agent_files(actor=self._dream.reader, space=self._space)

    @cached_property
    def _left_out(self) -> set[str]:
        return {one.artifact_id for one in self._compiled.left_out if one.reason == NO_ROOM}

    @cached_property
    def _promotions(self) -> dict[str, Proposal]:
        accepted = self._space.proposals.filter(ground=Ground.ALWAYS, state=Proposal.State.ACCEPTED)
        readable = accepted.filter(base__is_hidden=False).order_by("decided_at")
        return {one.artifact_id: one for one in readable}

    @cached_property
    def _runs(self) -> int:
        """A run in which nothing fired is known only by its transcript."""
        fired = Firing.objects.filter(space=self._space, created_at__gte=window_start())
        sent = self._space.transcripts.filter(updated_at__gte=window_start())
        return max(
            fired.exclude(session="").values("session").distinct().count(),
            sent.values("key").distinct().count(),
        )

    @cached_property
    def _days_read(self) -> dict[str, int]:
        reads = Use.objects.filter(space=self._space, day__gte=window_start().date())
        return dict(reads.values_list("artifact").annotate(Count("day")))

    @cached_property
    def _days_at_work(self) -> int:
        reads = Use.objects.filter(space=self._space, day__gte=window_start().date())
        return reads.values("day").distinct().count()


def _to_cue(memory: Memory, effects: Effects) -> Move | None:
    """Only where agents would notice: it starts to fire, to interrupt, or to warn."""
    page, record = memory.page, memory.record
    support = record.runs + max(record.people - 1, 0) + record.helped
    figures = {"Runs and people behind it": support}
    has_call = bool(page.fields.get("commands") or page.fields.get("paths"))
    could_interrupt = page.fields.get("commands") and memory.strength == Strength.ADVISE
    seen = f"It has the support of {support} separate runs and people"
    if warning := memory.runs_told and _serious_words(memory):
        strength = Strength.INTERRUPT if has_call else Strength.ADVISE
        figures = {"Runs in which a person said it": memory.runs_told}
        reason = (
            f"A person warned of serious harm, in {counted(memory.runs_told, 'run')}. As a cue it "
            "names that harm, and comes before lighter cues."
        )
    elif support >= ENOUGH_SUPPORT and not memory.fires:
        strength = Strength.ADVISE
        reason = f"{seen}, but an agent has to search for it. As a cue it comes when it applies."
    elif could_interrupt and support >= ENOUGH_SUPPORT and effects.mistake_returned > 1:
        strength = Strength.INTERRUPT
        figures = {"Times the mistake came back": effects.mistake_returned} | figures
        reason = f"{seen}, and advice was not enough. As a cue it stops the call once in a run."
    else:
        return None
    consequence = warning or text_in(page, "observed") or page.description
    return Move(
        page=page,
        ground=Ground.CUE,
        reason=reason,
        figures=figures,
        score=scores.PROMOTION.at(1 if warning else support / FEWEST_USES),
        content=as_cue(page.content, strength=strength, consequence=consequence),
        evidence=_persons_words(memory) if warning else [],
    )


def _serious_words(memory: Memory) -> str:
    """The sentence, of those that a maintainer approved for agents, that names the harm."""
    said = [*sentences(text_in(memory.page, "prefer")), memory.page.title]
    return next(filter(_SERIOUS.search, said), "")


def _persons_words(memory: Memory) -> list[dict[str, str]]:
    told = memory.page.head_revision.citations.filter(step__kind="person").exclude(start=None)
    return [{"target": one.key, "quote": one.quote} for one in told[:1]]
