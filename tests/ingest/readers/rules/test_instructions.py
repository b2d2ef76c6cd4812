import pytest

from ingest.documents import Skipped

TESTS = "## Tests\n\nRun them.\n\n```sh\n# not a heading\n```\n\n"
STYLE = "Style\n-----\n\n### Python\n\n- Use ruff.\n\n### Go\n\n- Use gofmt.\n\n"


def test_one_candidate_per_section_in_order(read):
    text = f"# CLAUDE.md\n\nBe brief.\n\n{TESTS}{STYLE}## Empty\n\n## Never push to main\n"
    rules = read({"CLAUDE.md": text})
    assert {(rule.kind, rule.status) for rule in rules} == {("instruction", "candidate")}
    assert [(rule.title, rule.body) for rule in rules] == [
        ("Be brief", "Be brief.\n"),
        ("Tests", "Run them.\n\n```sh\n# not a heading\n```\n"),
        ("Style: Python", "- Use ruff.\n"),
        ("Style: Go", "- Use gofmt.\n"),
        ("Never push to main", "Never push to main\n"),
    ]


def test_keys_survive_additions_and_moves(read):
    before = read({"AGENTS.md": f"# Rules\n{TESTS}{STYLE}"})
    after = read({"AGENTS.md": f"# Renamed\n## Docs\n### Go\nNew.\n\n{STYLE}{TESTS}"})
    assert before[0].key == "AGENTS.md#tests"
    assert {(r.key, r.body) for r in before} < {(r.key, r.body) for r in after}


def test_repeated_headings_get_their_own_keys(read):
    assert len({rule.key for rule in read({"AGENTS.md": "## A\nOne.\n## A\nTwo."})}) == 2


def test_without_headings_each_block_is_a_rule(read):
    blocks = ["Never mock.\n", "Run:\n\n```\nmake\n\nmake test\n```\n", "Prefer:\n\n- a\n\n- b\n"]
    assert [rule.body for rule in read({".cursorrules": "\n".join(blocks)})] == blocks


@pytest.mark.parametrize(
    ("path", "text", "title"),
    [
        ("src/api/AGENTS.md", TESTS, "src/api: Tests"),
        ("src/api/AGENTS.md", f"# The API\n{TESTS}", "The API: Tests"),
        (".cursor/rules/010-react-hooks.mdc", TESTS, "React hooks: Tests"),
    ],
)
def test_a_title_names_its_subject(read_one, path, text, title):
    assert read_one(text, path).title == title


def test_a_section_takes_its_link_definitions_along(read):
    first, _ = read({"AGENTS.md": "## A\nSee [the guide][g].\n## B\nText.\n\n[g]: guide.md\n"})
    assert first.body == "See [the guide][g].\n\n[g]: guide.md\n"


@pytest.mark.parametrize(
    ("path", "frontmatter", "placement", "paths"),
    [
        ("agents.md", "", "always", None),
        (".claude/CLAUDE.md", "", "always", None),
        (".github/copilot-instructions.md", "", "always", None),
        ("src/api/GEMINI.md", "", "paths", ["src/api/**"]),
        (".claude/rules/a.md", "", "always", None),
        (".claude/rules/a.md", "paths:\n  - src/**\n  - *.py", "paths", ["src/**", "*.py"]),
        (".cursor/rules/a.mdc", "globs: *.py\nalwaysApply: true", "always", None),
        (".cursor/rules/a.mdc", "globs: *.{ts,tsx}, a/**", "paths", ["*.{ts,tsx}", "a/**"]),
        (".cursor/rules/a.mdc", "globs: [*.py, '*.pyi']", "paths", ["*.py", "*.pyi"]),
        (".cursor/rules/a.mdc", "globs: {a,b}", "paths", ["{a,b}"]),
        (".cursor/rules/a.mdc", "description: Releases\nglobs:\nalwaysApply: no", "search", None),
        (".cursor/rules/a.mdc", "", "search", None),
        ("web/.cursor/rules/a.mdc", "alwaysApply: True", "paths", ["web/**"]),
        ("web/.cursor/rules/a.mdc", "globs: *.ts,ui/*", "paths", ["web/**/*.ts", "web/ui/*"]),
        (".github/instructions/a.instructions.md", 'applyTo: "**/*.go"', "paths", ["**/*.go"]),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', "always", None),
        ("python.mdc", "alwaysApply: true", "always", None),
    ],
)
def test_scopes(read_one, path, frontmatter, placement, paths):
    rule = read_one(f"---\n{frontmatter}\n---\nBe brief.", path)
    assert (rule.fields["placement"], rule.fields.get("paths")) == (placement, paths)
    assert rule.body == "Be brief.\n"
    assert rule.fields["when"]


def test_each_frontmatter_block_scopes_what_follows(read):
    example = "Two:\n```\n---\nglobs: x\n---\n```\n"
    text = (
        f"---\nalwaysApply: true\n---\nOne.\n---\ndescription: In Go\nglobs: *.go\n---\n{example}"
    )
    assert [(rule.body, rule.fields) for rule in read({".cursor/rules/a.mdc": text})] == [
        ("One.\n", {"placement": "always", "when": "Always"}),
        (example, {"placement": "paths", "when": "In Go", "paths": ["*.go"]}),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "@AGENTS.md\n",
        "AGENTS.md",
        "# Claude Code rules\n\n@./AGENTS.md\n",
        f"# CLAUDE.md\n\n{TESTS}",
        "<!-- lorewell:begin -->\n## Compiled\nText.\n<!-- lorewell:end -->\n",
    ],
)
def test_a_file_with_nothing_new_is_skipped(read, text):
    rule, repeat = read({"CLAUDE.md": text, "AGENTS.md": f"# AGENTS.md\n{TESTS}"})
    assert rule.key == "AGENTS.md#tests"
    assert isinstance(repeat, Skipped)


def test_the_same_rule_for_another_scope_is_kept(read):
    assert len({rule.key for rule in read({"AGENTS.md": TESTS, "api/AGENTS.md": TESTS})}) == 2


@pytest.mark.parametrize("path", ["docs/agents.md", ".cursor/rules/README.md", "content/page.mdc"])
def test_pages_about_agents_are_notes(read_one, path):
    assert read_one(TESTS, path).kind == "note"


def test_a_file_with_too_many_rules_is_skipped(read):
    assert read({"AGENTS.md": "## A\nOne.\n" * 2001}) == [
        Skipped("AGENTS.md", "The file has more than 2,000 rules; split it.")
    ]


def test_a_comment_is_no_rule_but_an_unclosed_one_loses_nothing(read_one):
    rule = read_one("<!-- lint off -->\n## Tests\n<!-- oops\nRun them.", "AGENTS.md")
    assert rule.body == "<!-- oops\nRun them.\n"
