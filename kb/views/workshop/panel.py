from kb.access import Actor
from kb.models import Artifact


def workshop_panel(actor: Actor, artifact: Artifact) -> object:
    """Called for workshop items only; templates/workshop/_panel.html gets it as `workshop`."""
    return None
