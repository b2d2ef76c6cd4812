"""mem0 on its own embedded Qdrant, by vectors alone and with no language model. See searching.py.

A third argument is the folder of the embedding model that Lorewell uses. As in Lorewell, the
notes' vectors are generated and each question's is real.
"""

import logging
import sys
from pathlib import Path

import numpy as np
from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory
from searching import RESULTS, compare, notes_in

DIMENSIONS = 384
logging.disable(logging.WARNING)


class Embedder:
    def __init__(self, folder):
        file = "onnx/model_quantized.onnx"
        TextEmbedding.add_custom_model("ours", PoolingType.MEAN, True, ModelSource("-"), 0, file)
        self._model = TextEmbedding("ours", threads=1, specific_model_path=folder)
        self._chance = np.random.default_rng(0)

    def embed(self, text, action=None):
        if action == "add":
            return self._chance.normal(size=DIMENSIONS).tolist()
        return next(iter(self._model.embed([text]))).tolist()


store = {"path": "qdrant", "embedding_model_dims": DIMENSIONS, "on_disk": True}
# It insists on both clients, and neither is called.
unused = {"provider": "openai", "config": {"api_key": "-", "openai_base_url": "http://127.0.0.1:9"}}
memory = Memory.from_config(
    {
        "vector_store": {"provider": "qdrant", "config": store},
        "history_db_path": str(Path("history.db").resolve()),
        "llm": unused,
        "embedder": unused,
    }
)
memory.embedding_model = Embedder(sys.argv[3])
memory.vector_store._bm25_encoder = False


def load(folder):
    for path, text in notes_in(folder).items():
        memory.add(text, user_id="team", metadata={"path": path}, infer=False)


def search(question):
    found = memory.search(question, filters={"user_id": "team"}, top_k=RESULTS, threshold=0)
    assert len(found["results"]) == RESULTS
    return [one["metadata"]["path"] for one in found["results"]]


compare(load, search)
memory.vector_store.client.close()
