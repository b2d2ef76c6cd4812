"""Corrects a mistyped word to one that stands in a title."""

from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kb.search.index import Index, Mask
from kb.search.terms import bare_words, term_number, word_terms

SHORTEST_WORD = 4
# From this length a word may be two keystrokes out; below it, one.
LONG_WORD = 8
MOST_CORRECTIONS = 3


def corrections(index: Index, allowed: Mask, text: str, language: str) -> dict[str, str]:
    """Only words that the space has nowhere are taken for mistakes."""

    def is_used(word: str, among: Mask) -> bool:
        terms = word_terms(word, language)[:1]
        return all(index.pages.postings.has(term_number(term), among) for term in terms)

    words = (word for word in dict.fromkeys(text.split()) if len(bare_words(word)) == 1)
    plain = (bare_words(word)[0] for word in words)
    unknown = [
        word
        for word in plain
        if len(word) >= SHORTEST_WORD and word.isalpha() and not is_used(word, index.pages.is_live)
    ]
    corrected = {}
    for word in unknown[:MOST_CORRECTIONS]:
        edits = 2 if len(word) >= LONG_WORD else 1
        near = chain.from_iterable(
            process.extract(form, index.names.words, scorer=OSA.distance, score_cutoff=edits)
            # The title may have the plural, which would otherwise use up the one keystroke.
            for form in (word, f"{word}s")
        )
        # A title's words stay listed after its page is gone.
        usable = (one for one, *_ in near if word_terms(one, language) and is_used(one, allowed))
        if correction := next(usable, None):
            corrected[word] = correction
    return corrected
