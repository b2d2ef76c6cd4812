"""The two django-q2 clusters: one for short tasks and schedules, one for imports and dreams."""

from typing import Any

DEFAULT_CLUSTER = "lorewell"
SLOW_CLUSTER = "slow"

_MINUTE = 60
_HOUR = 60 * _MINUTE


def cluster_settings() -> dict[str, Any]:
    return {
        "name": DEFAULT_CLUSTER,
        "orm": "default",
        "workers": 1,
        **_time_limits(5 * _MINUTE),
        # A task's lock runs while it waits in memory, so a cluster holds as few as it can.
        "queue_limit": 1,
        "bulk": 1,
        "poll": 0.5,
        # Attempts and results are kept in the job table.
        "ack_failures": True,
        "save_limit": -1,
        "catch_up": False,
        "ALT_CLUSTERS": {
            SLOW_CLUSTER: {"workers": 2, "scheduler": False, **_time_limits(6 * _HOUR)},
        },
    }


def _time_limits(timeout: int) -> dict[str, int]:
    # A task may wait in memory behind two others before its own time starts.
    return {"timeout": timeout, "retry": 3 * timeout + _MINUTE}
