from kb.holders import Treatment, declare_content_free, register_text

register_text("kb.Comment", "body", Treatment.REWRITE)
register_text("kb.Comment", "mentions", Treatment.REBUILD)
register_text("kb.CommentLink", "key lookups", Treatment.REBUILD)

declare_content_free("kb.Comment", "via submission", holds="a fixed word and a random number")
declare_content_free("kb.Notification", "kind via", holds="fixed words")
