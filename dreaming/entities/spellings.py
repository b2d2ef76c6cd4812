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
        return name.spelling
    if len(usual.spelling) <= 2:
        usual = max(uses, key=lambda used: len(used.spelling))
    spellings = Counter(m.spelling for m in mentions if m.name == usual)
    singular = usual.spelling.removesuffix("s")
    title = singular if singular in spellings else usual.spelling
    is_phrase = " " in title or usual.basis in (Basis.ALIAS, Basis.LINK_LABEL)
    return title[0].upper() + title[1:] if title.islower() and is_phrase else title


def aliases_for(title: str, name: Name, mentions: Sequence[Mention]) -> tuple[str, ...]:
    """The other spellings in use. Links match in any letter case, so case makes no alias."""
    used = [spelling for spelling, _ in Counter(m.spelling for m in mentions).most_common()]
    spellings: dict[str, str] = {}
    for spelling in [title, *([name.spelling] if name.basis is Basis.TITLE else []), *used]:
        spellings.setdefault(spelling.casefold(), spelling)
    return tuple(sorted(list(spellings.values())[1 : MAX_ALIASES + 1]))
