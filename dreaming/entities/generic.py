"""Names that any wiki has, and that therefore pick out nothing in this one."""

from dreaming.entities.lexicon import FUNCTION_WORDS, fold, word_set

_PARTS_OF_DOCUMENTS = """
    abstract acknowledgement agenda alternative appendix architecture article author background
    caveat changelog configuration installation paper specification text
    chapter conclusion consequence content context contributing copyright date decision
    definition description detail diagram discussion doc document documentation draft example
    faq figure glossary goal guide home howto index info information intro introduction issue
    item level licence license link list log manual minute motivation next note option outcome
    overview page paragraph part phase problem proposal purpose question rationale readme
    reference related requirement resource result scope section setup solution source stage
    start status step summary table task template tip title todo topic troubleshooting tutorial
    type untitled usage version warning welcome wiki
    """
_FILLERS = """
    accepted advanced basic common deprecated developer false fixme further general getting
    important main misc miscellaneous n/a new nil null ok old open optional pending people
    proposed quick relevant rejected required started superseded tbd test true user
    """
_CALENDAR = """
    monday tuesday wednesday thursday friday saturday sunday january february march april may
    june july august september october november december jan feb mar apr jun jul aug sep sept
    oct nov dec am pm utc gmt q1 q2 q3 q4
    """
_EVERYDAY_COMPUTING = """
    ai alt api app ascii cli cmd cpu ctrl enter esc gb gui html http https id ide internet io ip
    kb mb os pc pdf ram shift tab tb ui uri url ux web
    """
_LANGUAGES = """
    american arabic british chinese dutch english european french german italian japanese korean
    latin portuguese russian spanish
    """
_NUMERALS = "ii iii iv vi vii viii ix"

_GENERIC = frozenset(
    fold(word)
    for group in (
        _PARTS_OF_DOCUMENTS,
        _FILLERS,
        _CALENDAR,
        _EVERYDAY_COMPUTING,
        _LANGUAGES,
        _NUMERALS,
    )
    for word in word_set(group)
)


_DOCUMENTS = word_set("article chapter doc documentation guide note paper post readme section")


def names_a_document(word: str) -> bool:
    return word in _DOCUMENTS


def is_generic(word: str) -> bool:
    """Takes a folded word."""
    return word in _GENERIC or word in FUNCTION_WORDS or not any(c.isalpha() for c in word)
