"""The process that leads one django-q2 cluster, the one that Q_CLUSTER_NAME names."""

import django

from config.serving.lifeline import end_with_parent


def main() -> None:
    end_with_parent()
    django.setup()
    from config.serving.sentinel import guard_cluster

    guard_cluster()


if __name__ == "__main__":
    main()
