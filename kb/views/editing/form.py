"""The editor's form. Its per-kind fields come from the contract."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from kb.content import LONGEST_DESCRIPTION, LONGEST_TITLE, Content
from kb.contracts.definitions import Contract, contract_among
from kb.views.editing.fields import CommasField, field_for
from kb.views.editing.line_ends import unix, with_line_ends_of

FIELD_PREFIX = "field-"


class PageForm(forms.Form):
    kind = forms.ChoiceField(required=False)
    title = forms.CharField(max_length=LONGEST_TITLE)
    description = forms.CharField(
        required=False,
        max_length=LONGEST_DESCRIPTION,
        widget=forms.TextInput(
            {"placeholder": "One sentence that tells a reader whether to open it"}
        ),
    )
    body = forms.CharField(required=False, strip=False, widget=forms.Textarea, label="Text")
    tags = CommasField(required=False, help_text="Separated by commas.")
    aliases = CommasField(required=False, help_text="Other names that links can use.")
    summary = forms.CharField(required=False, label="What changed, and why", max_length=300)

    def __init__(
        self,
        data: QueryDict | None,
        *,
        base: Content,
        contracts: Mapping[str, Contract],
        kind: str | None = None,
    ) -> None:
        """`kind` is the one chosen, where that may differ from the base's."""
        super().__init__(data, initial=base.as_dict())
        self.base, self.contracts = base, contracts
        self.contract = contract_among(contracts, kind or base.kind)
        self.kinds = [
            contract
            for contract in contracts.values()
            if contract.layer == "library" or contract.kind in (base.kind, kind)
        ]
        choices = [(contract.kind, contract.label) for contract in self.kinds]
        self.fields["kind"] = forms.ChoiceField(choices=choices, required=False)
        self.initial["kind"] = self.contract.kind
        self._add_fields(self.contract)
        # Without JavaScript, a change of kind arrives with the fields of the kind before.
        if data and base.kind in contracts:
            self._add_fields(contracts[base.kind], only_if_sent=True)

    @property
    def kind_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(FIELD_PREFIX)]

    def for_each_kind(self) -> list["PageForm"]:
        """What the form becomes when another kind is chosen."""
        return [
            PageForm(None, base=self.base, contracts=self.contracts, kind=contract.kind)
            for contract in self.kinds
        ]

    def content(self) -> Content:
        """The base, with what the writer changed. The rest keeps its exact stored form."""
        changes: dict[str, Any] = {"kind": self.contract.kind, "fields": dict(self.base.fields)}
        for name, value in self.cleaned_data.items():
            if name in ("kind", "summary") or not self._is_changed(name):
                continue
            if name == "body":
                changes[name] = with_line_ends_of(self.base.body, value)
            elif not name.startswith(FIELD_PREFIX):
                changes[name] = value
            elif value in (None, "", []):
                changes["fields"].pop(name.removeprefix(FIELD_PREFIX), None)
            else:
                changes["fields"][name.removeprefix(FIELD_PREFIX)] = value
        return self.base.with_changes(changes)

    def values(self) -> dict[str, str]:
        """What each control holds. A box that is not ticked holds nothing."""
        return {name: self._as_text(name, self[name].value()) for name in self.fields}

    def problem(self) -> str:
        name, errors = next(iter(self.errors.items()))
        return f"{self[name].label}: {errors[0]}"

    def _add_fields(self, contract: Contract, *, only_if_sent: bool = False) -> None:
        for name, schema in contract.fields.items():
            key, stored = FIELD_PREFIX + name, contract.field_value(self.base.fields, name)
            is_wanted = key not in self.fields and (key in self.data or not only_if_sent)
            if is_wanted and (field := field_for(name, schema, stored)):
                self.fields[key], self.initial[key] = field, stored

    def _is_changed(self, name: str) -> bool:
        shown = self._as_text(name, self.fields[name].prepare_value(self.initial.get(name)))
        if isinstance(self.fields[name], forms.BooleanField):
            return bool(shown) != bool(self.cleaned_data[name])
        return name in self.data and unix(self.data[name]) != shown

    def _as_text(self, name: str, value: Any) -> str:
        if isinstance(self.fields[name], forms.BooleanField):
            return "on" if value else ""
        return "" if value is None else unix(str(value))
