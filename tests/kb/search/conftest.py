import pytest

from kb.search.query import search


@pytest.fixture
def find(reader, space):
    return lambda query, actor=reader, **more: search(actor=actor, space=space, query=query, **more)


@pytest.fixture
def titles(find):
    return lambda query, **more: [hit.title for hit in find(query, **more)]
