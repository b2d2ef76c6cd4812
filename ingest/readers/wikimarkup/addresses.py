"""Addresses as they stand in running text."""

import re

_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|ico)$", re.IGNORECASE)


def is_image(name: str) -> bool:
    return bool(_IMAGE.search(name))


def split_trailing_punctuation(written: str) -> tuple[str, str]:
    """A bare address, and the punctuation of the sentence around it."""
    url = written.rstrip(".,;:!?" if "(" in written else ".,;:!?)")
    return url, written[len(url) :]
