"""The contract editor's form. It shows a whole contract, and stores only what the space adds."""

from typing import Any

from django import forms
from django.http import QueryDict

from kb.actions.contracts import LONGEST_LABEL, definition_digest
from kb.contracts.definitions import Contract, builtin_contracts
from kb.views.team.contract_fields import FieldRowForm, lines_of, new_key, row_for, title_of

MOST_FIELDS = 50
_WORDING = ("label", "summary", "guidance", "template")
_EXPECTATIONS = {
    "description": "A one-sentence description",
    "link": "A link to or from another page",
    "citation": "At least one citation",
}
_FieldRows = forms.formset_factory(
    FieldRowForm,
    extra=1,
    can_delete=True,
    max_num=MOST_FIELDS,
    absolute_max=2 * MOST_FIELDS,
    validate_max=True,
)


class ContractForm(forms.Form):
    based_on = forms.CharField(widget=forms.HiddenInput)
    label = forms.CharField(label="Name", max_length=LONGEST_LABEL)
    summary = forms.CharField(
        required=False, max_length=200, help_text="One line, shown when someone picks a kind."
    )
    guidance = forms.CharField(
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 3}),
        help_text="Shown to writers before they write.",
    )
    template = forms.CharField(
        required=False,
        strip=False,
        max_length=50_000,
        widget=forms.Textarea({"rows": 8}),
        help_text="The Markdown that a new page starts with.",
    )
    sections = forms.CharField(
        label="Required sections",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 3}),
        help_text="One heading to a line. “Risks | Dangers” accepts either.",
    )
    most_bytes = forms.IntegerField(
        label="Size limit in bytes", required=False, min_value=1, max_value=10**9
    )
    strict = forms.BooleanField(
        label="Strict",
        required=False,
        help_text="Warnings become errors: a page that falls short is saved, but not accepted.",
    )

    def __init__(self, data: QueryDict | None, contract: Contract, own: dict[str, Any]) -> None:
        plain = Contract(kind=contract.kind, label="")
        self.base, self.own = builtin_contracts().get(contract.kind, plain), own
        super().__init__(data, initial=self._initial(contract))
        base = self.base
        optional = {
            key: title_of(key, schema)
            for key, schema in base.fields.items()
            if key not in base.expects_fields and not schema.get("readOnly")
        }
        open_expectations = {k: v for k, v in _EXPECTATIONS.items() if k not in base.expects}
        self.fields["expects"] = _ticks(open_expectations)
        self.fields["expects_fields"] = _ticks(optional)
        self.fields["relations"] = _ticks({name: name for name in base.relations})
        rows = [
            row_for(key, schema, is_expected=key in contract.expects_fields)
            for key, schema in own.get("fields", {}).items()
            if key not in base.fields
        ]
        self.rows = _FieldRows(data, initial=rows, prefix="field")

    def fixed_expectations(self) -> list[str]:
        return [_EXPECTATIONS.get(name, name) for name in self.base.expects]

    def fixed_fields(self) -> list[str]:
        return [title_of(key, self.base.fields.get(key, {})) for key in self.base.expects_fields]

    def is_valid(self) -> bool:
        return super().is_valid() and self.rows.is_valid()

    def definition(self) -> dict[str, Any]:
        data, base = self.cleaned_data, self.base
        wording = {key: data[key].replace("\r\n", "\n") for key in _WORDING}
        fields, expected = self._own_fields()
        additions = {
            "strict": data["strict"],
            "expects": data["expects"],
            "sections": _parse_sections(data["sections"]),
            "fields": fields,
            "expects_fields": data["expects_fields"] + expected,
            "most_bytes": data["most_bytes"],
        }
        definition = {key: text for key, text in wording.items() if text != getattr(base, key)}
        if set(data["relations"]) != set(base.relations):
            definition["relations"] = data["relations"]
        return definition | {key: value for key, value in additions.items() if value}

    def _initial(self, contract: Contract) -> dict[str, Any]:
        sections = self.own.get("sections", {}).items()
        return {
            **{key: getattr(contract, key) for key in _WORDING},
            "based_on": definition_digest(self.own),
            "sections": "\n".join(" | ".join([name, *others]) for name, others in sections),
            "most_bytes": self.own.get("most_bytes"),
            "strict": contract.strict,
            "expects": contract.expects,
            "expects_fields": contract.expects_fields,
            "relations": contract.relations,
        }

    def _own_fields(self) -> tuple[dict[str, Any], list[str]]:
        before = self.own.get("fields", {})
        fields = {key: schema for key, schema in before.items() if key in self.base.fields}
        expected = []
        for row in self.rows:
            if not row.cleaned_data or row.cleaned_data.get("DELETE"):
                continue
            key = row.cleaned_data["key"]
            if key not in before or key in fields:
                key = new_key(row.cleaned_data["title"], {*self.base.fields, *before, *fields})
            fields[key] = row.schema(before.get(key))
            if row.cleaned_data["is_expected"]:
                expected.append(key)
        return fields, expected


def _ticks(labels: dict[str, str]) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        choices=list(labels.items()), required=False, widget=forms.CheckboxSelectMultiple
    )


def _parse_sections(text: str) -> dict[str, list[str]]:
    headings = (lines_of(line.lstrip("# ").replace("|", "\n")) for line in lines_of(text))
    return {names[0]: names[1:] for names in headings if names}
