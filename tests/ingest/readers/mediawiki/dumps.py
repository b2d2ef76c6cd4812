"""Small MediaWiki dumps."""

from html import escape
from itertools import count

from ingest.readers import mediawiki
from tests.ingest.readers.files import MemoryFiles

SITE = (
    "<siteinfo><sitename>Harbour</sitename><base>https://wiki.example/wiki/Main_Page</base>"
    "<case>first-letter</case></siteinfo>"
)


def revision(text, date="2020-01-01T00:00:00Z", by="<username>Ada</username>", more=""):
    return (
        f"<revision><timestamp>{date}</timestamp><contributor>{by}</contributor>{more}"
        f"<text>{escape(text)}</text></revision>"
    )


def page(title, *parts, id=""):
    """Each part is XML if it looks like a page's child, and else one revision's text."""
    children = ("<revision>", "<redirect", "<upload>")
    inside = "".join(part if part.startswith(children) else revision(part) for part in parts)
    return f"<page><title>{escape(title)}</title><id>{id}</id>{inside}</page>\n"


def dump(*pages, site=SITE):
    root = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    return f"{root}{site}{''.join(pages)}</mediawiki>"


def dump_of(texts):
    ids = count(1)
    return dump(*(page(title, text, id=next(ids)) for title, text in texts.items()))


def read(content, others=None):
    files = MemoryFiles({"wiki.xml": content, **(others or {})})
    (dumps,) = mediawiki.FORMATS
    assert dumps.detect(files)
    return list(dumps.read(files))
