"""Logs on standard error, as text or as one JSON object to a line."""

import json
import logging
import logging.config
from datetime import UTC, datetime
from typing import Any

from config.environment import one_of
from config.monitoring.wording import errors_of, is_own, message_of
from kb.monitoring.context import logged_ids

# What Lorewell's own calls may pass as `extra`.
_FIELDS = ("method", "route", "status", "duration_ms", "job", "kind", "attempt", "state")


def log_settings() -> dict[str, Any]:
    style = one_of("LOREWELL_LOG_FORMAT", "text", "json") or "text"
    level = one_of("LOREWELL_LOG_LEVEL", "info", "warning", "error")
    level = (level or ("info" if style == "json" else "warning")).upper()
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"text": {"()": TextFormatter}, "json": {"()": JsonFormatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": style}},
        "root": {"handlers": ["stderr"], "level": "ERROR" if level == "ERROR" else "WARNING"},
        "loggers": {
            "django": {"handlers": [], "level": "ERROR"},
            **{name: {"level": level} for name in ("config", "dreaming", "ingest", "kb")},
        },
    }


def configure(settings: dict[str, Any]) -> None:
    """Django's LOGGING_CONFIG."""
    logging.config.dictConfig(settings)
    # A library's warning can quote what it was given, and would not be JSON.
    logging.captureWarnings(True)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": message_of(record),
            **_fields_of(record),
        }
        errors = errors_of(record)
        return json.dumps(entry | {"errors": errors} if errors else entry, default=str)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        heading = f"{self.formatTime(record)} {record.levelname} {record.name}:"
        fields = (f"{name}={value}" for name, value in _fields_of(record).items())
        lines = [" ".join([heading, message_of(record), *fields])]
        for place, error in enumerate(errors_of(record)):
            code = f" ({error['code']})" if "code" in error else ""
            lines.append(f"{'Caused by ' if place else ''}{error['type']}{code}")
            lines.extend(f"  {frame}" for frame in error["frames"])
        return "\n".join(lines)


def _fields_of(record: logging.LogRecord) -> dict[str, Any]:
    given = vars(record) if is_own(record) else {}
    return {**logged_ids(), **{name: given[name] for name in _FIELDS if name in given}}
