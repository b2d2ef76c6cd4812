from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ingest.documents import Document, Skipped, TextFile
from ingest.readers import prose
from ingest.readers.file_types import is_rule_file
from ingest.readers.frontmatter import Frontmatter, comparable_key
from ingest.readers.outline import Outline
from ingest.readers.rules import naming
from ingest.readers.rules.scopes import Scope, find_scope, governed_folder, other_keys
from ingest.readers.rules.sections import Heading, Section, split_sections, without_rule_imports
from ingest.readers.rules.segments import split_segments
from kb.errors import InvalidInput
from kb.markup.managed_block import without_block

MAX_RULES_IN_FILE = 2000


@dataclass(frozen=True)
class Rule:
    document: Document
    # Equal for two rules that say the same thing about the same files.
    identity: tuple[str, ...]


def holds_rules(path: str, frontmatter: Frontmatter) -> bool:
    if is_rule_file(path):
        return True
    # Nuxt's pages share the extension of Cursor's rules, but not their frontmatter.
    keys = set(map(comparable_key, frontmatter.values))
    return path.lower().endswith(".mdc") and bool(keys & {"globs", "alwaysapply"})


def read_rules(file: TextFile) -> list[Rule]:
    names: Counter[str] = Counter()
    rules = (
        rule
        for frontmatter, text in split_segments(without_block(file.text))
        for rule in _read_segment(file.path, frontmatter, text, names)
    )
    first_rules = list(islice(rules, MAX_RULES_IN_FILE + 1))
    if len(first_rules) > MAX_RULES_IN_FILE:
        raise InvalidInput(f"The file has more than {MAX_RULES_IN_FILE:,} rules; split it.")
    return first_rules


def without_repeats(files: Mapping[str, list[Rule]]) -> dict[str, list[Document | Skipped]]:
    """Each file's instructions that no earlier file holds, or the reason it has none."""
    first_seen_in: dict[tuple[str, ...], str] = {}
    results: dict[str, list[Document | Skipped]] = {}
    for path, rules in files.items():
        results[path] = []
        for rule in rules:
            if rule.identity not in first_seen_in:
                first_seen_in[rule.identity] = path
                results[path].append(rule.document)
        if not rules:
            results[path] = [Skipped(path, "It has no rules of its own.")]
        elif not results[path]:
            original = first_seen_in[rules[0].identity]
            results[path] = [Skipped(path, f"Its rules are already in {original}.")]
    return results


def _read_segment(
    path: str, frontmatter: Frontmatter, text: str, names: Counter[str]
) -> Iterator[Rule]:
    outline = Outline(without_rule_imports(text))
    sections = split_sections(outline)
    scope = find_scope(path, frontmatter)
    implied = None if governed_folder(path) else _introduced_title(sections)
    for section in sections:
        name = naming.section_name(outline, section)
        title = naming.section_title(path, outline, section, implied=implied)
        document = Document(
            key=f"{path}#{naming.unique_name(name, section.body, names)}",
            path=path,
            kind="instruction",
            title=title,
            body=f"{section.body}\n",
            description=prose.first_sentence(outline, section.blocks) or title,
            status="candidate",
            fields=_fields(scope, frontmatter),
        )
        yield Rule(document, _identity(scope, section))


def _introduced_title(sections: list[Section]) -> Heading | None:
    """The file's title, if it has text of its own and so already names a rule."""
    own = (section.headings[-1] for section in sections if section.headings)
    return next((heading for heading in own if heading.is_title), None)


def _fields(scope: Scope, frontmatter: Frontmatter) -> dict[str, Any]:
    fields: dict[str, Any] = {"placement": scope.placement, "when": scope.when}
    if scope.paths:
        fields["paths"] = list(scope.paths)
    if others := other_keys(frontmatter):
        fields["frontmatter"] = others
    return fields


def _identity(scope: Scope, section: Section) -> tuple[str, ...]:
    """A file's title is left out: copies are often headed with their own file's name."""
    where = scope.when if scope.placement == "search" else ",".join(sorted(scope.paths))
    headings = [heading.text.casefold() for heading in section.headings if not heading.is_title]
    return (scope.placement, where, *headings, prose.flattened(section.body))
