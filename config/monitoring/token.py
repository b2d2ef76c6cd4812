from config.environment import setting
from config.errors import StartupError

_SHORTEST = 16


def metrics_token() -> str:
    """Without one, nothing is counted and there is no /metrics."""
    token = setting("LOREWELL_METRICS_TOKEN")
    if token and not (len(token) >= _SHORTEST and token.isascii() and token.isprintable()):
        raise StartupError(
            f"LOREWELL_METRICS_TOKEN must be at least {_SHORTEST} ASCII characters. "
            "`openssl rand -hex 32` makes one."
        )
    return token
