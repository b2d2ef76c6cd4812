"""Joins the short and the long name of one thing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dreaming.entities.lexicon import FUNCTION_WORDS
from dreaming.entities.mentions import Mention
from dreaming.entities.names import Basis, Name, could_be_name
from dreaming.entities.prose import Sentence
from dreaming.entities.words import Run, Word, key_of, spelling_of, words_of


def with_long_forms(names: dict[str, Name], sentences: Sequence[Sentence]) -> dict[str, Name]:
    """Where a source writes "Content Delivery Network (CDN)", and none spells it out otherwise."""
    long_forms: dict[str, dict[str, str]] = defaultdict(dict)
    for sentence in sentences:
        for acronym, words in _spelt_out(sentence.words):
            long_forms[acronym].setdefault(key_of(words), spelling_of(words))
    joined = dict(names)
    for acronym, forms in long_forms.items():
        if acronym not in names or len(forms) > 1:
            continue
        [(key, spelling)] = forms.items()
        short, long = joined[acronym], joined.get(key)
        if long and long.homes and not short.homes:
            joined[acronym] = replace(short, entity=long.entity)
        elif not (long and long.homes):
            joined[key] = Name(key, spelling, max(short.basis, Basis.ALIAS), short.entity)
    return joined


def merge_unbranded(names: dict[str, Name], mentions: dict[str, list[Mention]]) -> None:
    """Counts mentions of "Sync" for the page "Acme Sync", if that is clearly the usual name."""
    branded: dict[str, list[str]] = defaultdict(list)
    for key in mentions:
        words = words_of([Run(names[key].spelling)])
        product = words[1:]
        if product and all(word.capitalised for word in product) and words[0].key in mentions:
            branded[key_of(product)].append(key)
    uses = {key: len(found) for key, found in mentions.items()}
    for short, keys in branded.items():
        usual = max(keys, key=uses.__getitem__)
        as_name = [mention for mention in mentions.get(short, []) if mention.words[0].capitalised]
        rivals = sum(uses[key] for key in keys if key != usual)
        is_clear = uses[usual] >= max(4 * rivals, len(as_name) / 2)
        if as_name and is_clear and names[usual].homes and not names[short].homes:
            mentions[usual] += as_name
            del mentions[short]


def _spelt_out(words: list[Word]) -> Iterator[tuple[str, list[Word]]]:
    for index, word in enumerate(words):
        if word.gap == " (" and word.text.removesuffix("s").isupper() and len(word.key) > 1:
            long_form = _words_with_initials(word.key, words[:index])
            if could_be_name(long_form):
                yield word.key, long_form


def _words_with_initials(initials: str, before: list[Word]) -> list[Word]:
    for start in range(len(before) - 1, -1, -1):
        word = before[start]
        if word.lower[:1] == initials[-1]:
            initials = initials[:-1]
        elif word.lower not in FUNCTION_WORDS:
            break
        if not initials:
            return before[start:]
    return []
