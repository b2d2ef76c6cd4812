"""A small space with some of everything, for the API's fuzzer to act on."""

from pathlib import Path

from django.apps import apps

from dreaming.jobs import dream_now
from ingest.jobs import import_now
from ingest.origins import open_origin
from kb.access import Actor
from kb.actions.accounts import operator
from kb.actions.artifacts import create_artifact
from kb.actions.comments import post_comment
from kb.actions.memberships import set_membership
from kb.actions.proposals import propose
from kb.actions.spaces import create_space
from kb.actions.tokens import issue_token
from kb.content import Content
from kb.contracts.definitions import builtin_contracts
from kb.models import Role, User
from tests.transcripts import send

_FILES = {
    "pool.md": '# Pool\n\n![](pool.png) PgBouncer holds 40.[^1]\n\n[^1]: [[Outage]] "All 40"',
    "outage.md": "# Outage\n\nAll 40 of PgBouncer’s connections were waiting.",
    "deploys.md": "# Deploys\n\nRestart PgBouncer after the [[Pool]] has drained.",
    "AGENTS.md": "## Tests\n\nRun the tests before you commit.",
    "pool.png": "\0",
}
_MODELS = {
    "id": "kb.Artifact",
    "item_id": "kb.Artifact",
    "entity_id": "kb.Artifact",
    "attachment_id": "kb.Attachment",
    "changeset_id": "kb.ChangeSet",
    "comment_id": "kb.Comment",
    "dream_id": "kb.Job",
    "notification_id": "kb.Notification",
    "proposal_id": "kb.Proposal",
    "run_id": "ingest.ImportRun",
    "snapshot_id": "kb.Snapshot",
    "source_id": "kb.Source",
    "transcript_id": "kb.Transcript",
}
_ONLY = {"item_id": "workshop", "entity_id": "entity", "dream_id": "dream"}


def furnish(folder: Path) -> tuple[str, dict[str, list]]:
    """A maintainer's token, and real values for the routes' parameters."""
    admin = operator()
    space = create_space(actor=admin, name="Fuzz")
    colleague = Actor(User.objects.create(name="Ada", email="ada@example.com"))
    set_membership(actor=admin, space=space, user=colleague.user, role=Role.EDITOR)
    folder.mkdir(exist_ok=True)
    for name, text in _FILES.items():
        (folder / name).write_text(text)
    with open_origin(str(folder)) as origin:
        import_now(actor=admin, space=space, origin=origin, approve=True)
    send(admin, space)
    for number, kind in enumerate(["note", "decision", "instruction", "cue", "workshop"] * 4):
        content = Content(title=f"Page {number}", kind=kind, body="See [[Pool]].")
        page = create_artifact(actor=admin, space=space, content=content)
        post_comment(actor=colleague, artifact_id=page.pk, body=f"@{admin.user.name}, why?")
        if kind == "note":
            propose(actor=colleague, artifact_id=page.pk, base_version=1, changes={"body": "No."})
    dream_now(actor=admin, space=space)
    ids = {"space": [space.slug], "kind": list(builtin_contracts()), "version": [1, 2]}
    ids["member_id"] = [colleague.user.pk]
    for name, label in _MODELS.items():
        rows = apps.get_model(label).objects.filter(
            **{"kind": _ONLY[name]} if name in _ONLY else {}
        )
        ids[name] = list(rows.values_list("pk", flat=True))
    token = issue_token(actor=admin, space=space, role=Role.MAINTAINER)
    return token, {name: values for name, values in ids.items() if values}
