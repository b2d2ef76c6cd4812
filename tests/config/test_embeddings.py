import pytest

from config.embeddings import embedding_settings
from config.errors import StartupError


@pytest.mark.parametrize(
    ("provider", "message"), [("locale", "use one of local"), ("OpenAI", "needs LOREWELL_EMB")]
)
def test_a_wrong_setting_is_named(monkeypatch, provider, message):
    monkeypatch.setenv("LOREWELL_EMBEDDINGS", provider)
    with pytest.raises(StartupError, match=message):
        embedding_settings()


def test_the_language_models_key_goes_only_to_its_own_server(monkeypatch):
    monkeypatch.setenv("LOREWELL_LLM_BASE_URL", "http://127.0.0.1:1/v1")
    monkeypatch.setenv("LOREWELL_LLM_API_KEY", "key")
    assert embedding_settings()["api_key"] == "key"
    monkeypatch.setenv("LOREWELL_EMBEDDINGS_BASE_URL", "http://127.0.0.1:2/v1")
    assert embedding_settings()["api_key"] == ""
