from kb.holders import Treatment, declare_content_free, register_text

register_text("kb.User", "email name", Treatment.REWRITE)
register_text("kb.Space", "slug name description", Treatment.REWRITE)
register_text("kb.Token", "name", Treatment.REWRITE)
register_text("kb.SpaceContract", "kind definition", Treatment.REWRITE)
declare_content_free("kb.User", "password", holds="a hash")
declare_content_free("kb.SetupLink", "secret_hash", holds="a hash")
declare_content_free("kb.Token", "secret_hash", holds="a hash")
