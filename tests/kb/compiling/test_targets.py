import posixpath
import re

import pytest
from ruamel.yaml import YAML

from kb.actions.approval import mark_verified
from kb.actions.pins import MOST_PINS, pin_page
from kb.compiling.folder import folder_sheets
from kb.compiling.formats.skills import MOST_SKILLS
from kb.compiling.library import Library
from kb.compiling.paths import INDEX
from kb.compiling.setting import Setting
from kb.compiling.sheets import files_of
from kb.compiling.targets import FORMATS
from kb.errors import InvalidInput
from kb.models import Artifact, Pin, Revision, Status
from lorewell_client.agent_files.places import is_writable
from lorewell_client.agent_files.recipe import Recipe
from lorewell_client.agent_files.survey import Survey
from lorewell_client.agent_files.targets import TARGET_NAMES
from tests.compiled_files import add_many, reachable

AWKWARD = "a: b #c \"d\" 'e' --- <f> \\ \x7f\x85 é"


def frontmatter(content):
    """Ends at any three hyphens, as the least careful agent has it."""
    return YAML(typ="safe").load(content.decode().split("---")[1])


def loaded(compiled):
    return {p: text.decode() for p, text in compiled.files.items() if not p.startswith(".lorewell")}


def holders(compiled, words):
    return sorted(path for path, text in loaded(compiled).items() if words in text)


def assert_chains_fit(sizes):
    for path in sizes:
        above = [size for one, size in sizes.items() if path.startswith(one[: -len("AGENTS.md")])]
        assert sum(above) + 2 * (len(above) - 1) <= 32 * 1024, path


def test_five_thousand_instructions_fit_every_target(
    admin, editor, agent, space, rule, make_page, edit_page
):
    def in_folders(number):
        folders = ["src", "src/api", "src/api/v2", f"apps/a{number % 300}"]
        glob = f"*.e{number % 7}" if number % 5 == 4 else f"{folders[number % 5]}/**"
        return {"placement": "paths", "paths": [glob]}

    edit_page(rule("Kept", "Approved words."), actor=editor, title="SECRET", body="SECRET")
    make_page("SECRET", "SECRET", kind="instruction", actor=agent)
    for status in (Status.RETIRED, Status.SUPERSEDED, Status.REJECTED, Status.CANDIDATE):
        add_many(space, 5, "instruction", "SECRET", status=status)
    always = add_many(space, 2999, "instruction", "Begin. " * 40)
    by_path = add_many(space, 1500, "instruction", "Here. " * 40, in_folders)
    skills = add_many(space, 500, "instruction", "Steps.", lambda n: {"placement": "skill"})
    for page in (always[-1], by_path[-1], by_path[-2], skills[-1]):
        pin_page(actor=admin, artifact_id=page.pk)
    library = Library(admin, space)
    files = files_of(Recipe((space.slug,)), folder_sheets(library), library.attachments)
    folder = {path: content.decode() for path, content in files.items()}
    assert len(library.pages) == 5000
    assert "SECRET" not in "".join(folder.values())
    assert {page.path for page in library.pages} <= linked_from(INDEX, folder[INDEX]) <= {*folder}

    outputs = {}
    for target in TARGET_NAMES:
        shared = outputs["agents"] if target == "claude" else None
        setting = Setting(library, Recipe(targets=(target,)), Survey(), shared)
        outputs[target] = FORMATS[target].build(setting)
        sheets = outputs[target].sheets
        texts = {sheet.path: sheet.text for sheet in sheets}
        main = sheets[0]
        limits = {"skills": (500, 15_000), "claude-skills": (500, 15_000), "llms": (500, 50_000)}
        most_lines, most_bytes = limits.get(target, (200, 25_000))
        for sheet in sheets:
            assert len(sheet.text.splitlines()) <= most_lines, sheet.path
            assert len(sheet.content) <= most_bytes, sheet.path
        assert main.size.lines > most_lines * 0.8 or main.size.bytes > most_bytes * 0.6
        assert_chains_fit({s.path: len(s.content) for s in sheets if s.path.endswith("AGENTS.md")})
        for number in (2998, 1499, 1498, 499):
            assert re.search(rf"instruction {number}\b", main.text), (target, number)
        assert "SECRET" not in "".join(texts.values())
        assert INDEX in linked_from(main.path, main.text) <= {*folder, *texts}
        assert "skills" not in target or len(sheets) == MOST_SKILLS + 2
        assert setting.warnings == []


def test_the_server_builds_the_targets_that_the_client_knows():
    assert tuple(FORMATS) == TARGET_NAMES


def linked_from(path, text):
    """Quicker than `reachable`, which parses every file."""
    addresses = re.findall(r"\]\(([^)#]+)", text)
    return {posixpath.normpath(posixpath.join(posixpath.dirname(path), one)) for one in addresses}


@pytest.fixture
def three_rules(rule, scoped):
    rule("Tests", "Run them always.")
    scoped("API", "Version the API.", "src/api/**")
    scoped("SQL", "Review the SQL.", "*.sql", "db/**/*.{up,down}")


@pytest.mark.parametrize(
    ("target", "always", "api", "sql"),
    [
        ("agents", "AGENTS.md", "src/api/AGENTS.md", None),
        ("gemini", "GEMINI.md", "src/api/GEMINI.md", None),
        (
            "claude-rules",
            *(f".claude/rules/lorewell{n}.md" for n in ("", "-src-api", "-sql-db-up-down")),
        ),
        (
            "cursor",
            *(f".cursor/rules/lorewell{n}.mdc" for n in ("", "-src-api", "-sql-db-up-down")),
        ),
    ],
)
def test_a_target_by_itself_holds_each_rule_once(three_rules, compile_to, target, always, api, sql):
    compiled = compile_to(target)

    assert holders(compiled, "Run them always.") == [always]
    assert holders(compiled, "Version the API.") == [api]
    assert holders(compiled, "Review the SQL.") == [sql] * bool(sql)
    assert ".lorewell/rules/sql.md" in reachable(compiled.files, always)


def test_together_no_agent_loads_a_rule_twice(three_rules, compile_to):
    compiled = compile_to("all")

    assert holders(compiled, "Run them always.") == ["AGENTS.md"]
    assert holders(compiled, "Version the API.") == ["src/api/AGENTS.md"]
    claude, cursor, copilot = holders(compiled, "Review the SQL.")
    assert holders(compiled, "\n@AGENTS.md\n") == ["CLAUDE.md", "src/api/CLAUDE.md"]
    assert holders(compiled, "\n@./AGENTS.md\n") == ["GEMINI.md", "src/api/GEMINI.md"]
    globs = ["**/*.sql", "db/**/*.up", "db/**/*.down"]
    assert frontmatter(compiled.files[claude]) == {"paths": globs}
    assert frontmatter(compiled.files[copilot]) == {"applyTo": ",".join(globs)}
    assert "\nglobs: db/**/*.up,**/*.sql,db/**/*.down\n" in loaded(compiled)[cursor]
    for path in loaded(compiled):
        reachable(compiled.files, path)
    assert compile_to("all", loaded(compiled)).files == compiled.files


def test_hand_written_files_are_neither_repeated_nor_imported_twice(import_files, compile_to):
    own = {
        "CLAUDE.md": "See @AGENTS.md\n\n## Commits\n\nKeep every commit small.\n",
        "src/CLAUDE.md": "## Types\n\nAnnotate every single function.\n",
        ".cursor/rules/py.mdc": "---\nglobs: *.py\n---\n## Style\n\nFormat all code with ruff.\n",
    }
    import_files(own, approve=True)

    compiled = compile_to("claude,claude-rules,cursor", own)

    assert list(loaded(compiled)) == ["AGENTS.md", "src/AGENTS.md", ".claude/rules/lorewell-py.md"]
    assert [warning.partition(",")[0] for warning in compiled.warnings] == [
        "CLAUDE.md repeats 2 rules of AGENTS.md"
    ]


@pytest.mark.parametrize("hand_written", [0, 14_000, 31_000])
def test_no_chain_of_files_passes_codexs_limit(space, compile_to, hand_written):
    def nested(number):
        return {"placement": "paths", "paths": ["/".join("abcdefgh"[: number % 8 + 1]) + "/**"]}

    add_many(space, 60, "instruction", "規則" * 150)
    add_many(space, 320, "instruction", "規則" * 150, nested)
    own = {"a/b/other/AGENTS.md": "x" * hand_written, "a/AGENTS.md": "Mine.\n" * 100}

    files = own | loaded(compile_to("agents", own))

    assert_chains_fit({path: len(text.encode()) for path, text in files.items()})
    assert (
        ("規則" in files["a/b/AGENTS.md"])
        if hand_written < 31_000
        else "index.md" in files["AGENTS.md"]
    )


def test_no_scope_or_title_breaks_frontmatter_or_leaves_its_place(rule, scoped, compile_to):
    folders = ["..", "../x", "/../etc", "a/../..", ".git", "a/.GIT", "git~1", "C:", "C:\\x", "~"]
    folders += ["a./b", "dist", "nul", "AGENTS.md", ".lorewell", "x" * 300, AWKWARD, "Src", "src"]
    for glob in [*(f"{folder}/**" for folder in folders), "*.c", "true", "[a", "{a,b}" * 9, "!x"]:
        scoped(f"../{AWKWARD}", "Text.", glob)
    for title in (AWKWARD, "Lessons", "部署", "--a--" * 90, "--a--" * 90):
        rule(title, "Steps.", placement="skill", when=AWKWARD * 50)

    compiled = compile_to("all")

    assert all(map(is_writable, compiled.files))
    assert [path for path in compiled.files if path.endswith("/AGENTS.md")] == ["Src/AGENTS.md"]
    tops = {p: frontmatter(text) for p, text in compiled.files.items() if text.startswith(b"---")}
    cursor = [top for path, top in tops.items() if path.endswith(".mdc")]
    assert len(cursor) == len(folders) + 2
    assert all(isinstance(top["globs"], str) and top["alwaysApply"] is False for top in cursor)
    skills = {path: top for path, top in tops.items() if path.startswith(".agents/")}
    assert len(skills) == 7
    for path, top in skills.items():
        assert path == f".agents/skills/{top['name']}/SKILL.md"
        assert re.fullmatch(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*", top["name"])
        assert re.fullmatch(r"[^<>]{1,1024}", top["description"])


def test_a_skill_that_would_be_run_or_is_too_long_is_linked(rule, compile_to):
    rule("Plain", "Tag it.", placement="skill", when="When releasing")
    rule("Run !`id`", "Now !`date` and $ARGUMENTS.", placement="skill")
    rule("Long", "Step.\n" * 600, placement="skill")

    compiled = compile_to("claude-skills")

    skills = {path.split("/")[2]: text for path, text in loaded(compiled).items()}
    assert "Call `remember`" in skills["lorewell-lessons"]
    assert 'description: "Plain. Applies: When releasing"' in skills["lorewell-plain"]
    assert skills["lorewell-plain"].endswith("Tag it.\n")
    assert not re.search(r"\s!`|\$ARG|Step\.", "".join(s.split("---")[2] for s in skills.values()))
    assert "(../../../.lorewell/rules/run-id.md)" in skills["lorewell-run-id"]
    assert [entry.title for entry in compiled.left_out] == ["Long"]


def test_llms_txt_has_only_links_under_its_sections(three_rules, rule, compile_to):
    rule("A [b] c", "Text.")

    text = compile_to("llms", is_explicit=True).text

    top, *sections = text.split("\n## ")
    assert top.startswith("# Payments\n\n> This is the team's memory")
    assert "1. Before you start" in top
    lines = [line for section in sections for line in section.splitlines()[1:] if line]
    assert len(lines) == 5
    assert all(re.fullmatch(r"- \[[^\]]+\]\([^)]+\)(: .+)?", line) for line in lines)


def test_pins_come_first_in_their_order(admin, rule, make_page, compile_to):
    first, second, long = rule("First", "A."), rule("Second", "B."), rule("Long", "Step.\n" * 300)
    for page in (long, first):
        pin_page(actor=admin, artifact_id=page.pk)
    pin_page(actor=admin, artifact_id=second.pk, position=2)

    text = compile_to("agents").text

    assert re.findall(r"^(?:### |- \[)(\w+)", text, re.MULTILINE) == ["Long", "Second", "First"]
    with pytest.raises(InvalidInput, match="Only an approved page"):
        pin_page(actor=admin, artifact_id=make_page("Note").pk)


def test_pins_are_limited_to_what_every_target_has_room_for(admin, space, compile_to):
    *pages, extra = add_many(space, MOST_PINS + 1, "instruction", "規則" * 9000)
    Revision.objects.update(title="規" * 500, description="則" * 999)
    Pin.objects.bulk_create(Pin(artifact=page, position=at) for at, page in enumerate(pages, 1))

    with pytest.raises(InvalidInput, match="may pin 20 pages"):
        pin_page(actor=admin, artifact_id=extra.pk)
    assert compile_to("all", is_explicit=True).warnings == []
    Artifact.objects.filter(pk=pages[0].pk).update(status=Status.RETIRED)
    pin_page(actor=admin, artifact_id=extra.pk)


def test_spaces_share_the_room_and_a_rule_that_both_have(space, other_space, rule, compile_to):
    for one in (space, other_space):
        rule("Secrets", "Commit none.", space=one)
        add_many(one, 100, "instruction", f"Of {one.slug}.")

    compiled = compile_to("agents", spaces=[space, other_space])

    own, shared = compiled.text.count("Of payments."), compiled.text.count("Of hiring.")
    assert own > 20 < shared
    assert compiled.text.count("Commit none.") == 1
    assert compiled.left_out[-1].reason == "Payments has the same rule."
    assert ".lorewell/spaces/hiring/rules/instruction-99.md" in reachable(compiled.files)


def test_a_stale_rule_is_labelled_until_it_is_verified(
    admin, rule, make_page, edit_page, compile_to
):
    origin = make_page("Incident", "It was 40.")
    pool = rule("Pool", "Keep 40.\n\nDerived from: [[Incident]]")
    before = compile_to("agents").files
    edit_page(origin, body="It was 80.")

    assert "### Pool\nMay be out of date" in compile_to("agents").text
    mark_verified(actor=admin, artifact_id=pool.pk, version=1)
    assert compile_to("agents").files == before
