"""How a form names an item, and the versions of it that were on the screen."""

import re
from collections.abc import Sequence

from kb.actions.decisions import Seen
from kb.errors import InvalidInput

_TOKEN = re.compile(r"(page|proposal):([a-z0-9]{12}):([0-9]{1,9}(?:\.[0-9]{1,9}){0,20})")


def token_for(what: str, item_id: str, versions: Sequence[int]) -> str:
    return f"{what}:{item_id}:{'.'.join(map(str, versions))}"


def read_token(token: str) -> Seen:
    if not (match := _TOKEN.fullmatch(token)):
        raise InvalidInput("The form does not say what is being decided. Reload it and try again.")
    versions = tuple(map(int, match[3].split(".")))
    return Seen("page" if match[1] == "page" else "proposal", match[2], versions)
