from kb.holders import Treatment, declare_content_free, register_text

# A reply can paraphrase its sources, so no search for the text would find every copy.
register_text("kb.ModelReply", "value", Treatment.DISCARD)

declare_content_free("kb.ModelReply", "key", holds="a hash")
declare_content_free("kb.ModelCall", "purpose outcome model", holds="fixed words and a setting")
