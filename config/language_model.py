"""The optional language model, from the environment."""

from typing import Any


def language_model_settings() -> dict[str, Any]:
    return {}
