from functools import lru_cache
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from kb.markup.sanitise import OURS

# Some lexers are far from linear, and nobody reads this much code for its colours.
_LONGEST_HIGHLIGHTED = 20_000
_FORMATTER = HtmlFormatter(nowrap=True, classprefix=f"{OURS} ")


def code_block_html(code: str, language: str) -> str:
    if language.lower() == "mermaid":
        # static/js/diagrams.js draws it; until then, or if that fails, it reads as code.
        return f'<pre class="{OURS} mermaid-source"><code>{escape(code)}</code></pre>\n'
    lexer = _lexer(language.lower()) if len(code) <= _LONGEST_HIGHLIGHTED else None
    inner = highlight(code, lexer, _FORMATTER) if lexer else escape(code)
    return f'<pre class="{OURS} highlight" tabindex="0"><code>{inner}</code></pre>\n'


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None
