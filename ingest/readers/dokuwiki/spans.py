"""The parts of a page that no other markup reaches into: code, headings, links and the like."""

import html
import re

from ingest.readers.dokuwiki.links import Links
from ingest.readers.wikimarkup.addresses import split_trailing_punctuation

HEADING = r"^ ?(?P<level>==++)[ \t]*+(?P<heading>[^=\s][^\n]*?)==[ \t]*+$"
_SPAN = re.compile(
    "|".join(
        [
            r"(?P<indented>^(?:  |\t)(?![ \t]*+[*-])[^\n]*+(?>\n(?:  |\t)[^\n]*+)*+)",
            HEADING,
            r"<(?P<tag>code|file|nowiki|html|HTML|php|PHP)(?P<options>[ \t][^<>\n]*+)?>",
            r"(?P<percents>%%)",
            r"\[\[(?P<link>(?>[^\[\]\n]++|\n(?![ \t]*+\n)|\[(?!\[)|\](?!\](?!\])))++)\]\]",
            r"\{\{(?P<media>[^{}]++)\}\}",
            r"~~(?P<macro>[A-Z]{3,}+[^~\n]*+)~~",
            r"<(?P<email>[\w.+-]++@[\w.-]++)>",
            r"(?P<url>\b(?:(?:https?|ftp|irc|ldap|telnet)://|(?<![/.@])www\.(?=[\w-]+\.\w))"
            r"(?>(?!\*\*|''|__(?!\w)|//(?!\w)|\)\)|\\\\)[^\s<>\[\]|^\"])++)",
            r"(?P<format></?(?:su[bp]|del)>)",
            r"<(?P<closes>/?)(?P<box>note|WRAP|wrap)(?P<style>[ \t][^<>\n]*+)?>",
        ]
    ),
    re.MULTILINE,
)
_OPENS_CODE = re.compile(r"\s*<(code|file)\b")
_CALLOUTS = {
    **{name: name for name in ("tip", "important", "warning", "todo", "info")},
    "alert": "danger",
    "help": "question",
}


class Spans:
    """Read from left to right, as DokuWiki does: a tag in an indented line is only text."""

    def __init__(self, text: str, links: Links) -> None:
        self.text = text
        self.links = links
        self.draft = links.draft
        self.position = 0
        self.absent_closers: set[str] = set()
        self.open_boxes: list[str] = []

    def held(self) -> str:
        """The text, HTML-escaped, with a marker for each span."""
        pieces = []
        while span := _SPAN.search(self.text, self.position):
            pieces.append(html.escape(self.text[self.position : span.start()], quote=False))
            self.position = span.end()
            pieces.append(self._hold(span))
        return "".join([*pieces, html.escape(self.text[self.position :], quote=False)])

    def _hold(self, span: re.Match[str]) -> str:
        if span["indented"]:
            return self._indented(span)
        if span["heading"]:
            level = max(1, 7 - len(span["level"]))
            return self.draft.block(f"<h{level}>{html.escape(heading_text(span))}</h{level}>")
        if span["tag"] or span["percents"]:
            return self._enclosed(span)
        if span["link"]:
            return self.links.link(span["link"].replace("\n", " "))
        if span["media"]:
            return self.links.media(span["media"])
        if span["macro"]:
            name = re.split(r"\W", span["macro"])[0]
            is_setting = name in ("NOTOC", "NOCACHE")
            return "" if is_setting else self.draft.placeholder(f"macro: {name}", span[0])
        if span["box"]:
            return self._box(span)
        return self.draft.inline(span[0]) if span["format"] else self._address(span)

    def _indented(self, span: re.Match[str]) -> str:
        tag = _OPENS_CODE.match(span[0])
        # Under a list item, an indented tag may open code that is not indented itself.
        if tag and f"</{tag[1]}>" not in span[0]:
            self.position = span.start() + tag.start(1) - 1
            return ""
        code = re.sub(r"(?m)^(?:  |\t)", "", span[0])
        return self.draft.code(code) if code.strip() else ""

    def _enclosed(self, span: re.Match[str]) -> str:
        tag = span["tag"] or ""
        closer = f"</{tag}>" if tag else "%%"
        # Between quotes, a tag that opens code is being named.
        around = self.text[span.start() - 2 : span.end() + 2]
        if tag in ("code", "file") and around == f"''{span[0]}''":
            return self.draft.text(span[0])
        if closer in self.absent_closers or (end := self.text.find(closer, self.position)) < 0:
            self.absent_closers.add(closer)
            return self.draft.text(span[0])
        content, self.position = self.text[self.position : end], end + len(closer)
        if tag in ("", "nowiki"):
            return self.draft.text(content)
        if tag not in ("code", "file"):
            is_block = "\n" in content
            return self.draft.placeholder(f"embedded {tag.lower()}", content, is_block=is_block)
        language, _, name = (span["options"] or "").partition("[")[0].strip().partition(" ")
        caption = self.draft.block(f"<p><code>{html.escape(name)}</code></p>") if name else ""
        return caption + self.draft.code(content, language.strip("-"))

    def _address(self, span: re.Match[str]) -> str:
        if span["email"]:
            return self.draft.external(f"mailto:{span['email']}", html.escape(span["email"]))
        url, rest = split_trailing_punctuation(span[0])
        if url.startswith("www."):
            return self.draft.external(f"http://{url}", html.escape(url)) + rest
        return self.draft.external(url) + rest

    def _box(self, span: re.Match[str]) -> str:
        """The Note and Wrap plugins, which most wikis have."""
        if span["closes"]:
            return self.open_boxes.pop() if self.open_boxes else self.draft.text(span[0])
        if span[0].endswith("/>"):
            return ""
        if span["box"] == "wrap":
            self.open_boxes.append("")
            return ""
        kinds = (_CALLOUTS.get(word) for word in (span["style"] or "").split())
        kind = next(filter(None, kinds), "note" if span["box"] == "note" else "")
        self.open_boxes.append(self.draft.block("</blockquote>" if kind else "</div>"))
        return self.draft.block(f'<blockquote data-callout="{kind}">' if kind else "<div>")


def heading_text(heading: re.Match[str]) -> str:
    return heading["heading"].strip().rstrip("=").strip()
