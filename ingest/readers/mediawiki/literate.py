"""Pages of the Literate Twelf extension: a program whose `%{ comments }%` hold the wikitext."""

import re

# They say how the code that follows is checked or folded, as in `%{ Text |hidden=true}%`.
_OPTIONS = re.compile(r"""\|(?> *+\w++ *+= *+["']?[\w-]++["']?)*+ *+\Z""")
_END_OF_PROGRAM = re.compile(r"^%\.[ \t]*$", re.MULTILINE)


def with_code_tagged(text: str) -> str:
    """As wikitext. Any other page is returned as it is."""
    if not (text.lstrip().startswith("%{") and "}%" in text):
        return text
    # Wikitext may follow `%.`. Before the last comment, that mark only stops Twelf at an exercise.
    end = _END_OF_PROGRAM.search(text, text.rindex("}%"))
    program, afterword = (text[: end.start()], text[end.end() :]) if end else (text, "")
    parts: list[str] = []
    for section in program.split("%{")[1:]:
        comment, _, code = section.partition("}%")
        parts.append(_OPTIONS.sub("", comment).strip())
        if code.strip():
            parts.append(f'<syntaxhighlight lang="twelf">{code}</syntaxhighlight>')
    return "\n\n".join([*parts, afterword])
