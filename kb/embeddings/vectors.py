"""Vectors as PostgreSQL takes and holds them."""

from django.db import connection

from kb.embeddings.embedder import ModelUnavailable, Vectors

# The order makes even a planner without statistics use the index.
_DIMENSIONS = """
    SELECT vector_dims(embedding) FROM kb_vector WHERE space_id = %s AND model = %s
    ORDER BY is_evidence LIMIT 1
"""


def as_literal(vector: Vectors) -> str:
    return "[" + ",".join([f"{value:.5f}" for value in vector.tolist()]) + "]"


def stored_dimensions(space_id: int, model: int) -> int:
    """0 where the space has no vector from this model."""
    with connection.cursor() as cursor:
        cursor.execute(_DIMENSIONS, [space_id, model])
        row = cursor.fetchone()
    return int(row[0]) if row else 0


def refuse_other_dimensions(vectors: Vectors, stored: int) -> None:
    if stored and vectors.shape[1] != stored:
        raise ModelUnavailable(
            f"The embedding model now gives {vectors.shape[1]} dimensions, and gave {stored}. "
            "Give a new model a new name in LOREWELL_EMBEDDINGS_MODEL."
        )
