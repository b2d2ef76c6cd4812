"""Which model the site uses, if any."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.conf import settings


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(repr=False)
    daily_tokens: int
    timeout: float

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc


def configured_endpoint() -> Endpoint | None:
    endpoint = Endpoint(**settings.LOREWELL_LLM)
    return endpoint if endpoint.model else None
