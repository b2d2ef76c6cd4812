"""The two passes. Each files new runs under their topics, then drafts the topics that grew."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cache
from itertools import islice

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Coalesce

from dreaming import records
from dreaming.digests import short_digest
from dreaming.dream import Dream
from dreaming.efforts.drafting import draft_page, may_draft, may_update, update_page
from dreaming.efforts.episodes import FEWEST_CALLS, Sitting, episode_of, is_own_branch
from dreaming.efforts.procedures import Performance, performances_in, shared_shapes, was_given
from dreaming.efforts.skills import skill_of
from dreaming.efforts.turns import FEWEST_WORDS
from dreaming.lessons.learning import story_of
from dreaming.lessons.story import own_words
from dreaming.models import Topic
from kb.actions.dream_limits import QueueFull
from kb.actions.transcripts import hold_transcript, mark_read
from kb.errors import LorewellError
from kb.models import Status, Transcript
from kb.review import scores
from kb.search.terms import bare_words
from kb.transcripts.reading import unread_transcripts
from kb.transcripts.steps import Kind

FEWEST_RUNS = 3
MOST_WAITING_EPISODES = 5
LONGEST_PAUSE = timedelta(days=14)
_MOST_SITTINGS, _MOST_COMPARED, _MOST_PERFORMANCES = 12, 6, 20


def draft_episodes(dream: Dream) -> None:
    _file(dream, "episodes", _efforts_of)
    _settle(dream, _topics(dream, Topic.Kind.EFFORT), _draft_episode)


def propose_skills(dream: Dream) -> None:
    _file(dream, "skills", _procedures_of)
    runs = Count("transcripts__key", distinct=True)
    recurring = _topics(dream, Topic.Kind.PROCEDURE).alias(runs=runs).filter(runs__gte=FEWEST_RUNS)
    performances = cache(_performances)
    _settle(dream, recurring, lambda dream, topic: _draft_skill(dream, topic, performances))


def _topics(dream: Dream, kind: Topic.Kind) -> QuerySet[Topic]:
    return Topic.objects.filter(space=dream.space, kind=kind)


def _file(
    dream: Dream, pass_name: str, topics_of: Callable[[Dream, Transcript], list[Topic]]
) -> None:
    unread = list(unread_transcripts(dream.space, pass_name))
    for done, transcript in enumerate(unread):
        dream.progress.report(f"Reading transcripts for {pass_name}", done, len(unread))
        topics = topics_of(dream, transcript)
        records.count("transcript read,transcripts read")
        with transaction.atomic():
            if hold_transcript(transcript):
                for topic in topics:
                    topic.is_due = True
                    topic.save()
                    topic.transcripts.add(transcript)
                mark_read(transcript, pass_name)


def _settle(dream: Dream, topics: QuerySet[Topic], draft: Callable[[Dream, Topic], None]) -> None:
    for pk in list(topics.filter(is_due=True).order_by("-pk").values_list("pk", flat=True)):
        # One page may have settled several topics.
        if not (topic := Topic.objects.filter(pk=pk, is_due=True).first()):
            continue
        try:
            draft(dream, topic)
        except QueueFull:
            continue
        except LorewellError:
            # It was turned down, or its evidence has gone. Only new steps bring it up again.
            pass
        Topic.objects.filter(pk=pk).update(is_due=False)


def _runs_of(topic: Topic) -> list[Transcript]:
    """The oldest first, and one copy of each."""
    copies = {one.key: one for one in topic.transcripts.order_by("step_count", "pk")}
    return sorted(copies.values(), key=_start)


def _start(transcript: Transcript) -> datetime:
    return transcript.started_at or transcript.created_at


def _efforts_of(dream: Dream, transcript: Transcript) -> list[Topic]:
    """Runs are one effort if they are near in time, and share a branch or their opening request."""
    efforts = _topics(dream, Topic.Kind.EFFORT)
    if known := efforts.filter(transcripts__key=transcript.key).first():
        return [known]
    prompts = transcript.steps.filter(kind=Kind.PERSON).order_by("number")
    request = bare_words(own_words(prompts.values_list("text", flat=True).first() or ""))
    if is_own_branch(transcript.branch):
        key = short_digest(transcript.branch)
    else:
        key = short_digest(request if len(request) >= FEWEST_WORDS else transcript.key)
    near = (_start(transcript) - LONGEST_PAUSE, _start(transcript) + LONGEST_PAUSE)
    runs = dream.space.transcripts.alias(start=Coalesce("started_at", "created_at"))
    found = efforts.filter(key=key, transcripts__in=runs.filter(start__range=near)).first()
    return [found or Topic(space=dream.space, kind=Topic.Kind.EFFORT, key=key)]


def _draft_episode(dream: Dream, topic: Topic) -> None:
    runs = _runs_of(topic)
    runs = runs[:1] + runs[1:][1 - _MOST_SITTINGS :]
    page = topic.page if topic.page and may_update(topic.page) else None
    if sum(one.call_count for one in runs) < FEWEST_CALLS or not (page or may_draft(topic)):
        return
    waiting = dream.pages.filter(kind="episode", origin="dream", status=Status.CANDIDATE)
    if page is None and waiting.count() >= MOST_WAITING_EPISODES:
        raise QueueFull
    sittings = [Sitting(story_of(r), r.branch, r.succeeded, _start(r).date()) for r in runs]
    if (content := episode_of(sittings)) is None:
        return
    if page:
        update_page(dream, page, content, scores.EPISODE)
    else:
        draft_page(dream, [topic], content, scores.EPISODE)


def _performances(transcript: Transcript) -> list[Performance]:
    if transcript.succeeded is False:
        return []
    return list(islice(performances_in(story_of(transcript)), _MOST_PERFORMANCES))


def _procedures_of(dream: Dream, transcript: Transcript) -> list[Topic]:
    keys = {key for one in _performances(transcript) for key in one.keys}
    known = {one.key: one for one in _topics(dream, Topic.Kind.PROCEDURE).filter(key__in=keys)}
    kind = Topic.Kind.PROCEDURE
    return [known.get(key) or Topic(space=dream.space, kind=kind, key=key) for key in sorted(keys)]


def _draft_skill(
    dream: Dream, topic: Topic, performances_of: Callable[[Transcript], list[Performance]]
) -> None:
    if not may_draft(topic):
        return
    performances = list(_firsts(topic, performances_of))
    if len(performances) < FEWEST_RUNS or len(shapes := shared_shapes(performances)) < 2:
        return
    if any(was_given(one, shapes) for one in performances) or _is_written_down(dream, shapes):
        return
    shared = set.intersection(*(one.keys for one in performances))
    topics = list(_topics(dream, Topic.Kind.PROCEDURE).filter(key__in=shared))
    # A longer or shorter form of it may have had its page.
    if all(map(may_draft, topics)):
        draft_page(dream, topics, skill_of(performances, shapes), scores.SKILL)


def _firsts(
    topic: Topic, performances_of: Callable[[Transcript], list[Performance]]
) -> Iterator[Performance]:
    for transcript in _runs_of(topic)[-_MOST_COMPARED:]:
        yield from [one for one in performances_of(transcript) if topic.key in one.keys][:1]


def _is_written_down(dream: Dream, shapes: list[str]) -> bool:
    has_all = Q(*(Q(body__contains=word) for shape in shapes for word in shape.split()))
    pages = dream.pages.filter(has_all, status=Status.ACCEPTED).exclude(kind="episode")
    return pages.exists()
