"""What roles and directives add to docutils' tree, and what they know while it is built."""

from collections.abc import Callable
from dataclasses import dataclass, field

from docutils import nodes

# From a path as written and the file that names it, to that file's path and text.
Include = Callable[[str, str], tuple[str, str] | None]


class Callout(nodes.General, nodes.Element):
    """Has `tone`. Its first child is its title, which may be empty."""


class Unconverted(nodes.General, nodes.Inline, nodes.Element):
    """Has `label` and `markup`."""


class Described(nodes.General, nodes.Element):
    """A function, option or the like. Has `signatures`, and the `objects` that they name."""


class Toctree(nodes.General, nodes.Element):
    """Has `entries` and `options`."""


class Verbatim(nodes.General, nodes.Element):
    """Has `markdown`."""


class CrossReference(nodes.Inline, nodes.Element):
    """Has `reference`."""


@dataclass(frozen=True)
class Reference:
    """A role such as :doc: or :func:, which only the whole project can resolve."""

    role: str
    target: str
    # As written before <target>, or empty.
    title: str = ""
    # The module and class that were current, which a short name is relative to.
    scope: str = ""


@dataclass
class Context:
    path: str
    include: Include | None = None
    default_role: str = ""
    module: str = ""
    enclosing: str = ""
    included: list[tuple[str, bool]] = field(default_factory=list)
    included_characters: int = 0

    @property
    def scope(self) -> str:
        return self.enclosing or self.module


def context_of(document: nodes.document) -> Context:
    context: Context = document.settings.lorewell
    return context
