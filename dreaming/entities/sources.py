from dataclasses import dataclass


@dataclass(frozen=True, eq=False, kw_only=True)
class SourcePage:
    """What the pass knows of a library page without its text."""

    id: str
    title: str
    # Of its body, in bytes.
    size: int = 0
    aliases: tuple[str, ...] = ()
    kind: str = "note"
    superseded: bool = False
    # Shared by the pages that were cut from one file.
    origin: str = ""
    # The day that the page gives itself, as YYYY-MM-DD, and its status at the source.
    date: str = ""
    standing: str = ""

    @property
    def source(self) -> str:
        """What counts once when asking how many sources discuss a thing."""
        return self.origin or self.id
