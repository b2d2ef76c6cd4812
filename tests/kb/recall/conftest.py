import pytest


@pytest.fixture
def pool(make_page):
    make_page("Holidays", "The office closes in August.")
    make_page("Releases", "We ship on Tuesdays.")
    return make_page("Connection pool", "The pool holds 40 connections. It is never shared.")
