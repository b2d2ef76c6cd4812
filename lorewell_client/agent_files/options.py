"""The flags that `lorewell compile` and `lorewell-agent pull` share."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Mapping, Sequence
from typing import Any

from lorewell_client.agent_files.checkout import Checkout
from lorewell_client.agent_files.manifest import parse_manifest
from lorewell_client.agent_files.places import MANIFEST
from lorewell_client.agent_files.recipe import Recipe, model_name, target_names
from lorewell_client.agent_files.targets import TARGET_NAMES
from lorewell_client.errors import ClientError


def add_recipe_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--target",
        action="append",
        help=f"add a target, which is remembered: {', '.join(TARGET_NAMES)}, or all",
    )
    parser.add_argument(
        "--drop-target", action="append", metavar="TARGET", help="remove a target's files"
    )
    parser.add_argument(
        "--drop-space", action="append", metavar="SPACE", help="stop compiling a space's pages"
    )
    parser.add_argument(
        "--explicit",
        action=BooleanOptionalAction,
        help="spell out how to use the files, for weaker models",
    )
    parser.add_argument(
        "--nested",
        action=BooleanOptionalAction,
        help="give a folder's rules an AGENTS.md in that folder, as is the default",
    )
    parser.add_argument(
        "--model",
        help="leave out rules that tests found redundant or harmful with it; it is remembered",
    )
    parser.add_argument(
        "--no-model", action="store_const", const="", dest="model", help="compile every rule again"
    )


def add_edit_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--propose-edits",
        action="store_true",
        help="send hand edits to their pages as proposals, then write over them",
    )
    parser.add_argument("--discard-edits", action="store_true", help="write over hand edits")


def recorded_recipe(checkout: Checkout) -> Recipe:
    """With no targets before the first compile."""
    manifest = parse_manifest(checkout.read(MANIFEST) or b"")
    return manifest.recipe or (Recipe() if manifest.records else Recipe(targets=()))


def chosen_recipe(options: Mapping[str, Any], recorded: Recipe, spaces: Sequence[str]) -> Recipe:
    """Targets add up, so that compiling one never removes the files of another."""
    dropped = target_names(listed(options["drop_target"]))
    wanted = target_names([*recorded.targets, *listed(options["target"])]) or Recipe().targets
    if not (targets := tuple(name for name in wanted if name not in dropped)):
        raise ClientError("That would leave no target. Name another with --target.")
    recipe = Recipe(
        spaces=tuple(dict.fromkeys(spaces)),
        targets=targets,
        is_explicit=recorded.is_explicit if options["explicit"] is None else options["explicit"],
        is_nested=recorded.is_nested if options["nested"] is None else options["nested"],
        model=recorded.model if options.get("model") is None else model_name(options["model"]),
    )
    if needed := [name for name in dropped if name in recipe.written_targets]:
        raise ClientError(f"The target {needed[0]} cannot be dropped while Claude Code needs it.")
    return recipe


def listed(value: str | list[str] | None) -> list[str]:
    """Python callers give one name where the command line gives a list."""
    return [value] if isinstance(value, str) else value or []
