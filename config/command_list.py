"""Finds commands, and lists Lorewell's own ahead of Django's."""

import difflib
import textwrap

from django.core.management import BaseCommand, CommandError, get_commands, load_command_class

_OWN_APPS = ("config", "ingest", "dreaming", "kb")
_DJANGO_OPTIONS = {
    "--force-color",
    "--no-color",
    "--pythonpath",
    "--settings",
    "--verbosity",
    "--version",
}


def find_command(name: str) -> BaseCommand:
    commands = get_commands()
    if name not in commands:
        similar = difflib.get_close_matches(name, commands, n=1)
        advice = f'Did you mean "{similar[0]}"?' if similar else 'See "lorewell --help".'
        raise CommandError(f'There is no command "{name}". {advice}', returncode=2)
    command = load_command_class(commands[name], name)
    if commands[name] in _OWN_APPS:
        # The system checks import every view, which is slow. `make lint` runs them instead.
        command.requires_system_checks = []
        command.suppressed_base_arguments = _DJANGO_OPTIONS
    return command


def overview() -> str:
    commands = get_commands()
    own = [name for app in _OWN_APPS for name in sorted(commands) if commands[name] == app]
    others = ", ".join(sorted(commands.keys() - own))
    return "\n".join(
        [
            "usage: lorewell COMMAND [OPTIONS]",
            "",
            "Commands:",
            *(_summary(name) for name in own),
            "",
            '"lorewell COMMAND --help" describes one. "lorewell --version" prints the version.',
            "",
            textwrap.fill(f"Django's own commands also work: {others}.", width=80),
        ]
    )


def _summary(name: str) -> str:
    first_sentence = find_command(name).help.partition(". ")[0].rstrip(".")
    return textwrap.fill(
        f"{first_sentence}.", width=80, initial_indent=f"  {name:<16} ", subsequent_indent=" " * 19
    )
