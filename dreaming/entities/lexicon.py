"""What is known about a word without reading the wiki. English only."""

import re
import unicodedata
from functools import lru_cache


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set(
    "all another any both each either every her his its my neither no our some such that their "
    "these this those your"
)
PREPOSITIONS = word_set(
    "about above across after against along among around as at before behind below beside "
    "between beyond by despite during except for from in inside into like of off on onto out "
    "outside over per since than through to toward towards under unlike until up upon versus "
    "via vs with within without"
)
AUXILIARIES = word_set(
    "am are aren't can can't cannot could couldn't did didn't do does doesn't don't had has "
    "hasn't have haven't is isn't may might must shall should shouldn't was wasn't were "
    "weren't will won't would wouldn't i'm i've we're we've you're you've"
)
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | AUXILIARIES
    | word_set(
        "also although and anyone anything be because been being but e.g eight else etc everyone "
        "everything few five four he here him how i i'd i'll i'm i've i.e if it itself many me "
        "more most much nine nobody none nor not nothing once one only or other others please "
        "seven several she six so someone something ten them then there they they're though "
        "three two unless us we we'd we'll we're we've what whatever when whenever where whereas "
        "wherever whether which whichever while who whoever whom whose why yes yet you you'd "
        "you'll you're you've"
    )
)

_PLURAL_ACRONYM = re.compile(r"[A-Z0-9]{2,}s")
_PLURAL = re.compile(r"[b-df-hj-np-tv-xz]*+[aeiouy][a-z]*[^siu]s")
_cached = lru_cache(maxsize=200_000)


@_cached
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    # Imported late, since it brings NumPy, and every command loads the views that lead here.
    from lemminflect import getAllLemmas  # type: ignore[import-untyped]

    lemmas: dict[str, tuple[str, ...]] = getAllLemmas(word)
    return lemmas


@_cached
def is_ordinary(word: str) -> bool:
    """Whether a lower-case word is in the dictionary, as "ledger" is and "redis" is not."""
    return word in FUNCTION_WORDS or bool(_lemmas(word))


@_cached
def base_form(word: str) -> str:
    """As a dictionary lists it: "keep" for "kept"."""
    lemmas = _lemmas(word)
    return (lemmas.get("VERB") or lemmas.get("NOUN") or (word,))[0]


@_cached
def can_be_noun(word: str) -> bool:
    return word not in FUNCTION_WORDS and (not _lemmas(word) or "NOUN" in _lemmas(word))


@_cached
def can_be_verb(word: str) -> bool:
    return word in AUXILIARIES or "VERB" in _lemmas(word)


@_cached
def is_bare_verb(word: str) -> bool:
    return word not in FUNCTION_WORDS and word in _lemmas(word).get("VERB", ())


@_cached
def is_inflected_verb(word: str) -> bool:
    """Like "stores", "stored" or "is": a form that can follow a subject and is no order."""
    if word in AUXILIARIES:
        return True
    return can_be_verb(word) and not is_bare_verb(word) and not word.endswith("ing")


@_cached
def is_adverb(word: str) -> bool:
    return "ADV" in _lemmas(word) and "VERB" not in _lemmas(word)


@_cached
def is_nominal(word: str) -> bool:
    """Whether it can stand in a phrase like "shared virtual environments"."""
    if word in FUNCTION_WORDS or (word.endswith("ly") and "NOUN" not in _lemmas(word)):
        return not is_ordinary(word) and len(word) < 7
    return can_be_noun(word) or "ADJ" in _lemmas(word) or word.endswith(("ing", "ed"))


@_cached
def fold(word: str) -> str:
    """The form that a word shares with its plural and with its other letter cases."""
    if _PLURAL_ACRONYM.fullmatch(word):
        return word[:-1].lower()
    folded = unicodedata.normalize("NFKC", word).casefold()
    if not folded.endswith("s") or folded in FUNCTION_WORDS:
        return folded
    if lemmas := _lemmas(folded):
        return min(lemmas.get("NOUN", (folded,)), key=len)
    return folded[:-1] if len(folded) > 3 and _PLURAL.fullmatch(folded) else folded
