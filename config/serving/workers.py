"""The process that leads one django-q2 cluster, the one that Q_CLUSTER_NAME names."""

import os
import signal
import time

import django

from config.serving.lifeline import end_with_parent


def main() -> None:
    end_with_parent()
    django.setup()
    from django_q.cluster import Cluster

    cluster = Cluster()
    # The cluster's own handler would wait for running jobs, which can take hours.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    cluster.start()
    # Not join(), which waits on a pipe that the workers hold open after the sentinel's death.
    while cluster.sentinel.is_alive():
        time.sleep(0.5)
    os.killpg(os.getpgrp(), signal.SIGKILL)


if __name__ == "__main__":
    main()
