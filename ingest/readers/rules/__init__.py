"""Rule files for coding agents, as candidate instructions."""

from ingest.readers.rules.instructions import Rule, holds_rules, read_rules, without_repeats

__all__ = ["Rule", "holds_rules", "read_rules", "without_repeats"]
