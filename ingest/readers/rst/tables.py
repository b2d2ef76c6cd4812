"""Tables: with pipes where each cell is one line, else as HTML that holds Markdown."""

from collections.abc import Callable, Iterable

from docutils import nodes

from ingest.readers import writing

Render = Callable[[Iterable[nodes.Node]], str]


def table_markdown(group: nodes.tgroup, blocks: Render) -> str:
    rows = [
        (isinstance(part, nodes.thead), [c for c in row.children if isinstance(c, nodes.entry)])
        for part in group.children
        for row in part.children
    ]
    texts = [[blocks(cell.children) for cell in cells] for _, cells in rows]
    headers = sum(is_header for is_header, _ in rows)
    if headers <= 1 and all(_is_simple(cell) for _, cells in rows for cell in cells):
        header = texts.pop(0) if headers else [""] * group["cols"]
        return writing.pipe_table(header, texts)
    lines = ["<table>"]
    for (is_header, cells), row in zip(rows, texts, strict=True):
        tag = "th" if is_header else "td"
        written = zip(cells, row, strict=True)
        lines += ["<tr>", *(f"<{tag}{_spans(c)}>\n\n{t}\n\n</{tag}>" for c, t in written), "</tr>"]
    return "\n".join([*lines, "</table>"])


def _is_simple(cell: nodes.entry) -> bool:
    is_one_line = len(cell) <= 1 and all(isinstance(n, nodes.paragraph) for n in cell.children)
    return is_one_line and not _spans(cell)


def _spans(cell: nodes.entry) -> str:
    more = {"colspan": cell.get("morecols"), "rowspan": cell.get("morerows")}
    return "".join(f' {name}="{count + 1}"' for name, count in more.items() if count)
