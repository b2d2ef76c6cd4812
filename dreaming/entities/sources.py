from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class SourcePage:
    """A library page as the pass reads it. Compared by identity, as bodies are long."""

    id: str
    title: str
    body: str
    aliases: tuple[str, ...] = ()
    kind: str = "note"
    superseded: bool = False
    # Shared by the pages that were cut from one file.
    origin: str = ""

    @property
    def source(self) -> str:
        """What counts once when asking how many sources discuss a thing."""
        return self.origin or self.id
