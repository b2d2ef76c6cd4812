"""Reading a source's files. Nothing leaves this module unscrubbed."""

from ingest.decoding import decode_text
from ingest.documents import Skipped, TextFile
from ingest.origins import Origin
from ingest.pipeline.report import Report, ScrubbedFile
from ingest.readers import is_readable
from kb.errors import InvalidInput
from kb.jobs.progress import Progress
from kb.markup.managed_block import without_block
from kb.scrubbing import scrub


def read_text_files(origin: Origin, report: Report, progress: Progress) -> list[TextFile]:
    report.skipped += [Skipped(scrub(s.path).text, scrub(s.reason).text) for s in origin.skipped]
    files = []
    for path in progress.over("Reading files", list(filter(is_readable, origin.paths))):
        safe_path = scrub(path).text
        try:
            text = decode_text(origin.read(path))
        except InvalidInput as error:
            report.skipped.append(Skipped(safe_path, str(error)))
            continue
        # What Lorewell compiled must not come back as evidence for itself.
        files.append(TextFile(safe_path, _scrubbed(without_block(text), safe_path, report)))
    return files


def read_attachment(origin: Origin, path: str, report: Report) -> bytes:
    """Its own bytes, unless it is text with a secret in it."""
    content = origin.read(path)
    try:
        text, encoding = decode_text(content), "utf-8"
    except InvalidInput:
        # Binary, or too long for a page. Latin-1 turns any bytes into text and back.
        text, encoding = content.decode("latin-1"), "latin-1"
        if b"\0" in content:
            return content
    clean = _scrubbed(text, scrub(path).text, report)
    return content if clean == text else clean.encode(encoding)


def _scrubbed(text: str, path: str, report: Report) -> str:
    result = scrub(text)
    if result.rules:
        report.scrubbed.append(ScrubbedFile(path, len(result.rules)))
    return result.text
