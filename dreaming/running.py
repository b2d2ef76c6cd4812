"""Runs a dream's passes in turn, measuring each, so that one which fails stops no other."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from django.conf import settings
from django.db.models import Count, Q, Sum

from dreaming.dream import Dream
from dreaming.records import PassRecord, recording, records_of
from kb.gateway.endpoint import configured_endpoint
from kb.jobs.holding import is_lock_lost
from kb.jobs.progress import Cancelled, Progress
from kb.models import Job
from kb.models.gateway import ModelCall

logger = logging.getLogger(__name__)

Pass = Callable[[Dream], None]
_NOT_SENT = [ModelCall.Outcome.CACHED, ModelCall.Outcome.OVER_BUDGET]


def run_passes(job: Job, progress: Progress, passes: Sequence[Pass]) -> None:
    """Raises the first pass's error, if any had one, once all have run."""
    # An attempt that follows a failure or a pause adds to the cost of the earlier ones.
    records = {record.name: record for record in records_of(job)}
    # Cleared once, since a pass may be listed twice and either run may fail.
    for record in records.values():
        record.error = ""
    errors: list[Exception] = []
    for run_pass in passes:
        record = records.setdefault(run_pass.__name__, PassRecord(run_pass.__name__))
        record.left = {}
        try:
            with recording(record), _timing(record), _counting_calls(job, record):
                run_pass(Dream(job, progress))
        except Cancelled:
            raise
        except Exception as error:
            record.error = type(error).__name__
            # The database went away, and another job may be at work on the space by now.
            if is_lock_lost():
                raise
            logger.exception("Pass %s raised", record.name)
            errors.append(error)
        finally:
            job.parts = [asdict(one) for one in records.values()]
            if (record.counts or record.calls or record.error) and not is_lock_lost():
                job.save(update_fields=["parts"])
    changeset = job.changeset
    job.result = {
        "changes": changeset.changes.count() if changeset else 0,
        "proposals": changeset.proposals.count() if changeset else 0,
    }
    if errors:
        raise errors[0]


@contextmanager
def _timing(record: PassRecord) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    finally:
        record.seconds = round(record.seconds + time.perf_counter() - started, 3)


@contextmanager
def _counting_calls(job: Job, record: PassRecord) -> Iterator[None]:
    """Jobs in a space take turns, so its calls that no person made are this pass's."""
    if not configured_endpoint():
        yield
        return
    last = ModelCall.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    try:
        yield
    finally:
        if not is_lock_lost():
            _add_calls(record, Q(space=job.space_id, user=None, pk__gt=last))


def _add_calls(record: PassRecord, own: Q) -> None:
    spent = ModelCall.objects.filter(own).aggregate(
        calls=Count("pk", filter=~Q(outcome__in=_NOT_SENT)),
        cached=Count("pk", filter=Q(outcome=ModelCall.Outcome.CACHED)),
        spent=Sum("tokens", default=0),
    )
    record.calls += spent["calls"]
    record.cached_calls += spent["cached"]
    record.tokens += spent["spent"]
    if (price := settings.LOREWELL_LLM_PRICE) is not None:
        record.dollars = record.tokens * price / 1_000_000
