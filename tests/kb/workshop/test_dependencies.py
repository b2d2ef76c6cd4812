import random
from graphlib import TopologicalSorter

import pytest

from kb.actions.changesets import open_changeset, undo_changeset
from kb.actions.tree import restore_from_trash, trash_artifact
from kb.actions.workshop import add_dependency, remove_dependency
from kb.errors import InvalidInput
from kb.linking.rows import links_of
from kb.models import Artifact, Link
from kb.workshop.dependencies import cycle_through, refuse_cycles
from kb.workshop.neighbours import neighbours_of


def needing(*titles):
    return "\n\n".join(f"depends on: [[{title}]]" for title in titles)


@pytest.fixture
def item(make_page):
    return lambda title, *needs, **more: make_page(title, needing(*needs), kind="workshop", **more)


def test_a_cycle_is_refused_by_name(admin, item, edit_page):
    first, _, third = item("A"), item("B", "A"), item("C", "B")
    with pytest.raises(InvalidInput, match="“A” → “C” → “B” → “A”"):
        edit_page(first, body=needing("C"))
    with pytest.raises(InvalidInput, match="“A” → “C” → “B” → “A”"):
        add_dependency(actor=admin, artifact_id=first.pk, needed_id=third.pk)
    assert Artifact.objects.get(pk=first.pk).version == 1


def test_nothing_depends_on_itself(item):
    with pytest.raises(InvalidInput, match="“A” → “A”"):
        item("A", "A")


def test_a_red_link_cannot_heal_into_a_cycle(item, edit_page):
    item("A", "Later")
    with pytest.raises(InvalidInput, match="“later” → “A” → “later”"):
        item("later", "A")
    other = item("Other", "A")
    for changes in ({"title": "Later"}, {"aliases": ["Later"]}):
        with pytest.raises(InvalidInput, match="cycle"):
            edit_page(other, **changes)


def test_a_page_without_dependencies_costs_no_query(item, make_page, django_assert_num_queries):
    item("A")
    page = make_page(body="extends: [[A]]")
    links = links_of(page.head)
    with django_assert_num_queries(0):
        refuse_cycles(page, links)


def test_an_imported_cycle_stays_importable_and_editable(import_files, edit_page):
    files = {"a.md": f"# A\n\n{needing('B')}", "b.md": f"# B\n\n{needing('A')}"}
    import_files(files)
    import_files({**files, "a.md": files["a.md"] + "\n\nMore."})
    page = edit_page(Artifact.objects.get(title="A"), description="Edited.")
    assert (page.version, cycle_through(page)) == (3, "“A” → “B” → “A”")


def test_an_undo_may_bring_a_cycle_back(admin, space, item, edit_page):
    second, first = item("B"), item("A", "B")
    changeset = open_changeset(actor=admin, space=space, kind="import")
    edit_page(first, actor=admin.within(changeset), body="")
    edit_page(second, body=needing("A"))
    assert undo_changeset(actor=admin, changeset_id=changeset.pk).reverted == [first]


def test_a_cycle_out_of_the_trash_is_shown(admin, item, edit_page, editor, browse):
    third, second, _ = item("C"), item("B", "C"), item("A", "B")
    trash_artifact(actor=admin, artifact_id=second.pk)
    edit_page(third, body=needing("A"))
    restore_from_trash(actor=admin, artifact_id=second.pk)
    assert "“B” → “C” → “A” → “B”" in browse(editor).get(second.get_absolute_url()).text


def test_no_order_of_edits_makes_a_cycle(item, edit_page):
    chance, names, pages, refused = random.Random(3), "ABCDEFGH", [], 0
    for _ in range(70):
        title, needs = chance.choice(names), chance.sample(names, chance.randint(0, 2))
        try:
            if len(pages) < 3 or chance.random() < 0.15:
                pages.append(item(title, *needs))
            else:
                changes = chance.choice([{"title": title}, {"body": needing(*needs)}])
                edit_page(Artifact.objects.get(pk=chance.choice(pages).pk), **changes)
        except InvalidInput:
            refused += 1
        graph = TopologicalSorter()
        for edge in Link.objects.current().exclude(target=None).values_list("artifact", "target"):
            graph.add(*edge)
        graph.prepare()
    assert 0 < refused < 60


def test_only_unfinished_items_block(admin, item, make_page):
    busy, _, _ = item("Busy"), item("Done", fields={"state": "closed"}), make_page("Note")
    waiting = item("Waiting", "Busy", "Done", "Note", "Absent")
    found = neighbours_of(admin, [busy, waiting])
    assert len(found[waiting.pk].needs) == 4
    assert [each.page for each in found[waiting.pk].blockers] == [busy]
    assert [each.page for each in found[busy.pk].blocked] == [waiting]


def test_adding_and_removing(admin, item, other_space):
    written, added, page = item("Written"), item("Odd ]] | title"), item("Page", "Written")
    at = {"actor": admin, "artifact_id": page.pk}
    for needed in (written, added, added):
        page = add_dependency(**at, needed_id=needed.pk)
    assert [link.target for link in links_of(page.head)] == [written, added]
    assert page.version == 2
    assert remove_dependency(**at, key=f"page:{added.pk}").fields == {}
    with pytest.raises(InvalidInput, match="written in the item"):
        remove_dependency(**at, key="name:written")
    with pytest.raises(InvalidInput, match="own space"):
        add_dependency(**at, needed_id=item("Foreign", space=other_space).pk)
