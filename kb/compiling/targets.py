"""The formats that a space can be compiled to."""

from collections.abc import Callable

from kb.access import Actor
from kb.compiling import agents
from kb.compiling.checkout import Checkout
from kb.compiling.file_style import decode_exactly
from kb.compiling.result import Compiled
from kb.models import Space


def _agents(actor: Actor, space: Space, checkout: Checkout) -> Compiled:
    content = checkout.read_hand_written(agents.FILE_NAME)
    existing, encoding = decode_exactly(content, file_name=agents.FILE_NAME)
    return agents.compile_agent_files(
        actor=actor, space=space, existing=existing, encoding=encoding
    )


TARGETS: dict[str, Callable[[Actor, Space, Checkout], Compiled]] = {"agents": _agents}
