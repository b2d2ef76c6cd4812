"""What saving a page works out from its text alone. With no Django, any process can do it."""

from typing import NamedTuple

from kb.markup.references import References, find_references
from kb.search.postings import EntryRows, PageText, count_terms


class Analysis(NamedTuple):
    text: PageText
    references: References
    rows: EntryRows


def analyse(text: PageText) -> Analysis:
    return Analysis(text, find_references(text.body), count_terms(text).rows())
