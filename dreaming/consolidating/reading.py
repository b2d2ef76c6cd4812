"""What a page says, in the form in which two pages are compared."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from dreaming.consolidating.blocks import MARKER, Block, blocks_of
from dreaming.entities.lexicon import word_set
from dreaming.lessons.page import is_about_support
from kb.content import Content
from kb.markup.sentences import sentences
from kb.markup.wikilinks import ADDRESS, WIKILINK, parse_wikilink
from kb.search.terms import text_terms

LONGEST_READ = 100_000

_FILLERS = frozenset(text_terms("always please should must also just here"))
_MARKUP = re.compile(r"\]\([^()\s]{0,2000}\)|[\[\]*\\]|(?<!\w)_|_(?!\w)")
_WORD = re.compile(r"-{0,2}\w+(?:['’./-]\w+)*[+#]*|[<>=!]=|[<>]")
_CODE = re.compile(r"`([^`]+)`")
_IDENTIFIER = re.compile(r".+[A-Z_/.].*|-.+")
_DENIAL = re.compile(r"not|never|no|cannot|avoid|without|\w+n['’]t")
_SPELT = word_set("two three four five six seven eight nine ten eleven twelve once twice")
_PLACES = {
    name: names.split()[0]
    for names in (
        *("production prod", "staging", "development dev", "sandbox", "qa", "preview", "canary"),
        *("local locally", "ci", "linux", "macos mac osx", "windows", "ios", "android"),
    )
    for name in names.split()
}


@dataclass(frozen=True)
class Said:
    """A sentence, a title or a block of code."""

    # Exactly as the page has it.
    raw: str
    language: str
    start: int = -1
    section: str = ""
    is_prose: bool = True

    @cached_property
    def text(self) -> str:
        if not self.is_prose:
            return " ".join(self.raw.split())
        shown = WIKILINK.sub(lambda link: link[1].rpartition("|")[2], MARKER.sub("", self.raw))
        return " ".join(_MARKUP.sub("", shown).split())

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(_WORD.findall(self.text.casefold()))

    @cached_property
    def ordered_terms(self) -> tuple[str, ...]:
        return tuple(t for t in text_terms(self.text, self.language) if t not in _FILLERS)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.ordered_terms)

    @cached_property
    def stems(self) -> frozenset[str]:
        """Of its whole words, where `terms` has the parts of an identifier too."""
        return frozenset(term for w in self.words for term in text_terms(w, self.language)[:1])

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(w for w in self.words if w in _SPELT or any(map(str.isdigit, w)))

    @cached_property
    def places(self) -> frozenset[str]:
        """Environments and platforms."""
        parts = (part for word in self.words for part in word.split("-"))
        return frozenset(_PLACES[part] for part in parts if part in _PLACES)

    @cached_property
    def names(self) -> frozenset[str]:
        if not self.is_prose:
            return frozenset(self.words)
        written = _WORD.findall(self.text)
        named = [word for word in written[1:] if word[0].isupper() and word != "I"]
        named += filter(_IDENTIFIER.fullmatch, written)
        named += _WORD.findall(" ".join(_CODE.findall(self.text)))
        return frozenset(word.casefold() for word in named)

    @cached_property
    def is_denial(self) -> bool:
        return any(map(_DENIAL.fullmatch, self.words))

    @cached_property
    def frame(self) -> frozenset[str]:
        """Its terms without numbers and denials: what it is about, whatever it says of that."""
        return frozenset(
            term
            for term in self.terms
            if not (term in _SPELT or _DENIAL.fullmatch(term) or any(map(str.isdigit, term)))
        )

    @cached_property
    def links(self) -> frozenset[str]:
        wiki = (parse_wikilink(inside)[0].key for inside in WIKILINK.findall(self.raw))
        return frozenset([*wiki, *("".join(groups) for groups in ADDRESS.findall(self.raw))])


@dataclass(frozen=True, eq=False)
class Reading:
    content: Content
    language: str

    @cached_property
    def blocks(self) -> list[Block]:
        return blocks_of(self.content.body[:LONGEST_READ])

    @cached_property
    def title(self) -> Said:
        return Said(self.content.title, self.language)

    @cached_property
    def body(self) -> list[Said]:
        return [said for block in self.blocks for said in self.said_in(block) if said.words]

    @cached_property
    def said(self) -> list[Said]:
        """The description and the body, without repeats."""
        described = [Said(one, self.language) for one in sentences(self.content.description)]
        # An import takes a description from the body, and may have cut it short.
        whole = [one for one in described if one.words and not one.raw.endswith("…")]
        return list({one.words: one for one in (*whole, *self.body)}.values())

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.title.terms.union(*(one.terms for one in self.said))

    @cached_property
    def own_terms(self) -> frozenset[str]:
        """Without the titles that it links to: pointing at a subject says nothing of it."""
        unlinked = (Said(WIKILINK.sub("", one.raw), self.language) for one in self.said)
        return self.title.terms.union(*(one.terms for one in unlinked))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.title.words).union(*(one.words for one in self.said))

    @cached_property
    def headings(self) -> frozenset[str]:
        sections = {block.section for block in self.blocks}
        return frozenset(sections - {"", self.content.title.casefold()})

    def said_in(self, block: Block) -> list[Said]:
        body = self.content.body
        return [
            Said(raw, self.language, span[0], block.section, span not in block.verbatim)
            for span in block.spans
            if not is_about_support(raw := body[span[0] : span[1]])
        ]

    def listed(self, field: str) -> list[str]:
        value = self.content.fields.get(field)
        return [one for one in value if isinstance(one, str)] if isinstance(value, list) else []

    def field(self, name: str) -> Said:
        value = self.content.fields.get(name)
        return Said(value if isinstance(value, str) else "", self.language)


def overlap(ours: frozenset[Hashable], theirs: frozenset[Hashable]) -> float:
    return len(ours & theirs) / max(len(ours | theirs), 1)


def share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / max(len(part), 1)
