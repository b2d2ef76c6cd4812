"""How dreaming's proposals rank for its places in the queue.

What stops agents being told something false comes first, and tidying last.
"""

from typing import NamedTuple


class Band(NamedTuple):
    low: float
    high: float

    def at(self, strength: float) -> float:
        """`strength` runs from 0 to 1."""
        return round(self.low + (self.high - self.low) * min(max(strength, 0), 1), 3)


FIX = Band(0.9, 1)
# A suspended page is missed by agents until its fix is decided. A model's opinion counts least.
PROVED_FIX, UNPROVED_FIX, MODELS_FIX = 1.0, 0.93, 0.9
HARM = Band(0.8, 0.89)
LESSON = Band(0.5, 0.89)
PROMOTION = Band(0.6, 0.7)
MERGE = Band(0.5, 0.6)
SKILL = 0.45
UNUSED = Band(0.4, 0.45)
CITATION = Band(0.25, 0.35)
EPISODE = 0.2
LINK = Band(0.1, 0.19)
