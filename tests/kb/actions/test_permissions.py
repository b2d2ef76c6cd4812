import importlib
import inspect
import pkgutil
import random
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.utils import timezone

import kb.actions
from kb.access import Actor
from kb.actions import (
    accounts,
    approval,
    arranging,
    artifacts,
    bulk,
    changesets,
    comments,
    contracts,
    decisions,
    drafts,
    evidence,
    feedback,
    hand_edits,
    imported,
    imported_comments,
    invitations,
    memberships,
    new_pages,
    notifications,
    ownership,
    passwords,
    people,
    pins,
    private_spaces,
    proposals,
    questions,
    remembering,
    repositories,
    restoring,
    spaces,
    submissions,
    tokens,
    tree,
    uploads,
    watching,
    workshop,
    workshop_alternatives,
    workshop_closing,
    workshop_expiry,
)
from kb.content import Content
from kb.errors import InvalidInput, LorewellError, NotAllowed, NotFound
from kb.models import Artifact, AuditEvent, Notification, Role, Source, Space, Token, User
from kb.stamps import NO_STAMP
from kb.workshop.drafts import Outcome


@pytest.fixture
def actors(reader, contributor, editor, maintainer, agent, outsider, space, other_space):
    return {
        "reader": reader,
        "contributor": contributor,
        "editor": editor,
        "maintainer": maintainer,
        "agent": agent,
        "dream": Actor.dreaming(space),
        "outsider": outsider,
        "foreign dream": Actor.dreaming(other_space),
        "nobody": Actor(None),
    }


@pytest.fixture
def world(admin, space, make_page):
    def within():
        return admin.within(changesets.open_changeset(actor=admin, space=space, kind="import"))

    def proposal(page):
        changes = {"body": "Proposed."}
        return proposals.propose(actor=admin, artifact_id=page.pk, base_version=1, changes=changes)

    plain, steering = within(), within()
    note = make_page("Note", "Words.", actor=plain)
    rule = make_page("Rule", "See [[Note]].", kind="instruction", actor=steering)
    return SimpleNamespace(
        space=space,
        note=note,
        rule=rule,
        draft=make_page("Draft", kind="instruction", status="candidate"),
        task=make_page("Task", kind="workshop", fields={"alternatives": ["A"]}),
        lapsed=make_page("Lapsed", kind="workshop", status="retired"),
        entity=make_page("Entity", kind="entity", actor=Actor.dreaming(space)),
        trashed=tree.trash_artifact(actor=admin, artifact_id=make_page("Old").pk),
        edited=artifacts.edit_artifact(actor=admin, artifact_id=make_page("Edited").pk, **EDIT),
        candidate=make_page("Candidate", status="candidate"),
        plain=plain.changeset,
        steering=steering.changeset,
        for_note=proposal(note),
        for_rule=proposal(rule),
        source=Source.objects.create(space=space, kind="folder", name="docs", locator="docs"),
        user=User.objects.create(name="New", email="new@example.com"),
    )


def on(page, action, **arguments):
    return lambda a, w: action(actor=a, artifact_id=getattr(w, page).pk, **arguments)


def in_space(action, **arguments):
    return lambda a, w: action(actor=a, space=w.space, **arguments)


def saving_a_question(actor, world):
    questions.save_question(actor=actor, space=world.space, text="Why?", answer_ids=[world.note.pk])


def removing_a_question(actor, world):
    saved = world.space.saved_questions.create(text="Why?")
    questions.remove_question(actor=actor, space=world.space, question_id=saved.pk)


def removing_a_repository(actor, world):
    listed = world.space.repositories.create(name="example.com/app")
    repositories.remove_repository(actor=actor, space=world.space, repository_id=listed.pk)


def in_source(action, **arguments):
    return lambda a, w: action(actor=a, source=w.source, **arguments)


def deciding(proposal, action):
    return lambda a, w: action(actor=a, proposal_id=getattr(w, proposal).pk)


def proposing(operation, **arguments):
    def act(a, w):
        return proposals.propose(
            actor=a,
            artifact_id=w.rule.pk,
            base_version=1,
            operation=operation,
            evidence=[{"target": f"page:{w.note.pk}", "quote": "Words."}],
            absorbing={w.note.pk: 1},
            successor_id=w.note.pk,
            **arguments,
        )

    return act


def together(page, *, accept):
    def act(a, w):
        items = [decisions.Seen("page", getattr(w, page).pk, (1,))]
        decided = decisions.decide_together(actor=a, space=w.space, items=items, accept=accept)
        for error in decided.refused.values():
            raise error

    return act


def undoing(name):
    return lambda a, w: changesets.undo_changeset(actor=a, changeset_id=getattr(w, name).pk)


def on_comment(action, **arguments):
    def act(a, w):
        members = w.space.memberships.filter(role=Role.CONTRIBUTOR).order_by("pk")
        author = Actor(members[0].user)
        comment = comments.post_comment(actor=author, artifact_id=w.note.pk, body="Why?")
        return action(actor=a, comment_id=comment.pk, **arguments)

    return act


def revoking_an_invitation(actor, world):
    issuer = Actor(User.objects.get(is_operator=True))
    invitations.issue_invitation(actor=issuer, space=world.space, role=Role.READER)
    invitation = world.space.invitations.get()
    invitations.revoke_invitation(actor=actor, space=world.space, invitation_id=invitation.pk)


def removing_a_contract(actor, world):
    world.space.contracts.get_or_create(kind="note", defaults={"definition": {}})
    contracts.remove_contract(actor=actor, space=world.space, kind="note")


def leaving(actor, world):
    world.space.memberships.get_or_create(user=world.user, defaults={"role": Role.MAINTAINER})
    memberships.leave_space(actor=actor, space=world.space)


CITED = Content(title="New", body='So.[^1]\n\n[^1]: [[Note]] "Words."')
EDIT = {"base_version": 1, "changes": {"body": "Changed."}}
MAINTAINERS = {"maintainer"}
EDITORS = MAINTAINERS | {"editor"}
PEOPLE = EDITORS | {"contributor"}
WORKERS = PEOPLE | {"agent"}
WRITERS = PEOPLE | {"agent", "dream"}
ACTIONS = {
    "create": (in_space(artifacts.create_artifact, content=CITED), WRITERS),
    "edit a note": (on("note", artifacts.edit_artifact, **EDIT), EDITORS),
    "edit a rule": (on("rule", artifacts.edit_artifact, **EDIT), EDITORS),
    "edit a task": (on("task", artifacts.edit_artifact, **EDIT), PEOPLE | {"agent"}),
    "edit an entity": (on("entity", artifacts.edit_artifact, **EDIT), EDITORS | {"dream"}),
    "change a rule's kind": (
        on("rule", artifacts.edit_artifact, base_version=1, changes={"kind": "workshop"}),
        MAINTAINERS,
    ),
    "approve": (on("draft", approval.approve_artifact, version=1), MAINTAINERS),
    "approve together": (
        lambda a, w: approval.approve_together(actor=a, versions={w.draft.pk: 1}),
        MAINTAINERS,
    ),
    "accept a rule": (on("draft", approval.set_status, status="accepted"), MAINTAINERS),
    "retire a note": (on("note", approval.set_status, status="retired"), EDITORS),
    "retire a rule": (on("rule", approval.set_status, status="retired"), MAINTAINERS),
    "retire a task": (on("task", approval.set_status, status="retired"), PEOPLE),
    "open an item": (in_space(workshop.open_item, content=Content(title="New")), WRITERS),
    "move an item": (on("task", workshop.set_state, state="active"), WORKERS),
    "extend an item": (on("task", workshop_expiry.extend_item), WORKERS),
    "revive an item": (on("lapsed", workshop_expiry.extend_item), PEOPLE),
    "add a dependency": (
        lambda a, w: workshop.add_dependency(actor=a, artifact_id=w.task.pk, needed_id=w.note.pk),
        WORKERS,
    ),
    "remove a dependency": (on("task", workshop.remove_dependency, key="name:note"), WORKERS),
    "add an alternative": (on("task", workshop_alternatives.add_alternative, text="B"), WORKERS),
    "choose": (on("task", workshop_alternatives.choose_alternative, text="A"), WORKERS),
    "reconsider": (on("task", workshop_alternatives.reopen_alternative, text="A"), WORKERS),
    "rule out": (
        on("task", workshop_alternatives.rule_out_alternative, text="A", reason="Slow."),
        WORKERS,
    ),
    "weigh": (
        on("task", workshop_alternatives.weigh_alternative, text="B", standing="chosen"),
        WORKERS,
    ),
    "give feedback": (on("rule", feedback.give_feedback, verdict="helped"), WORKERS),
    "dismiss reports on a note": (on("note", feedback.dismiss_reports, report_ids=[]), EDITORS),
    "dismiss reports on a rule": (on("rule", feedback.dismiss_reports, report_ids=[]), MAINTAINERS),
    "remember": (in_space(remembering.remember, content=CITED), WRITERS),
    "support": (on("rule", remembering.remember_as_repeat, content=CITED), WORKERS),
    "close an item": (on("task", workshop_closing.close_item, outcome=Outcome("Done.")), WORKERS),
    "pin": (on("rule", pins.pin_page), MAINTAINERS),
    "unpin": (on("rule", pins.unpin_page), MAINTAINERS),
    "send hand edits": (in_space(hand_edits.propose_hand_edits, edits=[]), WRITERS),
    "verify": (on("note", approval.mark_verified, version=1), EDITORS),
    "move": (on("note", tree.move_artifact, parent_id=None), EDITORS),
    "trash a note": (on("note", tree.trash_artifact), EDITORS),
    "trash a rule": (on("rule", tree.trash_artifact), MAINTAINERS),
    "restore": (on("trashed", tree.restore_from_trash), EDITORS),
    "propose an edit": (proposing("edit", changes={"body": "Changed."}), WRITERS),
    "propose a merge": (proposing("merge"), WRITERS),
    "propose a successor": (proposing("supersede"), WRITERS),
    "propose retiring": (proposing("retire"), WRITERS),
    "accept a candidate": (on("candidate", decisions.accept_page, version=1), EDITORS),
    "reject a candidate": (on("candidate", decisions.reject_page, version=1), EDITORS),
    "accept a waiting rule": (on("draft", decisions.accept_page, version=1), MAINTAINERS),
    "reject a waiting rule": (on("draft", decisions.reject_page, version=1), MAINTAINERS),
    "accept candidates together": (together("candidate", accept=True), EDITORS),
    "accept rules together": (together("draft", accept=True), MAINTAINERS),
    "reject rules together": (together("draft", accept=False), MAINTAINERS),
    "accept for a note": (deciding("for_note", proposals.accept_proposal), EDITORS),
    "accept for a rule": (deciding("for_rule", proposals.accept_proposal), MAINTAINERS),
    "reject for a rule": (deciding("for_rule", proposals.reject_proposal), MAINTAINERS),
    "open a change set": (in_space(changesets.open_changeset, kind="dream"), WRITERS),
    "undo": (undoing("plain"), EDITORS),
    "undo what steers": (undoing("steering"), MAINTAINERS),
    "save a source": (in_source(evidence.save_source), EDITORS),
    "snapshot": (in_source(evidence.store_snapshot, path="a.md", text="a"), EDITORS),
    "attach": (in_source(evidence.store_attachment, path="a.png", content=b"a"), EDITORS),
    "resolve": (in_space(evidence.resolve_references), EDITORS),
    "store originals": (in_source(evidence.store_originals, texts={"a.md": "a"}), EDITORS),
    "end evidence": (in_source(evidence.end_evidence, path="a.md"), EDITORS),
    "point links": (in_source(imported.save_references), EDITORS),
    "keep a page": (on("note", imported.set_left_source, has_left=False), EDITORS),
    "stage again": (on("trashed", imported.stage_again), EDITORS),
    "add pages in bulk": (
        lambda a, w: new_pages.NewPages(actor=a.importing().within(w.plain), source=w.source),
        EDITORS,
    ),
    "import a comment": (
        lambda a, w: imported_comments.store_comment(
            actor=a, artifact=w.note, key="k", body="Why?", stamp=NO_STAMP
        ),
        EDITORS,
    ),
    "make a private space": (in_source(private_spaces.restricted_part_of), EDITORS),
    "comment": (on("note", comments.post_comment, body="Why?"), PEOPLE | {"agent"}),
    "edit a contributor's comment": (
        on_comment(comments.edit_comment, base_version=1, body="How?"),
        {"contributor"},
    ),
    "delete a contributor's comment": (
        on_comment(comments.delete_comment),
        MAINTAINERS | {"contributor"},
    ),
    "resolve a thread": (on_comment(comments.set_resolved, is_resolved=True), PEOPLE),
    "watch": (on("note", watching.set_watching, is_watching=True), PEOPLE | {"reader"}),
    "see a version": (on("note", notifications.mark_version_seen, version=1), PEOPLE | {"reader"}),
    "set a contract": (in_space(contracts.set_contract, kind="note", definition={}), MAINTAINERS),
    "add a member": (
        lambda a, w: memberships.set_membership(
            actor=a, space=w.space, user=w.user, role=Role.READER
        ),
        MAINTAINERS,
    ),
    "add a kind": (in_space(contracts.add_kind, label="Postmortem"), MAINTAINERS),
    "remove a contract": (removing_a_contract, MAINTAINERS),
    "change the settings": (
        in_space(spaces.update_space, name="Pay", description="", needs_second_person=False),
        MAINTAINERS,
    ),
    "set the language": (in_space(spaces.set_language, language="german"), MAINTAINERS),
    "forbid outside models": (in_space(spaces.set_outside_models, are_allowed=False), MAINTAINERS),
    "save a question": (saving_a_question, EDITORS),
    "remove a question": (removing_a_question, EDITORS),
    "add a repository": (in_space(repositories.add_repository, remote="example.com/a"), WRITERS),
    "remove a repository": (removing_a_repository, EDITORS),
    "invite": (in_space(invitations.issue_invitation, role=Role.READER), MAINTAINERS),
    "revoke an invitation": (revoking_an_invitation, MAINTAINERS),
    "leave": (leaving, PEOPLE | {"reader"}),
    "revoke anyone's token": (
        lambda a, w: tokens.revoke_space_token(
            actor=a, space=w.space, token_id=w.space.tokens.first().pk
        ),
        MAINTAINERS,
    ),
    "reorder": (
        lambda a, w: arranging.place_beside(
            actor=a, artifact_id=w.note.pk, sibling_id=w.rule.pk, after=True
        ),
        EDITORS,
    ),
    "trash a branch": (on("note", arranging.trash_branch), EDITORS),
    "trash a branch that steers": (on("rule", arranging.trash_branch), MAINTAINERS),
    "restore a branch": (on("trashed", arranging.restore_branch), EDITORS),
    "change many": (
        lambda a, w: bulk.apply_to_each(
            actor=a, space=w.space, artifact_ids=[w.note.pk], action=lambda *_: None
        ),
        EDITORS,
    ),
    "tag": (on("note", bulk.set_tag, tag="ops", is_wanted=True), EDITORS),
    "own a note": (on("note", ownership.set_owner, user=None), EDITORS),
    "own a task": (on("task", ownership.set_owner, user=None), WORKERS),
    "follow a moved file": (on("note", imported.set_source_path, path="b.md"), EDITORS),
    "save a draft": (
        in_space(drafts.create_from_draft, draft_key="d" * 32, content=CITED),
        WRITERS,
    ),
    "upload": (in_space(uploads.upload_file, name="a.png", content=b"\x89PNG\0"), WRITERS),
    "edit or propose": (on("rule", submissions.submit_change, **EDIT), WORKERS),
    "retire or propose to": (
        lambda a, w: submissions.submit_status(actor=a, artifact=w.rule, status="retired"),
        WORKERS,
    ),
    "restore a version": (
        on("edited", restoring.restore_version, version=1, base_version=2),
        WORKERS,
    ),
    "issue a token": (in_space(tokens.issue_token, role=Role.READER), PEOPLE | {"reader"}),
    "issue an editor's token": (in_space(tokens.issue_token, role=Role.EDITOR), EDITORS),
}


def outcome(action, actor, world):
    with transaction.atomic():
        try:
            action(actor, world)
        except (NotAllowed, NotFound) as error:
            return type(error)
        except InvalidInput as error:
            # Where there is no place for evidence, dreaming can propose nothing.
            if "can quote evidence" not in str(error):
                raise
            return NotAllowed
        finally:
            transaction.set_rollback(True)
    return None


def test_every_action_against_every_actor(actors, world):
    strangers = {"outsider", "foreign dream", "nobody"}
    found, expected = {}, {}
    for name, (action, allowed) in ACTIONS.items():
        for who, actor in actors.items():
            found[name, who] = outcome(action, actor, world)
            refusal = NotFound if who in strangers else NotAllowed
            expected[name, who] = None if who in allowed else refusal
    assert found == expected


def test_strangers_see_nothing(actors, world):
    for who in ["outsider", "foreign dream", "nobody"]:
        assert not Artifact.objects.visible_to(actors[who]).exists()
        assert world.space not in Space.objects.visible_to(actors[who])
        assert not AuditEvent.objects.visible_to(actors[who]).filter(space=world.space).exists()


def test_only_a_site_admin_creates_a_space(maintainer):
    with pytest.raises(NotAllowed):
        spaces.create_space(actor=maintainer, name="Mine")


def test_only_a_site_admin_in_person_manages_accounts(actors, world, admin):
    secret = tokens.issue_token(actor=admin, space=world.space, role=Role.MAINTAINER)
    everyone = actors | {"admin": admin, "admin's token": tokens.authenticate_token(secret)}
    for action in [
        lambda a, w: people.set_admin(actor=a, user_id=w.user.pk, is_admin=True),
        lambda a, w: people.set_active(actor=a, user_id=w.user.pk, is_active=False),
        lambda a, w: people.forget_identity(actor=a, user_id=w.user.pk),
        lambda a, w: people.ensure_admin(actor=a, email=w.user.email),
        lambda a, w: passwords.issue_password_link(actor=a, user_id=w.user.pk),
    ]:
        found = {who: outcome(action, actor, world) for who, actor in everyone.items()}
        assert found == dict.fromkeys(everyone, NotAllowed) | {"admin": None}


def test_only_a_person_acts_on_their_own_account(actors, world, admin):
    path = invitations.issue_invitation(actor=admin, space=world.space, role=Role.READER)
    secret = path.rpartition("/")[2]
    people_in_person = PEOPLE | {"reader", "outsider"}
    for action in [
        lambda a, w: accounts.rename_account(actor=a, name="Renamed"),
        lambda a, w: invitations.accept_invitation(actor=a, secret=secret),
        lambda a, w: notifications.mark_all_read(actor=a, until=timezone.now()),
    ]:
        allowed = {who for who, actor in actors.items() if outcome(action, actor, world) is None}
        assert allowed == people_in_person


def test_only_its_owner_changes_a_password_or_reads_an_inbox_entry(actors, world, admin):
    editor = actors["editor"].user
    editor.set_password("the old password")
    notifications.notify(kind="assigned", artifact=world.note, user_ids=[editor.pk], actor=admin)
    entry = Notification.objects.get(user=editor)
    for action in [
        lambda a, w: notifications.mark_read(actor=a, notification_id=entry.pk),
        lambda a, w: passwords.change_password(
            actor=a, current="the old password", new="an unusual new one"
        ),
    ]:
        allowed = set()
        for who, actor in actors.items():
            with suppress(InvalidInput):
                allowed |= {who} if outcome(action, actor, world) is None else set()
        assert allowed == {"editor"}


def test_what_a_new_page_becomes(actors, make_page):
    make_page("Note", "Words.")

    def made(who, kind):
        page = make_page(body=CITED.body, actor=actors[who], kind=kind, approve=True)
        return "approved" if page.approved else page.status

    writers = ["agent", "dream", "contributor", "editor", "maintainer"]
    assert [made(who, "note") for who in writers] == [*["candidate"] * 3, "accepted", "approved"]
    assert [made(who, "cue") for who in writers] == [*["candidate"] * 4, "approved"]


def test_a_token_can_revoke_only_itself(maintainer, agent, space):
    secret = tokens.issue_token(actor=maintainer, space=space, role=Role.READER)
    other = tokens.authenticate_token(secret).token
    with pytest.raises(NotFound):
        tokens.revoke_token(actor=agent, token_id=other.pk)
    tokens.revoke_token(actor=agent, token_id=agent.token.pk)
    tokens.revoke_token(actor=maintainer, token_id=other.pk)
    assert tokens.authenticate_token(secret) is None
    assert not Token.objects.filter(revoked_at=None).exists()


def test_a_token_sinks_with_its_owners_role(admin, maintainer, space):
    secret = tokens.issue_token(actor=maintainer, space=space, role=Role.MAINTAINER)
    memberships.set_membership(actor=admin, space=space, user=maintainer.user, role=Role.READER)
    assert tokens.authenticate_token(secret).role_in(space.pk) == Role.READER


def random_action(chance, actor, world):
    page = chance.choice([world.rule, *Artifact.objects.order_by("created_at")])
    page.refresh_from_db()
    at = {"actor": actor, "artifact_id": page.pk}
    kind = chance.choice(["note", "workshop", "instruction", "decision"])
    body = f"supersedes: [[Rule]]\n\n{chance.random()}"
    edit = {
        "base_version": page.version,
        "changes": chance.choice([{"body": body}, {"kind": kind}, {"title": "Rule"}]),
    }
    status = chance.choice(["accepted", "candidate", "retired", "superseded"])
    content = Content(title="Rule", kind=kind, body=body)
    operation = chance.choice(["edit", "retire", "supersede"])
    return chance.choice(
        [
            lambda: artifacts.create_artifact(
                actor=actor, space=world.space, content=content, approve=True
            ),
            lambda: artifacts.edit_artifact(**at, **edit),
            lambda: approval.set_status(**at, status=status),
            lambda: approval.approve_artifact(**at, version=page.version),
            lambda: tree.trash_artifact(**at),
            lambda: tree.restore_from_trash(**at),
            lambda: proposals.accept_proposal(
                actor=actor, proposal_id=proposals.propose(**at, **edit, operation=operation).pk
            ),
            lambda: chance.choice(list(ACTIONS.values()))[0](actor, world),
        ]
    )


def test_nobody_below_a_maintainer_changes_what_is_approved(actors, world):
    def in_force():
        approved = Artifact.objects.exclude(approved=None)
        return list(
            approved.values_list("pk", "status", "trashed_at", "approved", "approved__body")
        )

    before = in_force()
    assert len(before) == 1
    lesser = [actors[who] for who in ["editor", "contributor", "agent", "dream"]]
    lesser += [actors["editor"], actors["editor"].importing()]
    chance = random.Random(1)
    for _ in range(250):
        with suppress(LorewellError):
            random_action(chance, chance.choice(lesser), world)()
        assert in_force() == before


def test_no_action_is_missing_from_these_tables():
    """An action is a public function that takes its actor by keyword."""
    tables = Path(__file__).parent.glob("test_permissions*.py")
    tested, missing = "".join(table.read_text() for table in tables), []
    for listed in pkgutil.iter_modules(kb.actions.__path__):
        module = importlib.import_module(f"kb.actions.{listed.name}")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            actor = inspect.signature(function).parameters.get("actor")
            is_own = function.__module__ == module.__name__ and not name.startswith("_")
            if is_own and actor and actor.kind == actor.KEYWORD_ONLY:
                missing += [] if f"{listed.name}.{name}" in tested else [name]
    assert missing == []
