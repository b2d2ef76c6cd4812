"""What an entity's page is called, and what else it answers to."""

from collections import Counter
from collections.abc import Sequence

from dreaming.entities.catalogue import Candidate
from dreaming.entities.facts import Nature
from dreaming.entities.phrases import Form
from dreaming.entities.reading import Use

MAX_ALIASES = 8


def names_for(candidate: Candidate, uses: Sequence[Use], nature: Nature) -> tuple[str, list[str]]:
    """The title, and the other spellings in use."""
    telling = [use for use in uses if use.form != Form.OPENING] or uses
    spelt = [use.spelling for use in (*telling, *uses)]
    usual = _usual(candidate, telling, nature)
    title = usual[0].upper() + usual[1:] if nature is Nature.TERM and usual.islower() else usual
    others: dict[str, str] = {title.casefold(): title}
    firsts = {use.key: use.spelling for use in reversed(uses)} | candidate.given
    for spelling in [*sorted(firsts.values()), *dict(Counter(spelt).most_common())]:
        others.setdefault(spelling.casefold(), spelling)
    aliases = list(others.values())[1 : MAX_ALIASES + 1]
    # A single word is linked only as it is spelt, so that a puppet does not lead to Puppet.
    if title != usual and " " not in title:
        aliases.append(usual)
    return title, sorted(aliases)


def _usual(candidate: Candidate, uses: Sequence[Use], nature: Nature) -> str:
    own = Counter(use.spelling for use in uses if use.key == candidate.key)
    given = candidate.given.get(candidate.key, "")
    # A long title that hardly anyone says describes its page rather than naming the thing.
    if given and (len(given.split()) <= 2 or 5 * own.total() >= len(uses)):
        is_as_used = nature is Nature.TERM and given.lower() in own and given.istitle()
        return given.lower() if is_as_used else given
    spellings = own or Counter(use.spelling for use in uses)
    usual = spellings.most_common(1)[0][0]
    singulars = (usual.removesuffix("s"), usual.removesuffix("es"), usual.removesuffix("ies") + "y")
    return next((one for one in singulars if 8 * spellings[one] > spellings[usual]), usual)
