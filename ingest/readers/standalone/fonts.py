"""What a font's name says about the text that is set in it."""

import re

MONOSPACED = re.compile(
    r"courier|consol|mono(?!type)|nimbusmon|menlo|monaco|cmtt|sftt|typewriter"
    r"|(?:fira|source|cascadia) ?code",
    re.IGNORECASE,
)
BOLD = re.compile(r"bold|black|cmbx|sfbx|-medi", re.I)
