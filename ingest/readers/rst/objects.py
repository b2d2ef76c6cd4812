"""Directives that describe a function, class, option or the like, by hand or through autodoc."""

import re

from docutils import nodes

from ingest.readers.rst.calls import Call
from ingest.readers.rst.nodes import Described

_KINDS = (
    "function|method|class|exception|data|attribute|property|decorator|decoratormethod|type"
    "|staticmethod|classmethod|member|var|macro|struct|union|enum|enumerator|option|cmdoption"
    "|envvar|confval|describe|object|directive|role|setting|get|post|put|patch|delete"
)
_DESCRIBES = re.compile(rf"(?:\w+:)?(?:auto(?:module|{_KINDS})|{_KINDS})")
_NAME = re.compile(r"[\w.]+")


def describes_object(call: Call) -> bool:
    # Outside Sphinx, `class` gives a CSS class to what follows.
    is_css = call.name == "class" and re.fullmatch(r"[a-z\d -]+", call.argument)
    return bool(_DESCRIBES.fullmatch(call.name) and call.argument and not is_css)


def describe(call: Call) -> list[nodes.Node]:
    context = call.context
    signatures = [line.strip() for line in "\n".join(call.head).replace("\\\n", " ").split("\n")]
    names = [name for signature in signatures for name in _names(call, signature)]
    is_indexed = not {"noindex", "no-index"} & call.options.keys()
    described = Described(signatures=signatures, objects=names if is_indexed else [])
    details = [f"{key}: {call.options[key]}" for key in ("type", "value") if key in call.options]
    details += [f"default: {call.options['default']}"] if "default" in call.options else []
    described += [nodes.paragraph("", "", *call.inline(line)) for line in details]
    if call.name.rpartition(":")[2].startswith("auto"):
        # Its text is in a docstring, which only running the code would give.
        own_lines = call.directive.block_text.partition("\n\n")[0]
        (placeholder,) = call.unconverted()
        assert isinstance(placeholder, nodes.Element)
        placeholder["markup"] = own_lines
        described += placeholder
    outer = context.enclosing
    if call.name.endswith("automodule"):
        context.module = call.argument
    elif names and call.name.endswith(("class", "exception")):
        context.enclosing = names[0]
    call.parsed(described)
    context.enclosing = outer
    return [described]


def set_module(call: Call) -> list[nodes.Node]:
    call.context.module = "" if call.argument == "None" else call.argument
    if "current" in call.name:
        return []
    described = Described(signatures=[], objects=[call.argument])
    if synopsis := call.options.get("synopsis"):
        described += nodes.paragraph("", "", *call.inline(synopsis))
    return [call.parsed(described)]


def _names(call: Call, signature: str) -> list[str]:
    if call.name.endswith("option"):
        return re.findall(r"(?<![\w-])--?[\w-]+", signature)
    words = _NAME.findall(re.split(r"[(\[=]", signature)[0])
    if not words:
        return []
    name, scope = words[-1], call.context.scope
    is_scoped = not call.name.startswith(("c:", "cpp:", "envvar", "confval", "automodule"))
    return [f"{scope}.{name}" if scope and is_scoped and not name.startswith(f"{scope}.") else name]
