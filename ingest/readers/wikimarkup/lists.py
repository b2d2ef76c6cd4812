"""Lists whose items state their depth with a run of marks, such as `*#*`."""

from collections.abc import Iterable

# Lorewell's Markdown shows deeper markers as text.
MAX_DEPTH = 12
_LISTS = {"*": "ul", "#": "ol", ":": "blockquote"}


def nested_lists(items: Iterable[tuple[str, str]]) -> str:
    """HTML for (marks, content) pairs: `*` is a bullet, `#` a number and `:` an indent."""
    html: list[str] = []
    previous = ""
    for written, content in items:
        marks = written[-MAX_DEPTH:]
        shared = max(n for n in range(len(marks) + 1) if previous[:n] == marks[:n])
        html += [_closing(previous, depth) for depth in reversed(range(shared, len(previous)))]
        if marks and shared == len(marks):
            item = _item(marks[-1])
            html.append(f"</{item}><{item}>")
        html += [
            f"<{_list(marks, depth)}><{_item(marks[depth])}>" for depth in range(shared, len(marks))
        ]
        html.append(content)
        previous = marks
    html += [_closing(previous, depth) for depth in reversed(range(len(previous)))]
    return "".join(html)


def _list(marks: str, depth: int) -> str:
    # An indent under a list item continues that item.
    return (
        "div" if marks[depth] == ":" and marks[:depth][-1:] in ("*", "#") else _LISTS[marks[depth]]
    )


def _item(mark: str) -> str:
    return "div" if mark == ":" else "li"


def _closing(marks: str, depth: int) -> str:
    return f"</{_item(marks[depth])}></{_list(marks, depth)}>"


def indented_lists(items: Iterable[tuple[int, str, str]]) -> str:
    """HTML for (indent, mark, content), where any deeper indent is one level further in."""
    levels: list[tuple[int, str]] = []
    marked = []
    for indent, mark, content in items:
        levels = [*(level for level in levels if level[0] < indent), (indent, mark)][-MAX_DEPTH:]
        marked.append(("".join(mark for _, mark in levels), content))
    return nested_lists(marked)
