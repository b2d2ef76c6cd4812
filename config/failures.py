from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import InterfaceError, OperationalError

from config.errors import first_line
from kb.errors import LorewellError


def describe_failure(error: Exception) -> str:
    """One line, whatever went wrong."""
    if isinstance(error, LorewellError | CommandError | ImproperlyConfigured):
        return " ".join(line.strip() for line in str(error).splitlines())
    if isinstance(error, OperationalError | InterfaceError):
        return f"The database failed ({first_line(error)}). Check that it is up, and try again."
    if isinstance(error, OSError) and error.strerror:
        return first_line(f"{error.strerror}: {error.filename}" if error.filename else error)
    return (
        f"Unexpected {type(error).__name__} ({first_line(error)}). "
        "Add --traceback to see where it happened."
    )
