"""What a request from the editor is about: a page, the version being edited, and the form."""

from dataclasses import dataclass

from django.http import HttpRequest

from kb.actions.artifacts import is_purged, revision_at
from kb.content import Content
from kb.contracts.definitions import contract_among, contracts_of
from kb.models import Artifact, Revision, Space
from kb.views.base import whole_number
from kb.views.editing.form import PageForm


@dataclass(frozen=True)
class Draft:
    space: Space
    form: PageForm
    # Both are None for a page that does not exist yet.
    page: Artifact | None = None
    base_version: int | None = None

    @property
    def artifact(self) -> Artifact:
        return self.page or Artifact(space=self.space)


def new_draft(request: HttpRequest, space: Space, opening: str = "") -> Draft:
    contracts = contracts_of(space.pk)
    kind = request.POST.get("kind") or request.GET.get("kind", "note")
    template = contract_among(contracts, kind).template
    base = Content(kind=kind, title=request.GET.get("title", ""), body=opening or template)
    data = request.POST if request.method == "POST" else None
    return Draft(space, PageForm(data, base=base, contracts=contracts))


def draft_of(request: HttpRequest, page: Artifact, *, base_version: int | None = None) -> Draft:
    """`base_version` counts where the request names none."""
    data = request.POST if request.method == "POST" else None
    if data is not None and (data.get("base_version") or base_version is None):
        base_version = whole_number(data.get("base_version"), "base version")
    if base_version is None:
        base = page.head_revision
    elif is_purged(page, base_version):
        # Against nothing, saving shows all that differs as a conflict, and so loses no side.
        base = Revision(kind=page.kind, version=base_version)
    else:
        base = revision_at(page, base_version)
    contracts = contracts_of(page.space_id)
    form = PageForm(data, base=base.content, contracts=contracts, kind=request.POST.get("kind"))
    return Draft(page.space, form, page, base.version)
