"""What one dream tells the next, so that it weighs only the entities whose sentences changed."""

import math
from collections.abc import Iterable
from typing import Any

from dreaming.digests import short_digest
from dreaming.entities.catalogue import Candidate


class Memory:
    def __init__(self, stored: dict[str, Any], settings: object) -> None:
        """Other `settings` than last time, given as JSON, make every entity new."""
        self._settings = short_digest(settings)
        self.names = set(stored.get("names", ()))
        # By identity: a signature, the scale of the space at the time, and the entity's worth.
        self._before: dict[str, list[Any]] = stored.get("entities", {})
        self._now: dict[str, list[Any]] = {}

    def is_new(self, candidate: Candidate, *, source_bytes: int, has_page: bool) -> bool:
        """One that got no page is also weighed again once the space has grown or shrunk."""
        identity, scale = candidate.identity[:16], int(math.log(source_bytes + 1, 1.5))
        signature = short_digest([candidate.signature, candidate.is_in_brief, self._settings])
        was, scale_then, worth = self._before.get(identity, ("", 0, 0))
        self._now[identity] = [signature, scale, worth]
        return was != signature or (scale != scale_then and not has_page)

    def worth_of(self, identity: str) -> float:
        return float((self._now.get(identity[:16]) or self._before.get(identity[:16], [0]))[-1])

    def note_worth(self, identity: str, worth: float) -> None:
        self._now[identity[:16]][-1] = worth

    def forget(self, identity: str) -> None:
        """The next dream weighs it again."""
        if entry := self._now.get(identity[:16]):
            entry[0] = ""

    def stored(self, name_keys: Iterable[str]) -> dict[str, Any]:
        return {"names": sorted(map(short_digest, name_keys)), "entities": self._now}
