"""The names that may deserve a page, with their plain variants joined. It reads only indexes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from dreaming.digests import digest
from dreaming.entities.corpus import Corpus
from dreaming.entities.lexicon import is_ordinary
from dreaming.entities.names import name_in
from dreaming.entities.reading import Sign
from dreaming.entities.sources import SourcePage
from dreaming.entities.wishes import Wishes
from dreaming.entities.words import key_of, spelling_of

# A title that more pages share is a heading in some template.
_MAX_HOMES = 3
_TELLING = (Sign.SUBJECT | Sign.NAMED | Sign.LINKED | Sign.ENDS_TITLE_PHRASE | Sign.DWELT_ON).value


@dataclass(eq=False)
class Candidate:
    key: str
    # Its own key and those of its variants.
    keys: set[str] = field(default_factory=set)
    # The pages that bear its name, and spellings that titles, aliases or people give.
    homes: list[SourcePage] = field(default_factory=list)
    given: dict[str, str] = field(default_factory=dict)
    # Each page that has it, with the signs there.
    signs: dict[SourcePage, int] = field(default_factory=lambda: defaultdict(int))
    checksums: list[tuple[str, int]] = field(default_factory=list)
    is_pinned: bool = False
    is_in_brief: bool = False

    @cached_property
    def identity(self) -> str:
        return digest(self.key)

    @property
    def signature(self) -> str:
        """Changes when anything that its page is made from does."""
        pages = [
            (p.id, p.title, p.kind, p.superseded, p.origin, p.date, p.standing, p in self.homes, s)
            for p, s in self.signs.items()
        ]
        names = [sorted(self.keys), sorted(self.given.items()), self.is_pinned]
        return digest([names, sorted(pages), sorted(self.checksums)])

    def sources_with(self, sign: Sign) -> int:
        wanted = sign.value
        return len({page.source for page, signs in self.signs.items() if signs & wanted})


def find_candidates(corpus: Corpus, wishes: Wishes) -> list[Candidate]:
    homes, given, stands_for = _titles(corpus.pages)
    telling = _telling(corpus)
    for key, spelling, other in [*_acronyms(corpus, homes), *_qualified(telling)]:
        if key not in homes and key not in stands_for and stands_for.get(other) != key:
            stands_for[key] = other
        if spelling:
            given.setdefault(key, spelling)
    stands_for = {k: v for k, v in stands_for.items() if k not in wishes.split} | {**wishes.merged}
    given |= wishes.pinned
    wanted = {*homes, *wishes.pinned, *wishes.split, *wishes.brief.named, *stands_for.values()}
    wanted |= {key for key, count in telling.items() if count > 1} | _defined(corpus)
    roots = {key: _root(key, stands_for) for key in sorted(wanted | stands_for.keys())}
    refused = {root for key, root in roots.items() if wishes.refuses(key)}
    by_key: dict[str, Candidate] = {}
    for key, root in roots.items():
        if root not in refused:
            candidate = by_key[key] = by_key.setdefault(root, Candidate(root))
            candidate.keys.add(key)
            candidate.homes += [home for home in homes.get(key, ()) if home not in candidate.homes]
            candidate.given |= {key: given[key]} if key in given else {}
            candidate.is_pinned |= key in wishes.pinned
            candidate.is_in_brief |= key in wishes.brief.named
    _add_pages(corpus, by_key)
    candidates = dict.fromkeys(by_key.values())
    return [one for one in candidates if len({page.source for page in one.signs}) > 1]


def _titles(
    pages: Sequence[SourcePage],
) -> tuple[dict[str, list[SourcePage]], dict[str, str], dict[str, str]]:
    """By key: the pages that bear a name, its spelling, and the title that an alias stands for."""
    homes: dict[str, list[SourcePage]] = defaultdict(list)
    given: dict[str, str] = {}
    claims: dict[str, list[tuple[SourcePage, str]]] = defaultdict(list)
    for page in sorted(pages, key=lambda page: (page.title, page.size)):
        if title := name_in(page.title):
            homes[key_of(title)].append(page)
            given.setdefault(key_of(title), spelling_of(title))
        # The aliases of "Queues and topics" are different things.
        is_one_thing = all(word.lower != "and" for word in title)
        for key, alias in {key_of(words): words for words in map(name_in, page.aliases)}.items():
            if alias:
                # "RFC 12" is the document, which is not the thing that its title names.
                is_same = is_one_thing and not alias[-1].text.isdigit()
                claims[key].append((page, key_of(title) if is_same else ""))
                given.setdefault(key, spelling_of(alias))
    stands_for = {}
    for key, [(page, title_key), *rivals] in claims.items():
        if key in homes or rivals:
            continue
        if title_key:
            stands_for[key] = title_key
        else:
            homes[key].append(page)
    return {k: found for k, found in homes.items() if len(found) <= _MAX_HOMES}, given, stands_for


def _telling(corpus: Corpus) -> Counter[str]:
    """In how many pages each phrase is a subject, a name, a link or in the title."""
    return Counter(
        key
        for page in corpus.pages
        for key, signs in corpus.indexes[page.id].signs.items()
        if signs & _TELLING
    )


def _defined(corpus: Corpus) -> set[str]:
    defined = Sign.DEFINED.value
    indexes = (corpus.indexes[page.id] for page in corpus.pages)
    return {key for index in indexes for key, signs in index.signs.items() if signs & defined}


def _acronyms(corpus: Corpus, homes: dict[str, list[SourcePage]]) -> Iterator[tuple[str, str, str]]:
    """A variant's key and spelling, and the key that it stands for, unless sources differ."""
    long_forms: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for page in corpus.pages:
        for acronym, (key, spelling) in corpus.indexes[page.id].long_forms.items():
            long_forms[acronym].append((key, spelling))
    for acronym, forms in sorted(long_forms.items()):
        key, count = Counter(key for key, _ in forms).most_common(1)[0]
        if count > 2 * (len(forms) - count):
            spelling = max(spelling for each, spelling in forms if each == key)
            yield (acronym, "", key) if key in homes else (key, spelling, acronym)


def _qualified(telling: Counter[str]) -> Iterator[tuple[str, str, str]]:
    """`typing.TypedDict` is TypedDict, if no other module has one and that is its usual name."""
    owners: dict[str, list[str]] = defaultdict(list)
    for key in telling:
        if "." in key and len(last := key.rpartition(".")[2]) > 5 and not is_ordinary(last):
            owners[last].append(key)
    for last, [key, *rivals] in sorted(owners.items()):
        if not rivals and telling[last] >= max(2, telling[key]):
            yield key, "", last


def _root(key: str, stands_for: dict[str, str]) -> str:
    path = [key]
    while (key := stands_for.get(key, key)) not in path:
        path.append(key)
    return min(path[path.index(key) :])


def _add_pages(corpus: Corpus, by_key: dict[str, Candidate]) -> None:
    for page in corpus.pages:
        index = corpus.indexes[page.id]
        for key in index.checksums.keys() & by_key.keys():
            by_key[key].signs[page] |= index.signs.get(key, 0)
            by_key[key].checksums.append((page.id, index.checksums[key]))
    for candidate in by_key.values():
        for home in candidate.homes:
            candidate.signs[home] |= Sign.IN_TITLE.value
