"""What a font's name says about the text that is set in it."""

import re

MONOSPACED = re.compile(r"courier|consolas|mono(?!type)|menlo|monaco|cmtt|sftt|typewriter", re.I)
BOLD = re.compile(r"bold|black|cmbx|sfbx|-medi", re.I)
