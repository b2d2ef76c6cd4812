"""Architecture decision records, in the MADR and Nygard styles."""

from ingest.readers.decisions.linking import link_decisions
from ingest.readers.decisions.records import Record, read_record

__all__ = ["Record", "link_decisions", "read_record"]
