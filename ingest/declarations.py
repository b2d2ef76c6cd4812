"""What each text field holds; see kb.holders. Importing this registers the fields."""

from kb.holders import VOCABULARIES, Treatment, declare_content_free, register_text

declare_content_free("ingest.PurgedPage", "digest", holds="a hash")
register_text("ingest.ImportRun", "name parts preview report error", Treatment.REWRITE)
register_text(
    "ingest.ImportRun",
    "sealed",
    Treatment.DISCARD,
    purged_by="ingest.redacting.purge_uploads",
)
declare_content_free("ingest.ImportRun", "task locator_digest", holds="a word and a hash")
register_text("ingest.Sync", "error", Treatment.REWRITE)
register_text(
    "ingest.Sync",
    "sealed_address",
    Treatment.DISCARD,
    purged_by="ingest.redacting.purge_addresses",
)
declare_content_free("ingest.Sync", "commit", holds="a hash")
register_text("ingest.AllowedAddress", "entry", Treatment.REWRITE)
register_text("ingest.ImportedPage", "key content parent_key", Treatment.REWRITE)
declare_content_free("ingest.ImportedPage", "status", holds="a fixed word")
declare_content_free("ingest.ImportedPage", "remarks", holds="hashes")
VOCABULARIES.append("ingest.redacting.report_words")
