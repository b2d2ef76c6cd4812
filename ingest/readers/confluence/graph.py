"""The objects of an XML export, joined. Bodies stay in the file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ingest.readers.confluence.entities import Entity

_CONTENT = ("Page", "BlogPost")
_USERS = ("ConfluenceUserImpl", "InternalUser")
KINDS = frozenset(
    {*_CONTENT, *_USERS, "Attachment", "BodyContent", "Comment", "ContentPermissionSet"}
    | {"ContentProperty", "Label", "Labelling", "PageTemplate", "Space"}
)
_COMMENT_PROPERTIES = ("inline-original-selection", "status")


def status_of(entity: Entity) -> str:
    return entity.get("contentStatus").lower() or "current"


def _original_of(entity: Entity) -> str:
    """The present version's id, if this is an earlier one."""
    original = entity.get("originalVersion", "originalVersionId")
    return "" if original in (entity.id, "0") else original


def _is_live(entity: Entity) -> bool:
    return status_of(entity) in ("current", "archived") and not _original_of(entity)


def _owner_of(entity: Entity) -> str:
    return entity.get("containerContent", "content", "owner", "page")


class Graph:
    def __init__(self, entities: Iterable[Entity]) -> None:
        self._all: dict[str, dict[str, Entity]] = defaultdict(dict)
        for entity in entities:
            if entity.kind == "BodyContent":
                entity = replace(entity, values={"content": entity.get("content")})
            if entity.kind != "ContentProperty" or entity.get("name") in _COMMENT_PROPERTIES:
                self._all[entity.kind][entity.id] = entity
        self.contents = {**self._all["Page"], **self._all["BlogPost"]}
        self.pages = {key: page for key, page in self.contents.items() if _is_live(page)}
        self.spaces = self._all["Space"]
        self.templates = [one for one in self._all["PageTemplate"].values() if _is_live(one)]
        self.owner_of_body = self._owners("BodyContent", "bodyContents")
        self._parents = self._listed_in("childrens") | self._listed_in("children")
        self._guarded = set(self._with_view_restrictions())
        self._names = {u.get("name"): u.get("displayName") for u in self._of("InternalUser")}
        self.versions = self._versions()
        self.attachments = self._by_owner("Attachment", self._owners("Attachment", ""))
        self.comments = self._comments()
        self.properties = self._by_owner(
            "ContentProperty", self._owners("ContentProperty", "contentProperties")
        )
        self.labels = self._labels()
        self.children: dict[str, list[Entity]] = defaultdict(list)
        for page in sorted(self.pages.values(), key=self._order):
            self.children[self.live_parent(page)].append(page)

    def user(self, key_or_name: str) -> str:
        known = self._all["ConfluenceUserImpl"].get(key_or_name)
        name = (known and known.get("name")) or key_or_name
        return self._names.get(name) or name

    def space_key(self, page: Entity) -> str:
        space = self.spaces.get(page.get("space"))
        return space.get("key") if space else ""

    def live_parent(self, page: Entity) -> str:
        return next((key for key in self._ancestors(page) if key in self.pages), "")

    def is_restricted(self, page: Entity) -> bool:
        """Who may view a page is inherited; who may edit it hides nothing."""
        is_personal = len(self.spaces) > 1 and self.space_key(page).startswith("~")
        return is_personal or not self._guarded.isdisjoint([page.id, *self._ancestors(page)])

    def homeless_comments(self) -> int:
        """Those on a space's description, or on something that the export lacks."""
        return sum(len(group) for key, group in self.comments.items() if key not in self.contents)

    def _of(self, kind: str) -> Iterable[Entity]:
        return self._all[kind].values()

    def _order(self, page: Entity) -> tuple[bool, bool, int, str]:
        """The home page, then those placed by hand, then the rest by title."""
        is_home = any(space.get("homePage") == page.id for space in self.spaces.values())
        position = page.number("position")
        name = page.get("creationDate" if page.kind == "BlogPost" else "title")
        return not is_home, position is None, position or 0, name.casefold()

    def _ancestors(self, page: Entity) -> Iterator[str]:
        seen = {page.id}
        key = page.get("parent") or self._parents.get(page.id, "")
        while key and key not in seen:
            yield key
            seen.add(key)
            parent = self.contents.get(key)
            key = (parent and parent.get("parent")) or self._parents.get(key, "")

    def _listed_in(self, collection: str) -> dict[str, str]:
        return {
            member: owner.id
            for owner in [*self.contents.values(), *self._of("Comment")]
            for member in owner.members.get(collection, ())
        }

    def _owners(self, kind: str, collection: str) -> dict[str, str]:
        """A relation is written on one side or the other, by version."""
        listed = self._listed_in(collection)
        return {one.id: _owner_of(one) or listed.get(one.id, "") for one in self._of(kind)}

    def _by_owner(self, kind: str, owners: dict[str, str]) -> dict[str, list[Entity]]:
        groups = defaultdict(list)
        for entity in filter(_is_live, self._of(kind)):
            groups[owners[entity.id]].append(entity)
        return groups

    def _with_view_restrictions(self) -> Iterator[str]:
        sets = self._all["ContentPermissionSet"]
        for key, owner in self._listed_in("contentPermissionSets").items():
            # One that the export lacks may have been a view restriction.
            if key not in sets or sets[key].get("type").lower() == "view":
                yield owner
        yield from (
            s.get("owningContent") for s in sets.values() if s.get("type").lower() == "view"
        )

    def _versions(self) -> dict[str, list[Entity]]:
        versions = defaultdict(list)
        for old in sorted(self.contents.values(), key=lambda one: one.number("version") or 0):
            if _original_of(old) and status_of(old) != "draft":
                versions[_original_of(old)].append(old)
        return versions

    def _comments(self) -> dict[str, list[Entity]]:
        """A comment on an attachment goes to the attachment's page."""
        owners = self._owners("Comment", "comments")
        for key, owner in owners.items():
            if attachment := self._all["Attachment"].get(owner):
                owners[key] = _owner_of(attachment)
        groups = self._by_owner("Comment", owners)
        for group in groups.values():
            group.sort(key=lambda comment: (comment.get("creationDate"), comment.id))
        return groups

    def _labels(self) -> dict[str, list[str]]:
        """Without people's private ones, such as their favourites."""
        labels = defaultdict(list)
        for labelling in self._of("Labelling"):
            label = self._all["Label"].get(labelling.get("label"))
            if label and label.get("namespace") not in ("my", "system"):
                labels[labelling.get("content")].append(label.get("name"))
        return labels
