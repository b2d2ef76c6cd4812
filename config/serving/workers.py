"""The process that leads one django-q2 cluster. Its arguments are its name, and any size."""

import sys
from typing import Any

from django.conf import settings

from config.processes import load_django_for_work
from config.serving.lifeline import end_with_parent
from kb.jobs.lanes import LANES


def main() -> None:
    end_with_parent()
    cluster, *size = sys.argv[1:]
    [lane] = (lane for lane, name in LANES.items() if name == cluster)
    database: dict[str, Any] = settings.DATABASES["default"]
    database["OPTIONS"]["application_name"] += f" {lane}"
    load_django_for_work()
    from config.serving.sentinel import guard_cluster

    guard_cluster(int(size[0]) if size else None)


if __name__ == "__main__":
    main()
