from typing import Any

from django import forms


class TextField(forms.CharField):
    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(strip=False, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return with_unix_line_ends(value or "")


class DateField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


def with_unix_line_ends(text: str) -> str:
    """Browsers send every line end as CRLF."""
    return text.replace("\r\n", "\n")
