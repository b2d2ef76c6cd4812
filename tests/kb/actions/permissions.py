"""Each action in a space, and who may take it. `actors` and `world` are in conftest.py."""

from django.db import transaction

from kb.access import Actor
from kb.actions import (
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
from kb.errors import InvalidInput, NotAllowed, NotFound
from kb.models import Role, User
from kb.stamps import NO_STAMP
from kb.workshop.drafts import Outcome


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
