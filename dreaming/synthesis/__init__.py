"""What a language model adds to an entity's page, where the site has one."""

from dreaming.synthesis.relations import Relation
from dreaming.synthesis.writing import (
    CitedSentence,
    Fact,
    Synthesis,
    synthesis_signature,
    synthesise,
)

__all__ = ["CitedSentence", "Fact", "Relation", "Synthesis", "synthesis_signature", "synthesise"]
