"""Names that any wiki has, and that therefore pick out nothing in this one."""

from functools import cache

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

_GENERIC = " ".join(
    [_PARTS_OF_DOCUMENTS, _FILLERS, _CALENDAR, _EVERYDAY_COMPUTING, _LANGUAGES, _NUMERALS]
)

# Alone, these are the vocabulary of any subject. They may still be part of a name.
_COMMON_NOUNS = """
    ability access account act action activity addition address advantage amount analysis answer
    application approach area argument aspect assumption attempt attribute audience base basis
    behavior behaviour benefit bit block body book boundary bug build burden business byte call
    caller candidate capability capacity case category cause chain challenge chance change character
    check child choice claim class client code codebase collection column combination command
    comment community company comparison compatibility complexity component computer concept concern
    condition connection consumer control convention copy core correctness cost count country course
    criterion current data day default degree design development dictionary difference dimension
    direction directory distinction domain edit effect effort element end entity entry environment
    error event evidence exception existing expectation experience explanation expression extension
    fact factor failure family feature feedback field file filename fix flag focus folder force form
    format framework function future gap group growth half hand handling help history hour human
    idea impact implementation import improvement input insight instance integer intent intention
    interaction interest interface job key kind knowledge label language layer length library life
    lifecycle limit limitation line list literal location logic loss lot machine maintainer man
    matter meaning measure mechanism member message method mistake mode model module moment month
    move name nature need notion number object observation operation operator order organization
    others output owner package pair parameter parent party pass path pattern performance period
    person piece place plan platform point policy position possibility power practice presence
    principle procedure process product program programmer progress project property protocol
    provider quality range rate reader reading reason record relation relationship release report
    request research response responsibility rest return review right risk role room root row rule
    run runtime scenario scheme script search semantics sense sentence sequence server service set
    setting shape side sign signal site situation size software space standard state statement story
    strategy strength string structure study style subject success suggestion support surface symbol
    syntax system tag target team technique term text thing time tool trade transition try turn unit
    update use value variable variant vendor view way week window word work world writer writing
    year
    """
# These describe a thing without making it another: a "new module" is only a module.
_VAGUE = word_set(
    """
    actual additional alternative appropriate arbitrary available bad best better big certain
    common complete correct corresponding current different earlier easy entire exact existing
    few final first following full further future general given good important individual
    initial key large larger last later little long main major multiple new next normal obvious
    old older original overall own particular possible potential practical present previous
    primary proper proposed real recent regular relevant remaining resulting right same second
    separate several similar simple single small smaller special specific specified strong
    stronger third true typical underlying useful usual various very weak whole wrong
    """
)


def is_generic(word: str) -> bool:
    """Takes a folded word."""
    return word in _folded(_GENERIC) or word in FUNCTION_WORDS or not any(c.isalpha() for c in word)


def is_common(word: str) -> bool:
    return word in _folded(_COMMON_NOUNS)


def is_vague(word: str) -> bool:
    return word in _VAGUE


def is_everyday(word: str) -> bool:
    return is_common(word) or is_vague(word) or word in _folded(_GENERIC)


@cache
def _folded(words: str) -> frozenset[str]:
    """On first use, as folding loads a dictionary that most processes never need."""
    return frozenset(map(fold, word_set(words)))
