import pytest

from dreaming.entities.page import body_of
from dreaming.entities.sources import SourcePage
from dreaming.entities.wiki import build_wiki


@pytest.fixture
def wiki_of():
    """Entity pages by title. Takes pages, or bodies that get titles of no interest."""

    def build(*sources):
        pages = [
            source
            if isinstance(source, SourcePage)
            else SourcePage(id=str(number), title=f"Note {number}", body=source)
            for number, source in enumerate(sources, start=1)
        ]
        return {page.entity.title: page for page in build_wiki(pages)}

    return build


@pytest.fixture
def markdown_of():
    def write(page):
        related = [f"[[{other.title}]]" for other in page.related]
        return body_of(page.entity, link_to=lambda source: f"[[{source.title}]]", related=related)

    return write
