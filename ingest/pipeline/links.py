"""An import's last pass: point every reference at its target, storing the files that takes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ingest.pipeline.destination import Destination
from ingest.pipeline.files import Attachments, Snapshots
from ingest.pipeline.report import MOST_LISTED, PageDetail
from kb.actions.evidence import resolve_references
from kb.actions.imported import save_references
from kb.jobs.progress import Progress
from kb.linking.citations import evidence_in, pin_to, pin_to_earlier_version
from kb.linking.names import path_in_source
from kb.linking.resolver import Found, Resolver
from kb.linking.rows import point
from kb.markup.wikilinks import normal_name
from kb.models import Artifact, Attachment, Citation, CommentLink, Link, Snapshot

_PAGES_AT_ONCE = 200


@dataclass(frozen=True)
class _Linking:
    """A page whose references are being resolved."""

    page: Artifact
    targets: Mapping[str, str | None]

    def stated(self, key: str, written: str = "") -> tuple[bool, str | None]:
        """Whether the reader said where this leads, and where."""
        for spelling in (written, key):
            if spelling in self.targets:
                return True, self.targets[spelling]
        return False, None


def link_pages(to: Destination, snapshots: Snapshots, progress: Progress) -> None:
    attachments = Attachments(to)
    attachments.store_known(progress)
    linker = _Linker(to, snapshots, attachments)
    for keys in progress.in_batches("Resolving links", list(to.page_ids), _PAGES_AT_ONCE):
        linker.link(keys)
    resolve_references(actor=to.actor, space=to.source.space, except_in=to.source)
    attachments.finish()


class _Linker:
    def __init__(self, to: Destination, snapshots: Snapshots, attachments: Attachments) -> None:
        self._to, self._snapshots, self._attachments = to, snapshots, attachments
        self._versions = dict(to.source.artifacts.values_list("pk", "version"))

    def link(self, keys: Sequence[str]) -> None:
        to = self._to
        by_id = {to.page_ids[key]: key for key in keys}
        pages = Artifact.objects.only("title", "path", "head", "approved").filter(pk__in=by_id)
        linking = {page.pk: _Linking(page, self._targets(by_id[page.pk])) for page in pages}
        heads = [one.page.head_id for one in linking.values()]
        links = Link.objects.filter(revision__in=heads).defer("sentence", "reason")
        save_references(
            actor=to.actor,
            source=to.source,
            links=self._links(list(links.order_by("pk")), linking),
            citations=self._citations(Citation.objects.filter(revision__in=heads), linking),
            comment_links=self._comment_links(linking),
        )

    def _targets(self, key: str) -> Mapping[str, str | None]:
        """Under each link's key too, which is all that a comment's link has."""
        page = self._to.part.pages.get(key)
        targets = page.load().targets if page else {}
        by_name = {f"name:{normal_name(written)}": one for written, one in targets.items()}
        return by_name | {f"path:{written}": one for written, one in targets.items()} | {**targets}

    def _links(self, links: list[Link], linking: Mapping[str, _Linking]) -> list[Link]:
        before = list(map(_target_ids, links))
        for link in links:
            self._follow_reader(link, linking[link.artifact_id])
        source = self._to.source
        red = [link for link in links if not any(_target_ids(link))]
        names = (name for link in red for name in link.lookups)
        resolver = Resolver(source.space_id, names, staged_from=source.pk)
        for link in red:
            self._follow_names(link, linking[link.artifact_id], resolver)
        self._to.report.links.resolved += sum(any(_target_ids(link)) for link in links)
        return [link for link, ids in zip(links, before, strict=True) if _target_ids(link) != ids]

    def _follow_reader(self, link: Link, linking: _Linking) -> None:
        is_stated, name = linking.stated(link.key, link.written)
        if link.snapshot_id and not is_stated:
            # The file may have a newer snapshot.
            name = self._attachments.path_named(link.lookups)
        found = self._find(name) if name is not None else None
        if found is None or found.pk in _target_ids(link):
            return
        # An agent may follow the link, so an approved version keeps the target that it had.
        if not any(_target_ids(link)) or linking.page.approved_id != link.revision_id:
            point(link, found)

    def _follow_names(self, link: Link, linking: _Linking, resolver: Resolver) -> None:
        to = self._to
        is_stated, name = linking.stated(link.key, link.written)
        found = resolver.find(link.lookups, linking_id=link.artifact_id)
        # The reader knows its own source better, but not what else the space has.
        if is_stated and found and found.source_id == to.source.pk:
            found = None
        if not is_stated and not found:
            name = self._attachments.path_named(link.lookups)
            found = self._attachments.at(name) or self._find(name) if name is not None else None
        if found:
            point(link, found)
        elif name is None:
            to.report.links.broken_in_source += 1
            self._list(to.report.broken_links, link, linking)
        elif to.elsewhere.holds(name):
            to.report.restricted.links += 1
        else:
            to.report.links.lost += 1
            self._list(to.report.lost_links, link, linking)

    def _citations(
        self, citations: Iterable[Citation], linking: Mapping[str, _Linking]
    ) -> list[Citation]:
        """Those that only the reader can place. The rest are pinned by name afterwards."""
        pinned = []
        for citation in citations:
            if not citation.is_loose:
                continue
            page = linking[citation.artifact_id].page
            is_stated, name = linking[page.pk].stated(citation.key, citation.written)
            if not is_stated:
                name = path_in_source(citation.key, path=page.path)
            found = self._find(name, with_files=False) if name else None
            whole = type(found).objects.get(pk=found.pk) if found else None
            if evidence := evidence_in(whole, citing_id=page.pk):
                pin_to(citation, evidence)
                if isinstance(whole, Artifact) and citation.verdict == "missing":
                    pin_to_earlier_version(citation, whole)
                pinned.append(citation)
        return pinned

    def _comment_links(self, linking: Mapping[str, _Linking]) -> list[CommentLink]:
        links = CommentLink.objects.filter(comment__artifact__in=linking)
        bound = []
        for link in links.exclude(comment__source_key="").select_related("comment"):
            is_stated, name = linking[link.comment.artifact_id].stated(link.key)
            if not is_stated and not any(_target_ids(link)):
                name = self._attachments.path_named(link.lookups)
            found = self._find(name) if name else None
            if found and found.pk not in _target_ids(link):
                link.target = found if isinstance(found, Artifact) else None
                link.attachment = found if isinstance(found, Attachment) else None
                link.snapshot = found if isinstance(found, Snapshot) else None
                bound.append(link)
        return bound

    def _find(self, name: str, *, with_files: bool = True) -> Found | None:
        """By key, or else by path. The result is only good for pointing at."""
        to = self._to
        is_key = name in to.page_ids or name in to.part.evidence
        if not is_key and name in to.part.files and with_files:
            return self._attachments.at(name)
        key = name if is_key else to.part.keys_by_path.get(name, name)
        if page_id := to.page_ids.get(key):
            return Artifact(pk=page_id, version=self._versions[page_id])
        if text := to.part.evidence.get(key):
            return self._snapshots.of(text)
        return self._attachments.at(key if key in to.part.files else name) if with_files else None

    @staticmethod
    def _list(details: list[PageDetail], link: Link, linking: _Linking) -> None:
        if len(details) < MOST_LISTED:
            details.append(PageDetail(linking.page.pk, linking.page.title, link.written))


def _target_ids(link: Link | CommentLink) -> tuple[str | None, ...]:
    return link.target_id, link.attachment_id, link.snapshot_id
