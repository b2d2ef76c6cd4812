"""What a reader of the converted page would see."""

from bs4 import BeautifulSoup

from kb.markup.render import Surroundings, render


def shown(markdown):
    return BeautifulSoup(render(markdown, Surroundings()).html, "lxml")


def texts(markdown, selector):
    return [" ".join(found.get_text().split()) for found in shown(markdown).select(selector)]


def code_blocks(markdown):
    return [found.get_text().rstrip("\n") for found in shown(markdown).select("pre")]
