from kb.holders import Treatment, declare_content_free, register_text

register_text("kb.Revision", "source_author", Treatment.REWRITE)
register_text("kb.Comment", "source_author", Treatment.REWRITE)
register_text("kb.Snapshot", "title source_author", Treatment.REWRITE)

declare_content_free("kb.Comment", "source_key", holds="a hash")
