"""Every action against every actor."""

import importlib
import inspect
import pkgutil
from pathlib import Path

import kb.actions
from kb.errors import NotAllowed, NotFound
from kb.models import Artifact, AuditEvent, Space
from tests.kb.actions.permissions import ACTIONS, outcome


def test_every_action_against_every_actor(actors, world):
    strangers = {"outsider", "foreign dream", "nobody"}
    found, expected = {}, {}
    for name, (action, allowed) in ACTIONS.items():
        for who, actor in actors.items():
            found[name, who] = outcome(action, actor, world)
            refusal = NotFound if who in strangers else NotAllowed
            expected[name, who] = None if who in allowed else refusal
    assert found == expected


def test_strangers_see_nothing(actors, world):
    for who in ["outsider", "foreign dream", "nobody"]:
        assert not Artifact.objects.visible_to(actors[who]).exists()
        assert world.space not in Space.objects.visible_to(actors[who])
        assert not AuditEvent.objects.visible_to(actors[who]).filter(space=world.space).exists()


def test_no_action_is_missing_from_these_tables():
    """An action is a public function that takes its actor by keyword."""
    tables = Path(__file__).parent.glob("*permissions*.py")
    tested, missing = "".join(table.read_text() for table in tables), []
    for listed in pkgutil.iter_modules(kb.actions.__path__):
        module = importlib.import_module(f"kb.actions.{listed.name}")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            actor = inspect.signature(function).parameters.get("actor")
            is_own = function.__module__ == module.__name__ and not name.startswith("_")
            if is_own and actor and actor.kind == actor.KEYWORD_ONLY:
                missing += [] if f"{listed.name}.{name}" in tested else [name]
    assert missing == []
