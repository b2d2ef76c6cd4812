"""The `lorewell` command: Django's management commands, with the database made ready first."""

import multiprocessing
import os
import signal
import sys
import warnings
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import django
from django.core.management import BaseCommand, CommandError
from django.urls import set_urlconf

from config.command_list import find_command, overview
from config.failures import describe_failure
from config.file_store import S3_SETTINGS
from config.processes import interrupt_on_stop_signals, load_django_for_work

# `serve`, `web`, `worker` and `restore` open the database themselves, once their input has passed.
_WITHOUT_DATABASE = {
    "check",
    "diffsettings",
    "download",
    "findstatic",
    "makemigrations",
    "optimizemigration",
    "restore",
    "serve",
    "squashmigrations",
    "web",
    "worker",
}
_WITHOUT_MIGRATING = {"backup", "dbshell", "showmigrations", "sqlmigrate"}
# They work on a machine whose secret key or file store is not the site's.
_UNCHECKED = {"adopt", "dbshell", "showmigrations", "sqlmigrate"}
_HELP_FLAGS = {"-h", "--help"}


def main() -> None:
    arguments = sys.argv[1:]
    # The caller's shell may be set up for another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    interrupt_on_stop_signals()
    try:
        _dispatch(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt as interrupt:
        print("lorewell: Interrupted.", file=sys.stderr)
        sys.exit(128 + (interrupt.args[0] if interrupt.args else signal.SIGINT))
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except Exception as error:
        if "--traceback" in arguments:
            raise
        print(f"lorewell: {describe_failure(error)}", file=sys.stderr)
        sys.exit(error.returncode if isinstance(error, CommandError) else 1)


def _dispatch(arguments: list[str]) -> None:
    name, *rest = arguments or ["help"]
    if name in {"--version", "version"}:
        from importlib.metadata import version

        print(f"lorewell {version('lorewell')}")
    elif name in {"help", *_HELP_FLAGS}:
        _print_help(rest[0] if rest and not rest[0].startswith("-") else None)
    elif _HELP_FLAGS.intersection(rest) and "--" not in rest:
        _print_help(name)
    else:
        _run(name, rest)


def _print_help(name: str | None) -> None:
    # Help creates no home, and works whatever is wrong with the settings.
    os.environ.update(LOREWELL_SECRET_KEY="unused", DATABASE_URL="")
    for checked in ("URL", "TRUSTED_PROXIES", "SMTP_URL", "OIDC_ISSUER"):
        os.environ.pop(f"LOREWELL_{checked}", None)
    for checked in S3_SETTINGS:
        os.environ.pop(checked, None)
    for checked in ("LOG_FORMAT", "LOG_LEVEL", "METRICS_TOKEN"):
        os.environ.pop(f"LOREWELL_{checked}", None)
    django.setup()
    if name:
        find_command(name).print_help("lorewell", name)
    else:
        print(overview())


def _run(name: str, arguments: list[str]) -> None:
    load_django_for_work()
    if name == "shell":
        # Its code is the operator's, and may ask for any route.
        set_urlconf(None)
    command = find_command(name)
    options = _parse(command, name, arguments)
    if name == "ingest":
        from kb.scrubbing.catalogue import load_in_background

        load_in_background()
    with _database_for(name):
        command.execute(*options.pop("args", ()), **options)
        # `qcluster` returns as soon as it has started its workers.
        for child in multiprocessing.active_children():
            child.join()


def _parse(command: BaseCommand, name: str, arguments: list[str]) -> dict[str, Any]:
    try:
        return vars(command.create_parser("lorewell", name).parse_args(arguments))
    except CommandError as error:
        problem = str(error).removeprefix("Error: ").rstrip(".")
        raise CommandError(f'{problem}. See "lorewell {name} --help".', returncode=2) from error


def _database_for(name: str) -> AbstractContextManager[object]:
    if name in _WITHOUT_DATABASE:
        warnings.filterwarnings("ignore", "Got an error checking a consistent migration history")
        return nullcontext()
    from config.database.session import open_database, open_database_to_migrate

    if name == "migrate":
        return open_database_to_migrate()
    return open_database(migrate=name not in _WITHOUT_MIGRATING, is_checked=name not in _UNCHECKED)
