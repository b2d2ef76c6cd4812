from django.apps import AppConfig


class KbConfig(AppConfig):
    name = "kb"

    def ready(self) -> None:
        from kb.declarations import discussion, libraries, review, store, team  # noqa: F401
