from django.apps import AppConfig


class DreamingConfig(AppConfig):
    name = "dreaming"

    def ready(self) -> None:
        from dreaming import declarations  # noqa: F401
        from dreaming.claims.recording import restore_verdicts
        from dreaming.entities import purged
        from dreaming.health.retention import HEALTH_DAYS
        from dreaming.jobs import DREAM_JOB, dream_after_import
        from dreaming.lessons.purged import cut_shown_quotations, forget_drafts
        from dreaming.redacting import forget_page
        from ingest.signals import import_finished
        from kb.actions.changesets import changeset_undone
        from kb.jobs.registry import register_job
        from kb.redaction.signals import page_redacted
        from kb.retention import excerpts, signals
        from kb.retention.logs import LOGS
        from kb.transcripts.signals import steps_arrived, steps_leaving

        register_job(DREAM_JOB)
        import_finished.connect(dream_after_import)
        steps_arrived.connect(dream_after_import)
        steps_leaving.connect(forget_drafts)
        changeset_undone.connect(restore_verdicts)
        page_redacted.connect(forget_page)
        signals.purging_pages.connect(purged.ban_purged_entities)
        signals.quotations_removed.connect(purged.forget_reading)
        excerpts.SENTENCE_CUTTERS.append(purged.cut_sentences)
        excerpts.SENTENCE_CUTTERS.append(cut_shown_quotations)
        LOGS.tables.append(HEALTH_DAYS)
