"""What a tool call does, in any agent's spelling: its form, its command and its files."""

import json
import re
import shlex
from typing import Any, NamedTuple

from ingest.readers.threads.records import text_at, value_at
from ingest.readers.transcripts.contents import kept_text
from ingest.readers.transcripts.files import parse_or_keep
from ingest.readers.transcripts.injected import without_injected
from kb.json_text import text_or_json

_TOOLS = {
    "shell": "bash shell powershell shell_command local_shell exec_command container.exec "
    "run_shell_command execute_bash terminal run run_terminal_cmd",
    "edit": "edit multiedit notebookedit write write_file edit_file replace apply_patch "
    "str_replace_editor str_replace_based_edit_tool file_editor create insert",
    "read": "read read_file read_many_files notebookread view_image open",
    "search": "grep glob ls grep_search search_file_content list_directory list_dir grep_files "
    "find_file search_dir search_file websearch web_search google_web_search",
}
_FORMS = {tool: form for form, tools in _TOOLS.items() for tool in tools.split()}
_PATH_KEYS = ("file_path", "notebook_path", "absolute_path", "path", "dir_path")
_PATCHED_PATH = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_PATCH_COMMAND = re.compile(r"(?:cd \S+ *&& *)?apply_patch\b")


class Call(NamedTuple):
    form: str
    text: str
    arguments: str
    command: str
    paths: tuple[str, ...]


def describe_call(tool: str, given: Any) -> Call:
    given = _cleaned(parse_or_keep(given))
    arguments = "" if given is None else json.dumps(given, ensure_ascii=False)
    form = form_of(tool)
    if form == "shell" and (command := _command_in(given)):
        if not _PATCH_COMMAND.match(command):
            return Call(form, command, arguments, command, ())
        return Call("edit", command, arguments, "", tuple(_PATCHED_PATH.findall(command)))
    if form == "edit" and value_at(given, "command") == "view":
        form = "read"
    text = _readable(given)
    paths = [path] if (path := text_at(given, *_PATH_KEYS)) else []
    if tool == "apply_patch":
        paths = _PATCHED_PATH.findall(text)
    return Call(form, text, arguments, "", tuple(paths))


def form_of(tool: str) -> str:
    return _FORMS.get(tool.lower(), "other")


def _cleaned(value: Any) -> Any:
    """String by string, so that what is left is still JSON."""
    if isinstance(value, dict):
        return {kept_text(key): _cleaned(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_cleaned(inner) for inner in value]
    return without_injected(kept_text(value)) if isinstance(value, str) else value


def _command_in(given: Any) -> str:
    command = given.get("command", given.get("cmd")) if isinstance(given, dict) else given
    match command:
        case str():
            return command
        case [str(), "-c" | "-lc" | "-Command", str(script)]:
            return script
        case ["apply_patch", str(patch)]:
            return f"apply_patch\n{patch}"
        case list():
            return shlex.join(map(str, command))
    return ""


def _readable(given: Any) -> str:
    if not isinstance(given, dict):
        return "" if given is None else text_or_json(given)
    shown = {name: text_or_json(value) for name, value in given.items()}
    return "\n".join(
        f"{name}:\n{value}" if "\n" in value else f"{name}: {value}"
        for name, value in shown.items()
    )
