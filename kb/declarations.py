"""What each text field of the store, and of the libraries under it, holds."""

from kb.holders import Treatment, declare_content_free, register_text

_CONTENT = "kind title description body fields tags aliases"


def declare_store() -> None:
    register_text("kb.User", "email name", Treatment.REWRITE)
    register_text("kb.Space", "slug name description", Treatment.REWRITE)
    register_text("kb.Token", "name", Treatment.REWRITE)
    register_text("kb.SpaceContract", "kind definition", Treatment.REWRITE)
    register_text("kb.Artifact", f"{_CONTENT} path", Treatment.REWRITE)
    register_text("kb.Revision", f"{_CONTENT} summary", Treatment.REWRITE)
    register_text("kb.Proposal", "payload evidence reason", Treatment.REWRITE)
    register_text("kb.Source", "name locator", Treatment.REWRITE)
    register_text("kb.Snapshot", "path text", Treatment.REWRITE)
    register_text("kb.Attachment", "path file", Treatment.REWRITE)

    register_text("kb.Artifact", "names", Treatment.REBUILD)
    register_text("kb.Attachment", "names", Treatment.REBUILD)
    register_text("kb.Link", "key written lookups sentence reason", Treatment.REBUILD)
    register_text("kb.Citation", "label claim quote key written", Treatment.REBUILD)
    register_text("kb.SearchEntry", "kind title description", Treatment.REBUILD)
    register_text("kb.Passage", "heading text", Treatment.REBUILD)
    register_text("kb.Posting", "term", Treatment.REBUILD)

    declare_content_free("kb.User", "password", holds="a hash")
    declare_content_free("kb.SetupLink", "secret_hash", holds="a hash")
    declare_content_free("kb.Token", "secret_hash", holds="a hash")
    declare_content_free("kb.Source", "kind commit", holds="a fixed word and a hash")
    declare_content_free("kb.Snapshot", "sha256 commit", holds="hashes")
    declare_content_free("kb.Attachment", "sha256 content_type", holds="a hash and a media type")
    declare_content_free("kb.Artifact", "status origin", holds="fixed words")
    declare_content_free("kb.Revision", "via", holds="a fixed word")
    declare_content_free("kb.Link", "relation", holds="a fixed word")
    declare_content_free("kb.SearchEntry", "title_key fingerprint", holds="hashes")
    declare_content_free("kb.Posting", "pk", holds="no column of its own")
    declare_content_free("kb.Citation", "verdict", holds="a fixed word")
    declare_content_free("kb.Proposal", "operation state via", holds="fixed words")
    declare_content_free("kb.ChangeSet", "kind", holds="a fixed word")
    declare_content_free("kb.Change", "state_before state_after", holds="ids and a status")
    declare_content_free("kb.AuditEvent", "action via subject_id details", holds="ids and words")
    declare_content_free("kb.Job", "kind state stage result error", holds="words and counts")


def declare_libraries() -> None:
    register_text("account.EmailAddress", "email", Treatment.REWRITE)
    # A session can carry a one-off message that names a page.
    register_text("sessions.Session", "session_data", Treatment.DISCARD)
    # django-q2 keeps the traceback of a task that raises.
    register_text("django_q.Task", "result", Treatment.DISCARD)

    declare_content_free("sessions.Session", "session_key", holds="a random key")
    declare_content_free("account.EmailConfirmation", "key", holds="a random key")
    declare_content_free("auth.Group", "name", holds="nothing: groups are not used")
    declare_content_free("auth.Permission", "name codename", holds="names from the code")
    declare_content_free("contenttypes.ContentType", "app_label model", holds="names from the code")
    trigger = "a function's name and a job's id"
    declare_content_free(
        "django_q.Task", "id name func hook args kwargs group cluster", holds=trigger
    )
    declare_content_free("django_q.OrmQ", "key payload", holds=trigger)
    schedule = "name func hook args kwargs schedule_type cron task cluster intended_date_kwarg"
    declare_content_free("django_q.Schedule", schedule, holds="a function's name and its times")
