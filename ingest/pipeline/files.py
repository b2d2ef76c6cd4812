"""Storing a source's snapshots and attachments."""

from collections.abc import Iterable
from functools import cached_property, partial

from django.db import transaction

from ingest.pipeline.batches import in_batches
from ingest.pipeline.destination import Destination
from ingest.pipeline.parts import Text
from ingest.pipeline.report import MOST_LISTED
from kb.actions.evidence import end_evidence, store_attachment, store_originals, store_snapshot
from kb.errors import InvalidInput
from kb.jobs.progress import Progress
from kb.linking.names import names_of_file
from kb.models import Attachment, Snapshot
from kb.scrubbing.files import scrub_file, text_encoding

_UNOPENED = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".7z", ".rar")


class Snapshots:
    def __init__(self, destination: Destination) -> None:
        self._to = destination
        current = destination.source.snapshots.filter(is_current=True)
        rows = current.values_list("path", "sha256", "is_evidence", "pk")
        self._ids = {(path, sha256, is_evidence): pk for path, sha256, is_evidence, pk in rows}
        self._evidence_paths = {text.path for text in destination.part.evidence.values()}

    def of(self, text: Text) -> Snapshot:
        """Stores it if need be. The result is only good for pointing at."""
        to, is_evidence = self._to, text.path in self._evidence_paths
        known_as = (text.path, text.sha256, is_evidence)
        if known_as not in self._ids:
            content = text.content.load()
            self._ids[known_as] = store_snapshot(
                actor=to.actor,
                source=to.source,
                path=text.path,
                text=content.text,
                title=content.title,
                stamp=content.stamp,
                is_evidence=is_evidence,
                is_searchable=not to.is_staged,
            ).pk
        return Snapshot(pk=self._ids[known_as], space_id=to.source.space_id)

    def store_originals(self, texts: Iterable[Text]) -> None:
        wanted = {
            text.path: text.content.load().text
            for text in texts
            if text.path not in self._evidence_paths
            and (text.path, text.sha256, False) not in self._ids
        }
        if wanted:
            for one in store_originals(actor=self._to.actor, source=self._to.source, texts=wanted):
                self._ids[one.path, one.sha256, False] = one.pk

    def store_evidence(self, progress: Progress) -> None:
        to = self._to
        texts = list(to.part.evidence.values())
        for batch in in_batches(
            "Storing evidence", texts, progress, lambda text: text.content.size
        ):
            with transaction.atomic():
                for text in batch:
                    self.of(text)
        present = to.part.texts.keys() | to.part.unreadable(to.origin)
        for path, _, is_evidence in self._ids:
            if is_evidence and path not in present:
                end_evidence(actor=to.actor, source=to.source, path=path)
        evidence = to.source.snapshots.filter(is_evidence=True)
        ended = evidence.filter(ended_in=to.actor.changeset).values_list("path", flat=True)
        to.report.evidence = len(to.part.evidence)
        to.report.evidence_stored = evidence.filter(stored_in=to.actor.changeset).count()
        to.report.evidence_removed = len(set(ended) - present)


class Attachments:
    """Those that the reader named, and whichever of the source's other files are asked for."""

    def __init__(self, destination: Destination) -> None:
        self._to = destination
        # None for a file that could not be stored.
        self._stored: dict[str, Attachment | None] = {}

    def store_known(self, progress: Progress) -> None:
        to = self._to
        earlier = set(to.source.attachments.values_list("path", flat=True))
        paths = [*to.part.files, *(path for path in sorted(earlier) if self._may_store(path))]
        for path in progress.over("Storing files", paths):
            self.at(path)

    def at(self, path: str) -> Attachment | None:
        if path not in self._stored and self._may_store(path):
            try:
                self._stored[path] = self._store(path)
            except InvalidInput as error:
                self._to.part.skip(path, str(error))
                self._stored[path] = None
        return self._stored.get(path)

    def path_named(self, lookups: list[str]) -> str | None:
        """Of any file in the source, whether or not it may be stored."""
        return next((self._paths[name] for name in lookups if name in self._paths), None)

    def finish(self) -> None:
        to = self._to
        to.report.attachments = sum(map(bool, self._stored.values()))
        others = self._other_files()
        to.report.other_files = len(others)
        # Any of them may belong to a restricted page, so then only the private report names them.
        if to.source.restricted_part_of_id or not to.elsewhere:
            to.report.other_paths = [
                to.part.scrubber.scrub(path).text for path in others[:MOST_LISTED]
            ]
        for path in others:
            if path.lower().endswith(_UNOPENED) and not to.origin.entries[path].is_opened:
                to.part.skip(path, "This archive was not opened; import it on its own.")

    def _other_files(self) -> list[str]:
        to = self._to
        known = {*self._stored}
        for part in (to.part, to.elsewhere):
            known |= part.containers | {one.path for one in part.skipped}
        if whole := to.source.restricted_part_of:
            known.update(whole.attachments.values_list("path", flat=True))
        return [
            path
            for path in to.origin.paths
            if not (path in known or to.part.holds(path) or to.elsewhere.holds(path))
        ]

    @cached_property
    def _paths(self) -> dict[str, str]:
        to = self._to
        paths = [*to.part.files, *to.origin.paths, *(one.path for one in to.part.skipped)]
        paths += {path.rpartition("/")[0] for path in paths}
        return {
            name: path for path in reversed(paths) for name in names_of_file(to.source.pk, path)
        }

    @cached_property
    def _refused(self) -> set[str]:
        """A reader skips drafts and the trash too, and those must not come in as files."""
        return {one.path for one in self._to.part.skipped}

    def _may_store(self, path: str) -> bool:
        to = self._to
        if path in to.part.files:
            return True
        key = to.part.keys_by_path.get(path)
        is_barred = (
            key in to.part.pages
            or key in to.part.files
            or to.elsewhere.holds(path)
            or path in self._refused
        )
        return path in to.origin.entries and not is_barred

    def _store(self, path: str) -> Attachment:
        to = self._to
        safe_path = to.part.scrubber.scrub(path).text
        named = to.part.files.get(path)
        content = (named.load if named else partial(to.origin.read, path))()
        if safe_path in to.part.secrets and not text_encoding(content):
            raise InvalidInput("The original is not kept, as a secret cannot be taken out of it.")
        content, secrets = scrub_file(content, to.part.scrubber)
        to.part.count_secrets(safe_path, secrets)
        return store_attachment(actor=to.actor, source=to.source, path=safe_path, content=content)
