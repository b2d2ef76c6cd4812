from kb.errors import LorewellError


class StartupError(LorewellError):
    """The machine or a setting keeps Lorewell from running. The message says what to do."""


def first_line(text: object) -> str:
    return " ".join(str(text).strip().partition("\n")[0].split())
