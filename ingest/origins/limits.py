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
MAX_NESTING = 4
MAX_EXPANSION_RATIO = 200
# A small archive may expand by any ratio, since repetitive text compresses very well.
HARMLESS_EXPANDED_BYTES = 200 * MB

MAX_CLONE_BYTES = 4096 * MB
MAX_COMMITS = 100_000
GIT_SECONDS = 600


def refuse_above(size: int, limit: int, subject: str) -> None:
    if size > limit:
        raise InvalidInput(too_large(subject, limit))


def too_large(subject: str, limit: int) -> str:
    return f"{subject} is over the limit of {limit / MB:,.0f} MB."


def too_many_files() -> str:
    return f"The source has more than {MAX_FILES:,} files; import it in parts."
