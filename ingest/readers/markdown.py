"""Any source with Markdown in it that no other format claims."""

from collections.abc import Iterator

from ingest.decoding import decode_text
from ingest.documents import Files, Format, Item, Skipped, TextFile
from ingest.readers.file_types import is_readable
from ingest.readers.reading import read_documents
from kb.errors import InvalidInput
from kb.markup.managed_block import without_block


def read_markdown(files: Files) -> Iterator[Item]:
    texts = []
    for path in filter(is_readable, files.paths):
        try:
            # What Lorewell compiled must not come back as evidence for itself.
            texts.append(TextFile(path, without_block(decode_text(files.read(path)))))
        except InvalidInput as error:
            yield Skipped(path, str(error))
    yield from read_documents(texts)


FORMATS = [
    Format(
        name="markdown",
        label="Markdown",
        detect=lambda files: any(map(is_readable, files.paths)),
        read=read_markdown,
    )
]
