"""Names that show by their spelling: proper names, acronyms and identifiers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from dreaming.entities.lexicon import FUNCTION_WORDS, is_ordinary
from dreaming.entities.names import Basis, Name, could_be_name
from dreaming.entities.prose import Sentence
from dreaming.entities.words import Word, key_of, spelling_of

# Of a phrase's uses inside sentences, the share that must be capitalised for it to be a name.
_ORDINARY_WORD_SHARE = 0.5
_OTHER_SHARE = 0.3

_OPENS_CLAUSE = re.compile(r"[.:!?\"“‘'—–→>|\[]|\s-\s")
_CODE_IDENTIFIER = re.compile(r"(--|\.)?[A-Za-z_]\w*([-./:]{1,2}\w+)*(\(\))?")
_COMPOUND = re.compile(r"\w[-_./:]\w|[a-z][A-Z]|^--|^\.|\(\)$")
_ABSTRACT = re.compile(r"..(ing|ion|ity|ment|ness|[ae]nc[ey]|ship|ism|ure|age|ly)$")
_BARE_IDENTIFIER = re.compile(r"[A-Za-z]\w*_\w+|[\w.]{3,}\.[a-z]{2,4}")


def recurring_names(sentences: Sequence[Sentence]) -> dict[str, Name]:
    return _identifiers(sentences) | _proper_names(sentences)


def opens_clause(words: Sequence[Word], index: int) -> bool:
    """Whether any word would have a capital here."""
    word = words[index]
    if index == 0 or _OPENS_CLAUSE.search(word.gap):
        return True
    # Labels and emphasis also hold headings, buttons and the titles of pages.
    return word.run is not words[index - 1].run and (word.run.emphasised or bool(word.run.target))


def capitalised_runs(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch of capitalised words."""
    start = 0
    while start < len(words):
        end = start
        while end < len(words) and _continues_run(words, start, end):
            end += 1
        if end > start:
            yield start, end
        start = max(end, start + 1)


def _continues_run(words: Sequence[Word], start: int, index: int) -> bool:
    word = words[index]
    if index > start and not (word.joined and word.run is words[start].run):
        return False
    if index > start and word.text[0].isdigit():
        # "GPT-4" and "PEP 8" are names; "Redis 7" is Redis.
        return word.gap == "-" or words[index - 1].text.isupper()
    is_function_word = word.lower in FUNCTION_WORDS and not (word.text[1:].isupper())
    return word.capitalised and not word.run.code and not is_function_word


def _proper_names(sentences: Sequence[Sentence]) -> dict[str, Name]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    phrases: dict[str, list[Word]] = {}
    lower_case = _lower_case_uses(sentences)
    for sentence in sentences:
        for words in _named_phrases(sentence.words, lower_case):
            spellings[key_of(words)][spelling_of(words)] += 1
            phrases.setdefault(key_of(words), words)
    return {
        key: Name(key, spellings[key].most_common(1)[0][0], Basis.PROPER_NAME, key)
        for key, words in phrases.items()
        if _is_mostly_capitalised(words, spellings[key].total(), lower_case)
    }


def _named_phrases(words: list[Word], lower_case: Counter[str]) -> Iterator[list[Word]]:
    for start, end in capitalised_runs(words):
        phrase = words[start:end]
        if opens_clause(words, start) and not _is_name_anywhere(
            phrase, words[end : end + 1], lower_case
        ):
            is_label = phrase[0].run.target or phrase[0].run.emphasised
            phrase = [] if is_label else phrase[1:]
        if could_be_name(phrase) and (len(phrase) == 1 or phrase[0].gap != "-"):
            yield phrase


def _is_name_anywhere(phrase: list[Word], following: list[Word], lower_case: Counter[str]) -> bool:
    """Whether a phrase shows itself to be a name even where a capital is to be expected."""
    first = phrase[0]
    if first.text[1:] != first.text[1:].lower():
        return True
    is_subject = any(word.gap == " " and word.reads_as_verb for word in following)
    if len(phrase) > 1:
        return not is_ordinary(first.lower) or (is_subject and not first.lower.endswith("ing"))
    # "Celery retries tasks", in a wiki that never writes "celery".
    is_borrowed_word = (
        first.lower == first.key and not lower_case[first.key] and not _ABSTRACT.search(first.lower)
    )
    return is_subject and (is_borrowed_word or not is_ordinary(first.lower))


def _lower_case_uses(sentences: Sequence[Sentence]) -> Counter[str]:
    """How often each word, and each pair of words, is written with no capital."""
    uses: Counter[str] = Counter()
    for sentence in sentences:
        previous = ""
        for word in sentence.words:
            plain = not word.capitalised and not word.run.code
            if plain:
                uses[word.key] += 1
                if previous:
                    uses[f"{previous} {word.key}"] += 1
            previous = word.key if plain else ""
    return uses


def _is_mostly_capitalised(words: list[Word], capitalised: int, lower_case: Counter[str]) -> bool:
    plain = lower_case[" ".join(word.key for word in words[:2])]
    if len(words) == 2:
        plain += lower_case[key_of(words)]
    ordinary = all(is_ordinary(word.lower) for word in words)
    return capitalised / (capitalised + plain) >= (
        _ORDINARY_WORD_SHARE if ordinary else _OTHER_SHARE
    )


def _identifiers(sentences: Sequence[Sentence]) -> dict[str, Name]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word in sentence.words:
            if _is_identifier(word) and could_be_name([word]):
                spellings[word.key][word.text] += 1
    return {
        key: Name(key, found.most_common(1)[0][0], Basis.IDENTIFIER, key)
        for key, found in spellings.items()
    }


def _is_identifier(word: Word) -> bool:
    if not word.run.code:
        return bool(_BARE_IDENTIFIER.fullmatch(word.text))
    if len(word.text.lstrip(".")) < 3 or not _CODE_IDENTIFIER.fullmatch(word.text):
        return False
    if word.text.startswith(".") and len(word.text) <= 5:
        return False
    return bool(_COMPOUND.search(word.text)) or not is_ordinary(word.lower)
