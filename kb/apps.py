from django.apps import AppConfig


class KbConfig(AppConfig):
    name = "kb"

    def ready(self) -> None:
        from kb.declarations import declare_libraries, declare_store

        declare_store()
        declare_libraries()
