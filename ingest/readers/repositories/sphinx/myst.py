"""MyST, the Markdown that Sphinx reads: fenced directives, roles and labels."""

import re
import textwrap
from dataclasses import dataclass, field

from ingest.readers import writing
from ingest.readers.frontmatter import split_frontmatter
from ingest.readers.pages import read_page
from ingest.readers.placeholders import block_placeholder
from ingest.readers.rst.anchors import Place
from ingest.readers.rst.conversion import Contents, Converted, convert
from ingest.readers.rst.inclusion import MAX_INCLUDES, excerpt
from ingest.readers.rst.inlines import MARK
from ingest.readers.rst.nodes import Include, Reference
from ingest.readers.rst.roles import is_style, split_title
from kb.markup.code_regions import code_blocks, without_code
from kb.markup.wikilinks import heading_slug

MAX_DEPTH = 20
_OPENING = re.compile(r"( *)(`{3,}|~{3,}|:{3,}) ?\{([\w:-]+)\} *(.*)")
_OPTIONS = re.compile(r"(?:---\n(?:.*\n)*?---\n|(?::[\w-]+:(?: .*)?\n)*)")
_OPTION = re.compile(r"^:?([\w-]+):(?: +(.*))?$", re.MULTILINE)
_ROLE = re.compile(r"\{([\w:+-]+)\}(\x01+)")
_LABEL = re.compile(r"\(([^()\s]+)\)=\s*")
_TONES = ("attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning")
_TITLED = ("admonition", "dropdown", "topic", "sidebar")
_WRAPPERS = ("tab-set", "tab-item", "tab", "tabs", "grid", "grid-item", "grid-item-card", "card")
_TABLES = ("table", "container", "only", "div")
# Their content is not Markdown, so they mean just what they do in reStructuredText.
_AS_IN_RST = re.compile(
    r"code(?:-block)?|sourcecode|literalinclude|toctree|math|mermaid|graphviz|image|contents|index"
    r"|csv-table|rubric|(?:py:)?(?:current)?module|auto\w+"
)


def convert_myst(text: str, *, path: str, include: Include) -> Converted:
    """The draft keeps its frontmatter and title, as any Markdown file does."""
    frontmatter, rest = split_frontmatter(text)
    page = _Page(path, include)
    body = page.blocks(rest, (path,))
    return Converted(
        title="",
        first_heading=read_page(path, frontmatter, body).note.title,
        draft=text[: len(text) - len(rest)] + body,
        pending=tuple(page.pending),
        places=page.places,
        included=tuple(page.included),
        unconverted=tuple(page.unconverted),
    )


@dataclass
class _Page:
    path: str
    include: Include
    pending: list[Reference | Contents] = field(default_factory=list)
    places: dict[tuple[str, str], Place] = field(default_factory=dict)
    included: list[tuple[str, bool]] = field(default_factory=list)
    unconverted: list[str] = field(default_factory=list)

    def blocks(self, text: str, chain: tuple[str, ...]) -> str:
        lines, written, index = text.split("\n"), [], 0
        ends = {token.map[0]: token.map[1] for token in code_blocks(text) if token.map}
        prose: list[str] = []
        while index < len(lines):
            opening = _OPENING.fullmatch(lines[index]) if len(chain) <= MAX_DEPTH else None
            end = _end_of(opening[2], lines, index) if opening else ends.get(index, index + 1)
            if opening:
                source = textwrap.dedent("\n".join(lines[index:end]))
                shown = self._directive(opening, source, chain)
                written += [*self._prose(prose), "", textwrap.indent(shown, opening[1]), ""]
                prose = []
            else:
                prose += lines[index:end]
            index = end
        return "\n".join([*written, *self._prose(prose)])

    def _prose(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines)
        blanked = without_code(text, blank="\x01")
        pieces, end = [], 0
        for role in _ROLE.finditer(blanked):
            content = text[role.start(2) : role.end()].strip("`")
            pieces += [text[end : role.start()], self._role(role[1].lower(), content)]
            end = role.end()
        text = "".join([*pieces, text[end:]])
        blanked = without_code(text, blank="\x01") if pieces else blanked
        pairs = list(zip(text.split("\n"), blanked.split("\n"), strict=True)) if lines else []
        return [line for i, (line, _) in enumerate(pairs) if not self._is_label(pairs, i)]

    def _role(self, name: str, content: str) -> str:
        if is_style(name):
            return self._as_rst(f"\\ :{name}:`{content}`")
        title, target = split_title(content)
        self.pending.append(Reference(name, target, title))
        return f"{MARK}{len(self.pending) - 1}{MARK}"

    def _is_label(self, pairs: list[tuple[str, str]], index: int) -> bool:
        if not (label := _LABEL.fullmatch(pairs[index][1])):
            return False
        following = next((line for line, _ in pairs[index + 1 : index + 4] if line.strip()), "")
        title = following.strip("# ").replace("`", "") if following.startswith("#") else ""
        anchor = heading_slug(title) if following.startswith("##") else ""
        self.places["label", label[1].lower()] = Place(anchor, "" if MARK in title else title)
        return True

    def _directive(self, opening: re.Match[str], source: str, chain: tuple[str, ...]) -> str:
        name, argument = opening[3].lower(), opening[4].strip()
        inside = re.sub(rf"(?m)^{opening[2]}+ *\Z", "", source.partition("\n")[2])
        head = _OPTIONS.match(inside)
        assert head
        options, content = dict(_OPTION.findall(head[0])), inside[head.end() :].strip("\n")
        if name == "eval-rst":
            return self._as_rst(inside)
        if _AS_IN_RST.fullmatch(name):
            lines = [*(f":{key}: {value}" for key, value in options.items()), "", content]
            return self._as_rst(
                f".. {name}:: {argument}\n" + textwrap.indent("\n".join(lines), "  ")
            )
        if name == "code-cell":
            return writing.code_block(content, argument)
        if name == "include":
            return self._included(argument, options, chain) or self._placeholder(name, source)
        shown = self._around(name, argument, content, (*chain, chain[-1]))
        return self._placeholder(name, source) if shown is None else shown

    def _around(self, name: str, argument: str, content: str, chain: tuple[str, ...]) -> str | None:
        if name in _TONES or name == "seealso":
            body = self.blocks(f"{argument}\n\n{content}".strip("\n"), chain)
            return writing.callout(*((name, "") if name in _TONES else ("note", "See also")), body)
        if name in _TITLED or re.fullmatch("version(added|changed)|deprecated", name):
            title = argument if name in _TITLED else self._as_rst(f".. {name}:: {argument}")
            title = title.partition("] ")[2] if name not in _TITLED else title
            return writing.callout("note", title, self.blocks(content, chain))
        if name == "figure":
            return f"!{writing.link('', argument)}\n\n{self.blocks(content, chain)}"
        if name in (*_WRAPPERS, *_TABLES):
            is_named = argument and name not in ("grid", "container", "only", "div")
            return (f"**{argument}**\n\n" if is_named else "") + self.blocks(content, chain)
        return None

    def _included(self, written: str, options: dict[str, str], chain: tuple[str, ...]) -> str:
        found = self.include(written, chain[-1])
        if not found or found[0] in chain or len(self.included) >= MAX_INCLUDES:
            return ""
        text = excerpt(found[1], {k: v.strip("\"'") for k, v in options.items()}, by_line=False)
        self.included.append((found[0], text == found[1]))
        return self.blocks(split_frontmatter(text or "")[1], (*chain, found[0]))

    def _as_rst(self, source: str) -> str:
        part = convert(source, path=self.path, include=self.include, has_title=False)
        pieces = part.draft.strip("\n").split(MARK)
        pieces[1::2] = [str(len(self.pending) + int(number)) for number in pieces[1::2]]
        self.pending += part.pending
        self.places |= part.places
        self.included += part.included
        self.unconverted += part.unconverted
        return MARK.join(pieces)

    def _placeholder(self, name: str, source: str) -> str:
        self.unconverted.append(f"directive: {name}")
        return block_placeholder(f"directive: {name}", source)


def _end_of(fence: str, lines: list[str], start: int) -> int:
    later = range(start + 1, len(lines))
    closing = (i for i in later if re.fullmatch(rf" *{fence}+ *", lines[i]))
    return next(closing, len(lines) - 1) + 1
