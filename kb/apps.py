from django.apps import AppConfig


class KbConfig(AppConfig):
    name = "kb"

    def ready(self) -> None:
        from kb.declarations import (  # noqa: F401
            discussion,
            gateway,
            importing,
            libraries,
            review,
            store,
            team,
        )
