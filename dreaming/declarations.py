"""What each text field holds; see kb.holders. Importing this registers the fields."""

from kb.holders import Treatment, declare_content_free, register_text

declare_content_free("dreaming.HealthDay", "figures shared", holds="numbers by name")
declare_content_free("dreaming.EntityRecord", "identity evidence", holds="a digest")
declare_content_free("dreaming.Checkpoint", "fingerprint", holds="a digest")
declare_content_free("dreaming.Checkpoint", "pass_name", holds="a fixed word")
declare_content_free("dreaming.Checkpoint", "memory", holds="digests and numbers")
declare_content_free("dreaming.Ruling", "kind", holds="a fixed word")
declare_content_free("dreaming.Judgement", "kind subject", holds="numbers and fixed words")
declare_content_free("dreaming.Judgement", "key", holds="a digest")
declare_content_free("dreaming.Topic", "kind key", holds="a fixed word and a digest")
declare_content_free("dreaming.Sketch", "keys", holds="hashes")
declare_content_free("dreaming.Chore", "kind", holds="a fixed word")
declare_content_free(
    "dreaming.VerdictChange",
    "claim before after judged_by_before",
    holds="a digest and fixed words",
)
declare_content_free("dreaming.Observation", "kind", holds="a fixed word")
declare_content_free("dreaming.Examination", "contradiction_ids", holds="ids")
register_text("dreaming.Sighting", "draft", Treatment.REWRITE)
register_text("dreaming.Ruling", "name", Treatment.REWRITE)
register_text("dreaming.EntityRecord", "key", Treatment.REBUILD)
register_text("dreaming.PageReading", "index passages", Treatment.REBUILD)
