from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.compiling.agents import ALREADY_THERE, FILE_NAME, MOST_BYTES, MOST_LINES, NO_ROOM
from kb.compiling.checkout import Checkout
from kb.compiling.drift import find_drift, remove_drift
from kb.compiling.phrases import counted
from kb.compiling.targets import TARGETS
from kb.errors import InvalidInput
from kb.management.base import OperatorCommand, existing_space

_MOST_NAMED = 5


class Command(OperatorCommand):
    help = "Write a space's approved rules and decisions as files for coding agents."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--space", required=True, help="the space to compile")
        parser.add_argument("--out", required=True, metavar="DIR", help="the repository's root")
        parser.add_argument("--target", default="agents", help=f"one of: {', '.join(TARGETS)}")
        parser.add_argument(
            "--check", action="store_true", help="write nothing; exit with 1 if a file differs"
        )
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        target = options["target"].strip().lower()
        if target not in TARGETS:
            raise InvalidInput(f"There is no target {target!r}; use one of: {', '.join(TARGETS)}.")
        checkout = Checkout(options["out"])
        compiled = TARGETS[target](actor, existing_space(actor, options["space"]), checkout)
        drift = find_drift(checkout, compiled.files)
        is_check = options["check"]
        if not is_check:
            remove_drift(checkout, compiled.files, drift)
        warnings = compiled.warnings + [
            f"{path} is no longer compiled. It was changed by hand, so it is yours to delete."
            for path in drift.adopted
        ]
        for warning in warnings:
            self.stderr.write(f"Warning: {warning}", str)
        return {
            "target": target,
            "check": is_check,
            "files": list(compiled.files),
            "drift": drift.paths,
            "written": [] if is_check else sorted(drift.missing + drift.changed),
            "removed": [] if is_check else drift.stale,
            "lines": compiled.line_count,
            "bytes": compiled.byte_count,
            "included": [asdict(entry) for entry in compiled.included],
            "left_out": [asdict(entry) for entry in compiled.left_out],
            "warnings": warnings,
        }

    def describe(self, result: dict[str, Any]) -> str:
        if result["check"] and result["drift"]:
            return "\n".join(f"Differs: {path}" for path in result["drift"])
        written, removed = counted(len(result["written"]), "file"), len(result["removed"])
        lines = [
            f"Wrote {written} and removed {removed:,}." if result["drift"] else "Up to date.",
            f"{FILE_NAME} has {result['lines']:,} of {MOST_LINES} lines "
            f"and {result['bytes']:,} of {MOST_BYTES:,} bytes.",
        ]
        for reason, label in (
            (ALREADY_THERE, "Already in it"),
            (NO_ROOM, "Linked, for lack of room"),
        ):
            if titles := [page["title"] for page in result["left_out"] if page["reason"] == reason]:
                lines.append(f"{label}: {_some(titles, '; ')}.")
        if not result["included"] and not result["left_out"]:
            lines.append(
                "Nothing in this space is approved yet; `ingest --approve` approves rules."
            )
        return "\n".join(lines)

    def failure_in(self, result: dict[str, Any]) -> str | None:
        if result["check"] and result["drift"]:
            return f"Out of date: {_some(result['drift'], ', ')}. Compile again without --check."
        return None


def _some(names: list[str], separator: str) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return separator.join(names[:_MOST_NAMED]) + more
