"""What a project's documents define, and so where its cross-references lead."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ingest.readers import writing
from ingest.readers.addresses import address_between, joined
from ingest.readers.repositories.sphinx.projects import Project
from ingest.readers.rst import showing
from ingest.readers.rst.anchors import Place
from ingest.readers.rst.conversion import Contents
from ingest.readers.rst.nodes import Reference

_NAMESPACES = {"ref": ("label", "section"), "numref": ("label",), "term": ("term",)}
_TITLED_ROLES = ("doc", "ref", "numref")


@dataclass(frozen=True)
class Location:
    path: str
    place: Place


class Inventory:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._documents: dict[str, Location] = {}
        self._names: dict[tuple[str, str], Location] = {}
        self._objects_by_end: dict[str, list[str]] = defaultdict(list)

    def add(self, path: str, title: str, places: dict[tuple[str, str], Place]) -> None:
        name = posixpath.splitext(path)[0]
        self._documents[name] = self._documents[path] = Location(path, Place("", title))
        within = name[len(self._project.folder) :].lstrip("/").lower()
        for (namespace, label), place in places.items():
            location = Location(path, Place(place.anchor, place.title or title))
            self._names.setdefault((namespace, label), location)
            if namespace == "section":
                self._names[namespace, f"{within}:{label}"] = location
            elif namespace == "object":
                self._objects_by_end[label.rpartition(".")[2]].append(label)

    def numbered(self, series: str, number: int) -> Location | None:
        return self._names.get((series.lower(), str(number)))

    def show(self, page: str, reference: Reference) -> str:
        role, label = showing.role_of(reference), showing.label_of(reference)
        if found := self._find(page, reference):
            if role in _TITLED_ROLES and not reference.title:
                label = writing.escaped(found.place.title)
            return writing.link(label, address_between(page, found.path, found.place.anchor))
        is_ours = ":" not in reference.target and not reference.role.startswith("external")
        if role in ("doc", "download") and is_ours:
            path = joined(posixpath.dirname(page), reference.target, root=self._project.folder)
            return writing.link(label, address_between(page, path))
        return self._shortcut(reference) or showing.shown_alone(reference)

    def listed(self, page: str, contents: Contents) -> list[tuple[str, Location | str]]:
        """A toctree's titles, each with its document or else the target as written."""
        found: list[tuple[str, Location | str]] = []
        for title, target in contents.entries:
            name = joined(posixpath.dirname(page), target, root=self._project.folder)
            if "glob" in contents.options and re.search(r"[*?\[]", target) and "://" not in target:
                taken = {page, *(at.path for _, at in found if isinstance(at, Location))}
                found += [("", at) for at in self._matching(name) if at.path not in taken]
            else:
                found.append(
                    (title, self._documents.get(page if target == "self" else name, target))
                )
        return found[::-1] if "reversed" in contents.options else found

    def show_list(self, page: str, contents: Contents) -> str:
        lines = []
        for title, at in [] if "hidden" in contents.options else self.listed(page, contents):
            if isinstance(at, Location):
                address = address_between(page, at.path)
                lines.append(writing.link(writing.escaped(title or at.place.title), address))
            elif "://" in at:
                lines.append(writing.link(writing.escaped(title or at), at))
            elif at not in ("genindex", "modindex", "search"):
                lines.append(self.show(page, Reference("doc", at, title)))
        return "\n".join(f"- {line}" for line in lines)

    def _matching(self, pattern: str) -> list[Location]:
        return [
            location
            for name, location in sorted(self._documents.items())
            if name != location.path
            and fnmatchcase(name, pattern)
            and ("**" in pattern or name.count("/") == pattern.count("/"))
        ]

    def _find(self, page: str, reference: Reference) -> Location | None:
        role, target = showing.role_of(reference), reference.target
        if reference.role.startswith("external") or target.startswith("!"):
            return None
        number, _, anchor = target.partition("#")
        if re.fullmatch(r"\d{1,6}", number) and (found := self.numbered(role, int(number))):
            return Location(found.path, Place(anchor, found.place.title))
        namespaces = _NAMESPACES["ref"] if role == "any" else _NAMESPACES.get(role, ())
        candidates = [self._names.get((space, target.lower())) for space in namespaces]
        if role in ("doc", "any"):
            name = joined(posixpath.dirname(page), target, root=self._project.folder)
            candidates.append(self._documents.get(name))
        if role in showing.OBJECT_ROLES:
            candidates += [self._names.get(("object", n)) for n in self._object_names(reference)]
        return next(filter(None, candidates), None)

    def _object_names(self, reference: Reference) -> list[str]:
        name = reference.target.lstrip("~.").removesuffix("()")
        names = self._full_names(name, reference)
        # Autodoc would list a member under its class, so the class is the nearest thing here.
        owner = name.rpartition(".")[0]
        is_member = owner.rpartition(".")[2][:1].isupper()
        return names + self._full_names(owner, reference) if is_member else names

    def _full_names(self, name: str, reference: Reference) -> list[str]:
        scopes = reference.scope.split(".")
        names = [".".join([*scopes[:depth], name]) for depth in range(len(scopes), -1, -1)]
        if reference.target.lstrip("~").startswith("."):
            ends = self._objects_by_end.get(name.rpartition(".")[2], [])
            names += [full for full in ends if full.endswith(f".{name}")]
        return names

    def _shortcut(self, reference: Reference) -> str:
        """A role from conf.py's `extlinks`, such as :issue:."""
        shortcuts = self._project.settings.get("extlinks")
        match shortcuts.get(reference.role) if isinstance(shortcuts, dict) else None:
            case (str(pattern), caption):
                address = pattern.replace("%s", reference.target)
                caption = caption if isinstance(caption, str) and "%s" in caption else ""
                label = caption.replace("%s", reference.target) or showing.plain_label(reference)
                return writing.link(writing.escaped(reference.title or label), address)
        return ""
