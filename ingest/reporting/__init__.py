"""What follows an import: its report, how it meets the library, and what could be better."""
