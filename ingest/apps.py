from django.apps import AppConfig


class IngestConfig(AppConfig):
    name = "ingest"

    def ready(self) -> None:
        from ingest import declarations  # noqa: F401
        from ingest.job_kinds import IMPORT_JOB, SYNC_JOB
        from ingest.purged import forget_old_bases, remember_purged
        from ingest.redacting import forget_source
        from ingest.runs.steering import aftermath_of_import
        from kb.jobs.registry import register_job
        from kb.monitoring.jobs import AFTERMATHS
        from kb.redaction.signals import source_erased
        from kb.retention.signals import purging_pages, purging_revisions

        register_job(IMPORT_JOB)
        register_job(SYNC_JOB)
        AFTERMATHS[IMPORT_JOB.name] = aftermath_of_import
        source_erased.connect(forget_source)
        purging_pages.connect(remember_purged)
        purging_revisions.connect(forget_old_bases)
