"""Form fields for the values that a contract describes."""

from datetime import date
from typing import Any

from django import forms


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


def field_for(name: str, schema: dict[str, Any], stored: Any) -> forms.Field | None:
    """Its control can hold `stored`, even if that is invalid: a browser would drop it otherwise."""
    options: dict[str, Any] = {
        "label": schema.get("title", name.replace("_", " ").capitalize()),
        "help_text": schema.get("description", ""),
        "required": False,
    }
    if schema.get("readOnly"):
        return None
    if "enum" in schema:
        return _choice_field(schema, stored, options)
    match schema.get("type", "string"):
        case "string":
            return forms.CharField(widget=_text_widget(schema, stored), **options)
        case "array":
            return LinesField(**options)
        case "integer":
            return forms.IntegerField(widget=_number_widget(stored), **options)
        case "number":
            return forms.FloatField(widget=_number_widget(stored), **options)
        case "boolean":
            return forms.BooleanField(**options)
    return None


def _choice_field(schema: dict[str, Any], stored: Any, options: dict[str, Any]) -> forms.Field:
    values = {str(value): value for value in [*schema["enum"], stored] if value is not None}
    names = dict.fromkeys([*([] if "default" in schema else [""]), *values])
    return forms.TypedChoiceField(choices=[(n, n) for n in names], coerce=values.get, **options)


def _text_widget(schema: dict[str, Any], stored: Any) -> forms.Widget:
    text = "" if stored is None else str(stored)
    if "\n" in text or "\r" in text:
        return forms.Textarea({"rows": 2})
    is_date = schema.get("format") == "date" and (not text or _is_date(text))
    return forms.TextInput({"type": "date"} if is_date else None)


def _number_widget(stored: Any) -> forms.Widget:
    return (
        forms.NumberInput() if stored is None or type(stored) in (int, float) else forms.TextInput()
    )


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
