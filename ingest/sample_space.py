from importlib.resources import as_file, files

from ingest.jobs import import_now
from ingest.origins.folders import list_folder
from ingest.origins.selection import build_origin
from kb.access import Actor
from kb.actions.spaces import create_space
from kb.actions.workshop import open_item
from kb.content import Content
from kb.models import Space

_LOAD_TEST = Content(
    title="Replay the outage against the outbox",
    body="Held one endpoint silent for ten minutes in staging. The pool peaked at 12 of 40.\n",
    fields={
        "type": "experiment",
        "state": "active",
        "goal": "Learn whether one silent endpoint can still exhaust the connection pool.",
        "closes_when": "It has run at twice the usual rate of charges.",
    },
)
_POOL_QUESTION = Content(
    title="How do we stop one slow merchant from delaying the rest?",
    body="Since [[The pool outage]], charges are safe, but deliveries still share one queue.\n",
    fields={
        "type": "question",
        "goal": "A slow endpoint should delay only its own merchant’s webhooks.",
        "closes_when": "One approach is chosen and recorded as a decision.",
        "alternatives": [
            "Limit each merchant to two deliveries at once",
            "Pause an endpoint after five timeouts",
            "Run a queue for each merchant",
        ],
        "ruled_out": {"Run a queue for each merchant": "Thousands of them would be mostly idle."},
        "links": [{"relation": "depends-on", "target": f"[[{_LOAD_TEST.title}]]"}],
    },
)
_DELIVERIES_TASK = Content(
    title="Show merchants their failed deliveries",
    fields={
        "type": "task",
        "state": "blocked",
        "goal": "Merchants can see and replay a failed webhook without asking support.",
        "closes_when": "The dashboard lists each merchant’s dead letters.",
        "links": [{"relation": "depends-on", "target": f"[[{_POOL_QUESTION.title}]]"}],
    },
)


def load_sample_space(actor: Actor) -> Space:
    """A small invented wiki, brought in by the same pipeline as a real one."""
    if existing := Space.objects.visible_to(actor).filter(is_sample=True).first():
        return existing
    space = create_space(
        actor=actor,
        name="Sample",
        description="An invented payments team’s wiki, to look around in.",
        is_sample=True,
    )
    with as_file(files("ingest") / "sample") as folder:
        origin = build_origin(list_folder(folder), kind="folder", name="Sample", locator="sample")
        import_now(actor=actor, space=space, origin=origin, approve=True)
    _open_workshop_items(actor, space)
    return space


def _open_workshop_items(actor: Actor, space: Space) -> None:
    for content in (_LOAD_TEST, _POOL_QUESTION, _DELIVERIES_TASK):
        open_item(actor=actor, space=space, content=content)
