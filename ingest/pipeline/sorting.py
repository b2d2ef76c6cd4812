"""Scrubbing each item that a reader gives, and setting it aside in its part."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import IO

from ingest.decoding import decode_text
from ingest.documents import AttachedFile, Document, Evidence, Item, Skipped
from ingest.pipeline.cleaning import Cleaner
from ingest.pipeline.parts import Page, Part, Reading, Text, body_digest
from ingest.pipeline.spool import spool
from kb.content import LONGEST_BODY
from kb.errors import InvalidInput
from kb.markup.managed_block import without_block

# PostgreSQL cannot index a much longer one.
_LONGEST_PATH_BYTES = 2_000


class Sorter:
    """Puts each item in the open part or the restricted one."""

    def __init__(self, reading: Reading, file: IO[bytes]) -> None:
        self._reading, self._file = reading, file
        self._files: list[AttachedFile] = []
        # The sections of one file come in a row, and share its original.
        self._last: tuple[tuple[str, bool], Cleaner, Text | None] | None = None

    def add(self, item: Item) -> None:
        if isinstance(item, Skipped):
            self._reading.open.skip(item.path, item.reason)
        elif isinstance(item, AttachedFile):
            self._files.append(item)
        else:
            part = self._reading.restricted if item.is_restricted else self._reading.open
            if item.key in part.pages or item.key in part.evidence:
                part.skip(item.path, "The source has two items with this id; the first is used.")
                return
            part.keys_by_path.setdefault(item.path, item.key)
            if isinstance(item, Evidence):
                self._add_evidence(part, item)
            else:
                self._add_page(part, item)

    def finish(self) -> None:
        """A file, or the reason that it was skipped, may come before its owner."""
        restricted = self._reading.restricted
        for file in self._files:
            is_restricted = (
                file.owner_key in restricted.pages or file.owner_key in restricted.evidence
            )
            part = restricted if is_restricted else self._reading.open
            part.files[file.path] = file
            if file.read_from:
                part.keys_by_path.setdefault(file.read_from, file.path)
        public = self._reading.open
        restricted.skipped += [one for one in public.skipped if restricted.holds(one.path)]
        public.skipped = [one for one in public.skipped if not restricted.holds(one.path)]

    def _add_evidence(self, part: Part, evidence: Evidence) -> None:
        cleaner = Cleaner(part.scrubber)
        clean = cleaner.evidence(evidence)
        part.evidence[evidence.key] = self._text(part, clean)
        part.count_secrets(clean.path, cleaner.secrets)

    def _add_page(self, part: Part, document: Document) -> None:
        cleaner, original = self._original(part, document)
        history = tuple(one for one in document.history if len(one.body) <= LONGEST_BODY)
        if history != document.history:
            part.skip(document.path, "An earlier version is longer than a page may be.")
        remarks = tuple(one for one in document.remarks if len(one.body) <= LONGEST_BODY)
        if remarks != document.remarks:
            part.skip(document.path, "A comment is longer than a page may be.")
        targets = dict(document.targets)
        clean = cleaner.document(
            replace(document, history=history, remarks=remarks, targets=targets)
        )
        part.count_secrets(clean.path, cleaner.secrets)
        part.pages[document.key] = Page(
            key=document.key,
            path=clean.path,
            kind=clean.kind,
            title=clean.title,
            parent_key=clean.parent_key,
            position=clean.position,
            is_folder=clean.kind == "index" and clean.fields.get("folder") is True,
            body_digest=body_digest(clean.body),
            is_converted=document.original is not None,
            original=original,
            document=spool(self._file, clean),
        )

    def _original(self, part: Part, document: Document) -> tuple[Cleaner, Text | None]:
        file, markup = (document.path, document.is_restricted), document.original
        if markup is None and self._last and self._last[0] == file:
            return self._last[1:]
        if markup is None:
            # It may be a folder, or a file that is not text.
            with suppress(InvalidInput):
                # What Lorewell compiled must not come back as evidence for itself.
                markup = without_block(decode_text(self._reading.origin.read(document.path)))
        cleaner, text = Cleaner(part.scrubber), None
        if markup is not None:
            markup = cleaner.original(markup)
            text = self._text(part, Evidence(key="", path=cleaner.text(document.path), text=markup))
        self._last = (file, cleaner, text) if document.original is None else None
        return cleaner, text

    def _text(self, part: Part, content: Evidence) -> Text:
        """Different texts that claim one path are numbered."""
        sha256 = hashlib.sha256(content.text.encode()).hexdigest()
        wanted = content.path.encode()[:_LONGEST_PATH_BYTES].decode(errors="ignore")
        path, number = wanted, 1
        while path in part.texts and part.texts[path].sha256 != sha256:
            number += 1
            path = f"{wanted}#{number}"
        if path not in part.texts:
            part.texts[path] = Text(path, sha256, spool(self._file, content))
        return part.texts[path]
