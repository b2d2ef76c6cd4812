"""A dream as a job: every pass in turn, in one change set."""

from collections.abc import Callable
from typing import Any

from dreaming.running import Pass, run_passes
from kb.access import Actor, require_role
from kb.jobs.progress import Listener, Progress
from kb.jobs.queue import request_job
from kb.jobs.registry import JobKind
from kb.jobs.running import run_now
from kb.models import Job, Role, Space


def request_dream(*, actor: Actor, space: Space) -> Job:
    require_role(actor, space.pk, Role.EDITOR, "start a dream")
    return request_job(kind="dream", space=space, requested_by=actor.user, unless_queued=True)


def dream_now(
    *,
    actor: Actor,
    space: Space,
    listener: Listener | None = None,
    on_start: Callable[[Job], None] | None = None,
) -> Job:
    require_role(actor, space.pk, Role.EDITOR, "start a dream")
    return run_now(
        kind="dream", space=space, requested_by=actor.user, listener=listener, on_start=on_start
    )


def dream_after_import(*, space: Space, **signal: Any) -> None:
    request_job(kind="dream", space=space, unless_queued=True)


def passes() -> list[Pass]:
    # Imported late, since every command loads this module and the lexicon brings NumPy with it.
    from dreaming.claims.auditing import audit_claims
    from dreaming.consolidating.upkeep import consolidate
    from dreaming.effects.reading import read_effects
    from dreaming.effects.testing import test_rules
    from dreaming.efforts.upkeep import draft_episodes, propose_skills
    from dreaming.entities.upkeep import keep_entity_pages
    from dreaming.health.recording import record_health
    from dreaming.judging.asking import judge_runs
    from dreaming.lessons.learning import learn_lessons
    from dreaming.outdating.checking import check_newer_evidence
    from dreaming.promoting.upkeep import promote_and_retire

    return [
        keep_entity_pages,
        learn_lessons,
        read_effects,
        audit_claims,
        check_newer_evidence,
        judge_runs,
        propose_skills,
        draft_episodes,
        consolidate,
        promote_and_retire,
        test_rules,
        # Again, for the pages that this dream wrote, so that the next has nothing left to do.
        audit_claims,
        record_health,
    ]


def _work(job: Job, progress: Progress) -> None:
    run_passes(job, progress, passes())


DREAM_JOB = JobKind(name="dream", work=_work, nightly=True)
