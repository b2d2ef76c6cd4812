import random
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from kb.access import get_artifact
from kb.actions.artifacts import EditConflict
from kb.actions.tree import move_artifact, restore_from_trash, trash_artifact
from kb.errors import InvalidInput, NotAllowed
from kb.models import Artifact, Citation, Link


def test_any_body_survives_saving_byte_for_byte(admin, make_page, edit_page):
    pieces = [*"\r\n\t \ufeff\u2028\x0c\x7f\\'\"%é漢😀", "e\u0301", "\r\n", "[[A]]", "---\n", "<b>"]
    chance = random.Random(1)
    page = make_page()
    for _ in range(40):
        body = "".join(chance.choices(pieces, k=chance.randint(0, 40)))
        page = edit_page(page, body=body)
        stored = get_artifact(admin, page.pk)
        assert stored.body == stored.head.body == body


@pytest.mark.parametrize(
    "changes",
    [
        {"title": " "},
        {"title": None},
        {"body": "a\x00"},
        {"body": "\ud800"},
        {"body": "a" * 2_000_001},
        {"body": "[[a]] " * 10_001},
        {"tags": "one"},
        {"fields": []},
        {"fields": {"a": float("nan")}},
        {"kind": "poem"},
        {"status": "accepted"},
    ],
)
def test_bad_content_is_refused_in_one_line(make_page, edit_page, changes):
    page = make_page()
    with pytest.raises(InvalidInput, match=r"\A[^\n]+\Z"):
        edit_page(page, **changes)
    assert page.revisions.count() == 1


def test_a_conflict_keeps_the_first_save(make_page, edit_page):
    page = make_page(body="a")
    edit_page(page, body="first")
    with pytest.raises(EditConflict) as conflict:
        edit_page(page, body="second")
    assert (conflict.value.current.body, conflict.value.current.version) == ("first", 2)


def test_saving_no_change_writes_no_revision(make_page, edit_page):
    assert edit_page(make_page(body="a"), body="a").version == 1


def test_a_revision_never_changes(make_page):
    with pytest.raises(NotAllowed):
        make_page().head.save()


def test_the_tree_has_no_loops_and_no_foreign_parents(admin, make_page, other_space):
    top = make_page()
    for parent in [top, make_page(parent_id=top.pk), make_page(space=other_space)]:
        with pytest.raises(InvalidInput):
            move_artifact(actor=admin, artifact_id=top.pk, parent_id=parent.pk)


def test_trashing_a_page_lifts_its_children(admin, make_page):
    top = make_page()
    middle = make_page(parent_id=top.pk)
    child = make_page(parent_id=middle.pk)
    trash_artifact(actor=admin, artifact_id=middle.pk)
    assert get_artifact(admin, child.pk).parent == top
    assert restore_from_trash(actor=admin, artifact_id=middle.pk).parent == top


def at_once(*calls):
    barrier = Barrier(len(calls))

    def run(call):
        try:
            barrier.wait(30)
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


@pytest.mark.django_db(transaction=True)
def test_simultaneous_writers_lose_nothing(make_page, edit_page):
    page = make_page(body="a\nb\n")
    at_once(lambda: edit_page(page, body="A\nb\n"), lambda: edit_page(page, body="a\nB\n"))
    assert Artifact.objects.get(pk=page.pk).body == "A\nB\n"

    def text(own, other):
        return f'{own}\n\nSee [[{other}]].[^1]\n\n[^1]: [[{other}]] "old words"'

    for number in range(4):
        left, right = f"Left {number}", f"Right {number}"
        one, two = at_once(
            lambda a=left, b=right: make_page(a, f"old words [[{b}]]"),
            lambda a=left, b=right: make_page(b, f"old words [[{a}]]"),
        )
        assert not Link.objects.current().filter(target=None).exists()
        one = edit_page(one, body=text("old words", right))
        two = edit_page(two, body=text("old words", left))
        at_once(
            lambda p=one, other=right: edit_page(p, body=text("new", other).replace("old", "o*ld")),
            lambda p=two: edit_page(p, body=p.body + "\n\nMore."),
        )
        at_once(
            lambda p=one: edit_page(Artifact.objects.get(pk=p.pk), body="Gone."),
            lambda p=two: edit_page(p, description="Edited meanwhile."),
        )
        assert Citation.objects.current().get(artifact=two).verdict == "stale"
