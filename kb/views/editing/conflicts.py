"""A draft that conflicts, moved onto the current version with both sides kept."""

from dataclasses import dataclass, replace
from typing import Any

from kb.content import Content, checked, merge_content
from kb.diffs import PartDiff, diff_content
from kb.errors import InvalidInput
from kb.merging import Clash, MergeConflict, merge_parts, merge_value
from kb.models import Artifact, Revision
from kb.views.editing.drafts import Draft
from kb.views.editing.form import FIELD_PREFIX, PageForm

# static/js/editor/conflicts.js looks for the same three lines.
OURS, THEIRS, END = "<<<<<<< Yours", "======= Theirs", "======= End of conflict"


@dataclass(frozen=True)
class ValueClash:
    """A control that both sides changed. The form holds ours."""

    name: str
    label: str
    ours: str
    theirs: str


@dataclass(frozen=True)
class Conflict:
    draft: Draft
    current: Revision
    values: list[ValueClash]
    passages: int
    their_changes: list[PartDiff]


def conflict_between(draft: Draft, page: Artifact) -> Conflict:
    base, ours, theirs = draft.form.base, checked(draft.form.content()), page.content
    parts = merge_parts(base.body, ours.body, theirs.body)
    yielded, clashing = _without_clashing_values(base, ours, theirs)
    merged = merge_content(base=base, ours=replace(ours, body=base.body), theirs=yielded)
    contracts = draft.form.contracts
    form = PageForm(None, base=replace(merged, body=_marked(parts)), contracts=contracts)
    form.initial["summary"] = draft.form.cleaned_data["summary"]
    our_values = form.values()
    their_values = PageForm(None, base=theirs, contracts=contracts, kind=merged.kind).values()
    their_values["kind"] = theirs.kind
    return Conflict(
        draft=Draft(draft.space, form, page, page.version),
        current=page.head_revision,
        values=[
            ValueClash(name, str(form[name].label), our_values[name], their_values[name])
            for name in clashing
            if name in our_values
        ],
        passages=sum(isinstance(part, Clash) for part in parts),
        their_changes=diff_content(base, theirs),
    )


def refuse_unsettled(draft: Draft) -> None:
    if _markers_in(draft.form.content().body) > _markers_in(draft.form.base.body):
        raise InvalidInput(
            f"The text still has a conflict. Settle each passage between “{OURS}” and “{END}”."
        )


def with_readable_markers(content: Content) -> Content:
    """For the preview, where the marker lines would run into the paragraphs around them."""
    body = content.body
    for marker in (OURS, THEIRS, END):
        body = body.replace(f"{marker}\n", f"\n<mark>{marker.lstrip('<= ')}</mark>\n\n")
    return replace(content, body=body)


def _markers_in(body: str) -> int:
    return sum(line in (OURS, THEIRS, END) for line in body.splitlines())


def _marked(parts: list[str | Clash]) -> str:
    return "".join(
        part if isinstance(part, str) else f"{OURS}\n{part.ours}{THEIRS}\n{part.theirs}{END}\n"
        for part in parts
    )


def _without_clashing_values(
    base: Content, ours: Content, theirs: Content
) -> tuple[Content, list[str]]:
    """Theirs, with each value that clashes put back to the base's; and those controls' names."""
    sides = (base, ours, theirs)
    parts = [n for n in ("kind", "title", "description") if _clash(*(vars(s)[n] for s in sides))]
    keys = [
        key for key in {**base.fields, **ours.fields} if _clash(*(_entry(s, key) for s in sides))
    ]
    fields = {key: value for key, value in theirs.fields.items() if key not in keys}
    fields |= {key: base.fields[key] for key in keys if key in base.fields}
    yielded = theirs.with_changes({"fields": fields, **{name: vars(base)[name] for name in parts}})
    return yielded, [*parts, *(FIELD_PREFIX + key for key in keys)]


def _entry(content: Content, key: str) -> tuple[bool, Any]:
    return key in content.fields, content.fields.get(key)


def _clash(base: Any, ours: Any, theirs: Any) -> bool:
    try:
        merge_value(base, ours, theirs)
    except MergeConflict:
        return True
    return False
