import pytest

from dreaming.jobs import dream_now


@pytest.fixture
def dream(admin, space):
    return lambda: dream_now(actor=admin, space=space)


@pytest.fixture
def library(make_page):
    """Three pages that discuss Redis; the last two also discuss Celery."""
    return [
        make_page("Sessions", "Redis is our store for sessions."),
        make_page("Queues", "Celery reads its queue from Redis."),
        make_page("Outages", "Redis restarts in ten seconds. Celery retries a task twice."),
    ]
