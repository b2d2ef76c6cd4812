"""Files that lie inside a document, and the document's own file."""

import hashlib
import mimetypes
import posixpath
from dataclasses import dataclass, field

from ingest.documents import AttachedFile
from ingest.readers.html.inline import Mark, Run, paragraph
from ingest.readers.html.sources import Findings


@dataclass
class Enclosures:
    path: str
    findings: Findings = field(default_factory=Findings)
    files: dict[str, AttachedFile] = field(default_factory=dict)

    def picture(self, content: bytes, media_type: str) -> str:
        """Its address. It is named by its content, so that an edit elsewhere does not rename it."""
        suffix = mimetypes.guess_extension(media_type) or ".bin"
        return self._add(f"image-{hashlib.sha256(content).hexdigest()[:12]}{suffix}", content)

    def link_to_original(self, content: bytes) -> str:
        name = posixpath.basename(self.path)
        link = Run("text", name, (Mark("a", self._add(name, content)),))
        return paragraph([Run("text", "Original: "), link]) + "\n"

    def _add(self, name: str, content: bytes) -> str:
        path = f"{self.path}.files/{name}"
        self.files[path] = AttachedFile(path=path, load=lambda: content, owner_key=self.path)
        return self.findings.address(f"{posixpath.basename(self.path)}.files/{name}", path)
