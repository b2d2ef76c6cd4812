"""Documents that lie among the pages, and that would be left behind as no page links to them."""

import posixpath
import re
from collections.abc import Iterable

from ingest.documents import Document
from ingest.readers.addresses import linked_paths
from ingest.readers.standalone import is_standalone
from kb.markup.wikilinks import WIKILINK, parse_wikilink

_CONFIGURATION = re.compile(r"\.(?:ya?ml|json|toml|ini|cfg|conf|hcl)$", re.IGNORECASE)


def unlinked_documents(paths: Iterable[str], pages: Iterable[Document]) -> set[str]:
    documents = {path for path in paths if is_standalone(path) or _CONFIGURATION.search(path)}
    linked = {name for page in pages for name in _names_linked(page)} if documents else set()
    return {path for path in documents if posixpath.basename(path).casefold() not in linked}


def is_page(path: str, *, is_among_code: bool) -> bool:
    """Beside code, HTML is a template. Text, CSV and configuration are data, and so evidence."""
    return path.lower().endswith((".docx", ".pdf", *(() if is_among_code else (".html", ".htm"))))


def _names_linked(page: Document) -> set[str]:
    names = {parse_wikilink(inside)[0].written for inside in WIKILINK.findall(page.body)}
    return {posixpath.basename(name).casefold() for name in names | linked_paths(page.body)}
