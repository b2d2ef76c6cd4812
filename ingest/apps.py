from django.apps import AppConfig


class IngestConfig(AppConfig):
    name = "ingest"

    def ready(self) -> None:
        from ingest.jobs import IMPORT_JOB
        from ingest.runs.syncing import SYNC_JOB
        from kb.holders import Treatment, declare_content_free, register_text
        from kb.jobs.registry import register_job

        register_job(IMPORT_JOB)
        register_job(SYNC_JOB)
        register_text("ingest.ImportRun", "name parts preview report error", Treatment.REWRITE)
        register_text("ingest.ImportRun", "sealed", Treatment.DISCARD)
        declare_content_free("ingest.ImportRun", "task locator_digest", holds="a word and a hash")
        register_text("ingest.Sync", "error", Treatment.REWRITE)
        register_text("ingest.Sync", "sealed_address", Treatment.DISCARD)
        declare_content_free("ingest.Sync", "commit", holds="a hash")
        register_text("ingest.AllowedAddress", "entry", Treatment.REWRITE)
        register_text("ingest.ImportedPage", "key content parent_key", Treatment.REWRITE)
        declare_content_free("ingest.ImportedPage", "status", holds="a fixed word")
        declare_content_free("ingest.ImportedPage", "remarks", holds="hashes")
