import tomllib

import pytest
from django.core.management import CommandError
from django.db import OperationalError

from config.failures import describe_failure
from tests.site import CHECKOUT


def test_help_lists_our_commands_first_and_needs_no_working_settings(new_site):
    text = new_site.run(env={"DATABASE_URL": "nonsense"}).stdout

    assert text.index("  serve ") < text.index("Django's own") < text.index("makemigrations")
    assert "--port PORT" in new_site.run("serve", "--help").stdout
    assert not new_site.home.exists()


def test_version(new_site):
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]

    assert new_site.run("--version").stdout == f"lorewell {version}\n"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["serv"], 'There is no command "serv". Did you mean "serve"?'),
        (
            ["serve", "--port", "65536"],
            'argument --port: give a number from 0 to 65535. See "lorewell serve --help".',
        ),
        (["shell", "--nope"], 'unrecognized arguments: --nope. See "lorewell shell --help".'),
    ],
)
def test_a_usage_error_starts_no_database(new_site, arguments, expected):
    assert new_site.failure(*arguments) == f"lorewell: {expected}"
    assert not (new_site.home / "database").exists()


def test_an_unusable_home_is_one_line(new_site):
    new_site.home.write_text("a file")

    assert "(Not a directory). Set LOREWELL_HOME" in new_site.failure("migrate")


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (CommandError("No such\n  space."), "No such space."),
        (FileNotFoundError(2, "No such file", "a.zip"), "No such file: a.zip"),
        (
            OperationalError("server closed\nDETAIL: text"),
            "The database failed (server closed). Check that it is up, and try again.",
        ),
        (KeyError("x"), "Unexpected KeyError ('x'). Add --traceback to see where it happened."),
    ],
)
def test_any_failure_is_one_line(error, expected):
    assert describe_failure(error) == expected
