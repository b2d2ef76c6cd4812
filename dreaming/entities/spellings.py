"""What an entity's page is called, and what else it answers to."""

from collections import Counter
from collections.abc import Sequence

from dreaming.entities.mentions import Mention
from dreaming.entities.names import Basis, Name

MAX_ALIASES = 6


def title_for(name: Name, mentions: Sequence[Mention]) -> str:
    uses = Counter(mention.name for mention in mentions)
    usual = uses.most_common(1)[0][0]
    # A long title that hardly anyone says describes its page rather than naming the thing.
    is_description = len(name.spelling.split()) > 2 and uses[usual] > 4 * uses[name]
    if name.homes and not is_description:
        return _as_title(name.spelling, name)
    if len(usual.spelling) <= 2:
        usual = max(uses, key=lambda used: len(used.spelling))
    spellings = Counter(m.spelling for m in mentions if m.name == usual)
    singular = usual.spelling.removesuffix("s")
    return _as_title(singular if singular in spellings else usual.spelling, usual)


def _as_title(spelling: str, name: Name) -> str:
    """A single word may be a command or a file, whose letter case matters."""
    is_term = " " in spelling or (name.basis is Basis.LINK_LABEL and "." not in spelling)
    return spelling[0].upper() + spelling[1:] if spelling.islower() and is_term else spelling


def aliases_for(title: str, name: Name, mentions: Sequence[Mention]) -> tuple[str, ...]:
    """The other spellings in use. Links match in any letter case, so case makes no alias."""
    used = [spelling for spelling, _ in Counter(m.spelling for m in mentions).most_common()]
    spellings: dict[str, str] = {}
    for spelling in [title, *([name.spelling] if name.basis is Basis.TITLE else []), *used]:
        spellings.setdefault(spelling.casefold(), spelling)
    return tuple(sorted(list(spellings.values())[1 : MAX_ALIASES + 1]))
