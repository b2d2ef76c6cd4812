import json
from io import StringIO

from django.core.management import call_command


def download(*arguments):
    output = StringIO()
    call_command("download", "--json", *arguments, stdout=output)
    return json.loads(output.getvalue())["holds"]


def test_it_fetches_only_what_the_settings_need(monkeypatch):
    assert download() == ["PostgreSQL"]
    assert download("--no-database") == []
    monkeypatch.setenv("DATABASE_URL", "postgresql://lorewell@127.0.0.1/lorewell")
    assert download() == []
