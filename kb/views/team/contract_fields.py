"""One row of the contract editor: a field in plain words, to and from its JSON Schema."""

from collections.abc import Container
from itertools import count
from typing import Any

from django import forms
from django.utils.text import slugify

Schema = dict[str, Any]

_TYPES: dict[str, tuple[str, Schema]] = {
    "text": ("Text", {"type": "string"}),
    "choice": ("One of several choices", {}),
    "date": ("Date", {"type": "string", "format": "date"}),
    "list": ("List of texts", {"type": "array", "items": {"type": "string"}}),
    "integer": ("Whole number", {"type": "integer"}),
    "number": ("Number", {"type": "number"}),
    "boolean": ("Yes or no", {"type": "boolean"}),
}


class FieldRowForm(forms.Form):
    # Pages store a value under this, so it outlives a change of title.
    key = forms.CharField(required=False, widget=forms.HiddenInput)
    title = forms.CharField(label="Name", max_length=60)
    type = forms.ChoiceField(
        label="Holds",
        choices=[(name, label) for name, (label, _) in _TYPES.items()],
        initial="text",
    )
    description = forms.CharField(label="Hint for writers", required=False, max_length=300)
    choices = forms.CharField(
        label="Choices, one to a line",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 3}),
    )
    is_expected = forms.BooleanField(label="Must be filled in", required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("type") == "choice" and not self.cleaned_data.get("choices"):
            self.add_error("choices", "Give at least one choice.")

    def schema(self, before: Schema | None) -> Schema:
        """Rules that this form cannot show are kept for as long as the type is."""
        row = self.cleaned_data
        if before is not None and not {"type", "choices"} & set(self.changed_data):
            schema = {key: value for key, value in before.items() if key != "description"}
        elif row["type"] == "choice":
            schema = {"enum": lines_of(row["choices"])}
        else:
            schema = dict(_TYPES[row["type"]][1])
        hint = {"description": row["description"]} if row["description"] else {}
        return schema | {"title": row["title"]} | hint


def row_for(key: str, schema: Schema, *, is_expected: bool) -> dict[str, Any]:
    return {
        "key": key,
        "title": title_of(key, schema),
        "type": _type_of(schema),
        "description": schema.get("description", ""),
        "choices": "\r\n".join(map(str, schema.get("enum", []))),
        "is_expected": is_expected,
    }


def title_of(key: str, schema: Schema) -> str:
    return str(schema.get("title", key.replace("_", " ").capitalize()))


def new_key(title: str, taken: Container[str]) -> str:
    stem = slugify(title, allow_unicode=True).replace("-", "_") or "field"
    candidates = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(key for key in candidates if key not in taken)


def lines_of(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))


def _type_of(schema: Schema) -> str:
    if "enum" in schema:
        return "choice"
    if schema.get("format") == "date":
        return "date"
    named = (name for name, (_, shape) in _TYPES.items() if shape.get("type") == schema.get("type"))
    return next(named, "text") if "type" in schema else "text"
