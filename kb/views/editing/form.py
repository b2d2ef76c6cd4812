"""The editor's form. Its per-kind fields come from the contract."""

from typing import Any

from django import forms
from django.http import QueryDict

from kb.content import LONGEST_DESCRIPTION, LONGEST_TITLE, Content
from kb.contracts.definitions import Contract

_FIELD_PREFIX = "field-"


class LinesField(forms.CharField):
    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]


class CommasField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [name.strip() for name in (value or "").split(",") if name.strip()]


class PageForm(forms.Form):
    title = forms.CharField(max_length=LONGEST_TITLE)
    description = forms.CharField(required=False, max_length=LONGEST_DESCRIPTION)
    body = forms.CharField(required=False, strip=False, widget=forms.Textarea)
    tags = CommasField(required=False, help_text="Separated by commas.")
    aliases = CommasField(required=False, help_text="Other names that links can use.")
    summary = forms.CharField(required=False, label="What changed, and why", max_length=300)

    def __init__(self, data: QueryDict | None, *, base: Content, contract: Contract) -> None:
        super().__init__(data, initial=base.as_dict())
        self.base, self.contract = base, contract
        for name, schema in contract.fields.items():
            if field := _field_for(name, schema):
                self.fields[_FIELD_PREFIX + name] = field
                self.initial[_FIELD_PREFIX + name] = contract.field_value(base.fields, name)

    @property
    def kind_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(_FIELD_PREFIX)]

    def content(self) -> Content:
        """The base, with what the writer changed. The rest keeps its exact stored form."""
        changes: dict[str, Any] = {"kind": self.contract.kind, "fields": dict(self.base.fields)}
        for name, value in self.cleaned_data.items():
            if name == "summary" or not self._is_changed(name):
                continue
            if not name.startswith(_FIELD_PREFIX):
                changes[name] = self._with_base_line_ends(value) if name == "body" else value
            elif value in (None, "", []):
                changes["fields"].pop(name.removeprefix(_FIELD_PREFIX), None)
            else:
                changes["fields"][name.removeprefix(_FIELD_PREFIX)] = value
        return self.base.with_changes(changes)

    def _is_changed(self, name: str) -> bool:
        field = self.fields[name]
        shown = field.prepare_value(self.initial.get(name))
        if isinstance(field, forms.BooleanField):
            return bool(shown) != bool(self.cleaned_data[name])
        sent = self.data.get(name)
        return sent is not None and _unix(sent) != _unix("" if shown is None else str(shown))

    def _with_base_line_ends(self, body: str) -> str:
        # Browsers send every line end as CRLF, whatever the page had.
        return _unix(body).replace("\n", "\r\n") if "\r\n" in self.base.body else _unix(body)


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _field_for(name: str, schema: dict[str, Any]) -> forms.Field | None:
    options: dict[str, Any] = {
        "label": schema.get("title", name.replace("_", " ").capitalize()),
        "help_text": schema.get("description", ""),
        "required": False,
    }
    if schema.get("readOnly"):
        return None
    if "enum" in schema:
        values = {str(value): value for value in schema["enum"]}
        choices = [(value, value) for value in ([] if "default" in schema else [""]) + list(values)]
        return forms.TypedChoiceField(choices=choices, coerce=values.get, **options)
    match schema.get("type", "string"):
        case "string" if schema.get("format") == "date":
            return forms.CharField(widget=forms.TextInput({"type": "date"}), **options)
        case "string":
            return forms.CharField(**options)
        case "array":
            return LinesField(**options)
        case "integer":
            return forms.IntegerField(**options)
        case "number":
            return forms.FloatField(**options)
        case "boolean":
            return forms.BooleanField(**options)
    return None
