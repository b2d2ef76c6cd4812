from kb.holders import Treatment, declare_content_free, register_text

register_text("kb.Proposal", "payload evidence reason", Treatment.REWRITE)
declare_content_free("kb.Proposal", "operation state via", holds="fixed words")
