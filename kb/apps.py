from django.apps import AppConfig
from django.db.models.signals import pre_save


class KbConfig(AppConfig):
    name = "kb"

    def ready(self) -> None:
        from kb.backup.jobs import BACKUP_JOB
        from kb.declarations import (  # noqa: F401
            connecting,
            consolidating,
            contradictions,
            cues,
            discussion,
            feedback,
            gateway,
            importing,
            libraries,
            redaction,
            retention,
            review,
            store,
            team,
            transcripts,
            use,
        )
        from kb.doctor.built_in import register_doctor
        from kb.jobs.registry import register_job
        from kb.redaction.guard import guard_row
        from kb.redaction.jobs import PREVIEW_JOB, PURGE_JOB, VACUUM_JOB
        from kb.retention.built_in import register_retention
        from kb.scrubbing.rescanning import RESCAN_JOB
        from kb.search.rebuilding import REINDEX_JOB

        for kind in (BACKUP_JOB, REINDEX_JOB, PREVIEW_JOB, PURGE_JOB, VACUUM_JOB, RESCAN_JOB):
            register_job(kind)
        register_doctor()
        register_retention()
        pre_save.connect(guard_row)
