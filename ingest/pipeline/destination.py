from dataclasses import dataclass, field

from ingest.origins import Origin
from ingest.pipeline.parts import Part
from ingest.pipeline.report import Report
from kb.access import Actor
from kb.models import Source


@dataclass(kw_only=True)
class Destination:
    """One part of a source on its way into one space."""

    actor: Actor
    source: Source
    origin: Origin
    part: Part
    # The other part, of which nothing may come here.
    elsewhere: Part
    report: Report
    is_staged: bool = False
    # By document key, for the pages that are not in the trash.
    page_ids: dict[str, str] = field(default_factory=dict)
