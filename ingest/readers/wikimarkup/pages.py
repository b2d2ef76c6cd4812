"""What every wiki's pages need: a description, and a failure that costs only that page."""

from collections.abc import Callable, Iterable

from ingest.decoding import MAX_CHARACTERS
from ingest.documents import Item, Skipped
from ingest.readers import prose
from ingest.readers.outline import Outline
from ingest.readers.texts import or_skipped
from kb.errors import InvalidInput

_OPENING_CHARACTERS = 3_000


def describe(body: str) -> str:
    """The first sentence of a paragraph. Quotations and tables at the top are usually banners."""
    outline = Outline(body[:_OPENING_CHARACTERS])
    blocks = [block for block in outline.blocks if block.kind == "paragraph" or block.is_list]
    sentence = prose.first_sentence(outline, blocks)
    return "" if sentence.startswith("Not converted") else sentence


def refuse_if_too_long(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InvalidInput(
            f"The page has more than {MAX_CHARACTERS:,} characters, the limit for a page."
        )


def items_or_reason(path: str, markup: str, read: Callable[[], Iterable[Item]]) -> list[Item]:
    items = or_skipped(path, markup, lambda: list(read()))
    return [items] if isinstance(items, Skipped) else items
