from importlib.resources import as_file, files

from ingest.jobs import import_now
from ingest.origins.folders import list_folder
from ingest.origins.selection import build_origin
from kb.access import Actor
from kb.actions.spaces import create_space
from kb.models import Space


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
    return space
