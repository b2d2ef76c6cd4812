"""Gives a test's site an embedding model: the real one, or an endpoint that the test scripts."""

import json

import pytest

from kb.embeddings.choice import current_embedder
from tests.model_server import raw


def vectors_by(vector_of):
    """A reply with `vector_of(text)` for each text, last first as the protocol allows."""

    def respond(handler):
        texts = enumerate(handler.body["input"])
        data = [{"index": index, "embedding": vector_of(text)} for index, text in texts]
        raw(json.dumps({"data": data[::-1]}))(handler)

    return respond


def embedded_texts(server):
    return [text for request in server.requests for text in request["input"]]


@pytest.fixture
def use_embeddings(settings):
    def use(**chosen):
        settings.LOREWELL_EMBEDDINGS = settings.LOREWELL_EMBEDDINGS | chosen
        return current_embedder()

    return use


@pytest.fixture
def minilm(use_embeddings):
    return use_embeddings(provider="local")


@pytest.fixture
def endpoint(model, use_embeddings):
    """Its vectors tell only whether a text is about the sea."""
    model.will(vectors_by(lambda text: [3, 0] if "sea" in text or "ocean" in text else [0, 2]))
    use_embeddings(provider="openai", model="first", base_url=model.url)
    return model
