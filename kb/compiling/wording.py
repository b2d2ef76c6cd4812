"""What the compiled files say in Lorewell's own words."""

import shlex

from kb.compiling import phrases
from kb.compiling.paths import INDEX, relative
from kb.markup.wikilinks import heading_slug
from kb.models import Space
from kb.texts import counted

PINNED = "Pinned by the team"
ALWAYS = "Rules that always apply"
SCOPED = "Rules for certain paths"
ON_REQUEST = "Instructions to read when they apply"
DECISIONS = "Decisions"

PURPOSE = (
    "This is the team's memory: rules and decisions that people have approved, kept so that you "
    "do not repeat a mistake or reopen a settled question."
)
_BRIEFLY = (
    "Open a link when its line bears on your task. If the code or the user contradicts it, say so."
)
_STEPS = (
    "Do these steps for every task:",
    "",
    "1. Before you start, read this whole file, and open every link to a rule that always applies.",
    "2. Before you change a file, compare its path with each path pattern listed here. If one "
    "matches, open that link and obey those rules too.",
    "3. Before you choose a design, a library or a tool, look for a decision about it. Open the "
    "decision and follow it. Do not guess what it says from its title.",
    f"4. Search `{INDEX}` for the main words of your task, for example with "
    f"`grep -i migration {INDEX}`. Open each page that matches.",
    "5. Before you finish, run the check command of each rule that you used, if it has one.",
    "6. If a rule seems wrong, or the code or the user contradicts it, tell the user. Do not edit "
    "this text or the `.lorewell` folder.",
)


def how_to_use(*, is_explicit: bool) -> list[str]:
    return list(_STEPS) if is_explicit else [_BRIEFLY]


def introduction(*, is_explicit: bool) -> list[str]:
    first, *rest = how_to_use(is_explicit=is_explicit)
    return [f"{PURPOSE} {first}", *rest, ""]


def search_hint(space: Space) -> str:
    command = f'lorewell search "your question" --space {shlex.quote(space.slug)}'
    return (
        "To search the whole wiki, call Lorewell's `recall` tool if you have it, "
        f"or run {phrases.code(command)}."
    )


def index_link(in_file: str, section: str = "") -> str:
    fragment = f"#{heading_slug(section)}" if section else ""
    return f"[{INDEX}]({relative(INDEX, to_file=in_file)}{fragment})"


def left_out(count: int, noun: str) -> str:
    return f"Left out of this file for lack of room: {counted(count, noun)}."
