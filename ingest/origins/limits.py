"""The limits on one import. docs/formats.md lists them."""

from kb.errors import InvalidInput

MB = 1024 * 1024

MAX_FILE_BYTES = 100 * MB
MAX_MARKDOWN_BYTES = 1024 * MB
MAX_FILES = 500_000
MAX_DEPTH = 64
MAX_PATH_CHARACTERS = 1000

MAX_ARCHIVE_BYTES = 4096 * MB
MAX_ARCHIVE_LISTING_BYTES = 128 * MB
MAX_EXPANDED_BYTES = 16_384 * MB
MAX_EXPANSION_RATIO = 200
# A small archive may expand by any ratio, since repetitive text compresses very well.
HARMLESS_EXPANDED_BYTES = 200 * MB

MAX_CLONE_BYTES = 4096 * MB
GIT_SECONDS = 600


def refuse_above(size: int, limit: int, subject: str) -> None:
    if size > limit:
        raise InvalidInput(f"{subject} is over the limit of {limit / MB:,.0f} MB.")
