"""Each action in plain words. {} stands for its subject. One that is not here still shows."""

from kb.models import AuditEvent, Via

_PHRASES = {
    "agent_files.exported": "exported the agent files",
    "artifact.approved": "approved {}",
    "artifact.created": "created {}",
    "artifact.edit_rejected": "rejected an edit to {}",
    "artifact.edited": "edited {}",
    "artifact.expired": "let {} expire",
    "artifact.kept": "chose to keep {}",
    "artifact.left_source": "found {} gone from its source",
    "artifact.moved": "moved {}",
    "artifact.owner_set": "reassigned {}",
    "artifact.path_set": "followed the file of {}",
    "artifact.restored": "took {} out of the trash",
    "artifact.reverted": "reverted {}",
    "artifact.revived": "revived {}",
    "artifact.status_set": "changed the status of {}",
    "artifact.suspended": "suspended {}",
    "artifact.trashed": "trashed {}",
    "artifact.verified": "verified {}",
    "attachment.stored": "stored the file {}",
    "audit.exported": "exported the audit log",
    "backup.deleted": "deleted backups",
    "backup.downloaded": "downloaded a backup",
    "backup.made": "made a backup",
    "backup.restored": "restored the site from a backup",
    "changeset.opened": "began {}",
    "changeset.undone": "undid {}",
    "comment.deleted": "deleted a comment on {}",
    "comment.edited": "edited a comment on {}",
    "comment.imported": "imported a comment on {}",
    "comment.posted": "commented on {}",
    "comment.reopened": "reopened a thread on {}",
    "comment.resolved": "resolved a thread on {}",
    "conflict.dismissed": "said that both sides of a conflict hold, on {}",
    "conflict.reopened": "raised a conflict again on {}",
    "contract.removed": "removed a contract",
    "contract.set": "changed a contract",
    "contradiction.dismissed": "dismissed a contradiction on {}",
    "contradiction.fixed": "changed a contradicted claim on {}",
    "contradiction.found": "found a claim contradicted on {}",
    "contradiction.lapsed": "found that a contradiction on {} no longer holds",
    "contradiction.undone": "took back a contradiction on {}",
    "entity.ruled": "ruled on an entity",
    "entity.ruling_withdrawn": "withdrew a ruling on an entity",
    "feedback.dismissed": "dismissed the feedback on {}",
    "feedback.given": "gave feedback on {}",
    "fine_tuning.exported": "exported runs for fine-tuning",
    "hold.placed": "placed a legal hold on {}",
    "hold.released": "released the legal hold on {}",
    "identity.forgotten": "unlinked single sign-on from {}",
    "identity.linked": "linked single sign-on",
    "import.cancelled": "cancelled an import",
    "import.resumed": "resumed an import",
    "import.started": "started an import",
    "import.undone": "undid an import",
    "import_address.allowed": "opened an address to imports",
    "import_address.forbidden": "closed an address to imports",
    "invitation.issued": "issued an invitation",
    "invitation.revoked": "revoked an invitation",
    "job.cancelled": "cancelled the job {}",
    "job.retried": "retried the job {}",
    "membership.set": "set the role of {}",
    "password.changed": "changed their password",
    "password.link_issued": "issued a password link for {}",
    "password.reset": "set a password by a link",
    "pin.removed": "unpinned {}",
    "pin.set": "pinned {} to the agent files",
    "proposal.accepted": "accepted a proposal for {}",
    "proposal.accepted_automatically": "automatically accepted a proposal for {}",
    "proposal.made": "proposed a change to {}",
    "proposal.rejected": "rejected a proposal for {}",
    "question.removed": "removed a saved question",
    "question.saved": "saved a question",
    "redaction.confirmed": "confirmed {}",
    "redaction.finished": "finished {}",
    "redaction.ledger_exported": "exported the ledger of redactions",
    "redaction.lifted": "lifted {}",
    "repository.added": "connected a repository",
    "repository.removed": "disconnected a repository",
    "retention.policy_set": "set a retention policy",
    "retention.purged": "purged what had expired",
    "revision.hidden": "hid a version of {}",
    "revision.shown": "showed a hidden version of {}",
    "rule_test.requested": "asked for a test of {}",
    "scrubbing.personal_set": "switched a rule for personal data on or off",
    "scrubbing.rescan_requested": "asked for a scan for secrets",
    "scrubbing.rule_added": "added a scrubbing rule",
    "scrubbing.rule_removed": "removed a scrubbing rule",
    "secret.kept": "saved what looked like a secret, after a warning",
    "site.repaired": "repaired the site",
    "snapshot.ended": "found {} gone from its source",
    "snapshot.stored": "stored a snapshot of {}",
    "source.read": "read the source {}",
    "source.sync_set": "changed the schedule of {}",
    "space.brief_set": "changed the brief for dreaming",
    "space.created": "created the space",
    "space.exported": "exported the space",
    "space.updated": "changed the space’s settings",
    "token.issued": "issued {}",
    "token.revoked": "revoked {}",
    "transcript.deleted": "deleted {}",
    "transcript.stored": "added steps to the transcript {}",
    "trial.ended": "stopped withholding {}",
    "trial.started": "began to withhold {} from some runs",
    "user.active_set": "switched {} on or off",
    "user.admin_set": "changed the admin rights of {}",
    "user.created": "created the account of {}",
    "user.email_confirmed": "confirmed the address of {}",
    "user.renamed": "changed their name",
    "user.sign_in_failed": "failed to sign in as {}",
    "user.signed_in": "signed in",
    "user.signed_out": "signed out",
    "workshop.warned": "warned that {} will expire",
}
# Where one detail changes the sense: its name, then the phrases for a true and a false value.
_EITHER_WAY = {
    "membership.set": ("role", "set the role of {}", "removed {} from the space"),
    "retention.policy_set": ("is_lifted", "lifted a retention policy", "set a retention policy"),
    "scrubbing.personal_set": (
        "is_on",
        "began scrubbing personal data",
        "stopped scrubbing personal data",
    ),
    "user.active_set": ("is_active", "switched on the account of {}", "switched off {}"),
    "user.admin_set": ("is_admin", "made {} a site admin", "removed {} as a site admin"),
}
MAY_APPROVE_ITSELF = ("artifact.created", "artifact.edited")


def phrase_for(event: AuditEvent) -> str:
    if event.action in _EITHER_WAY:
        detail, if_true, if_false = _EITHER_WAY[event.action]
        return if_true if event.details.get(detail) else if_false
    if event.action == "user.sign_in_failed" and not event.subject_id:
        return "failed to sign in"
    if event.action in MAY_APPROVE_ITSELF and event.details.get("approved_version"):
        return _phrase(event.action).replace("{}", "and approved {}")
    return _phrase(event.action)


def is_worded(action: str) -> bool:
    return action in _PHRASES


def action_label(action: str) -> str:
    words = _phrase(action).replace("{}", "…")
    return words[0].upper() + words[1:]


def who_did(event: AuditEvent) -> str:
    if event.via == Via.DREAM:
        return "Dreaming"
    if event.user is None:
        return "Someone" if event.action == "user.sign_in_failed" else "Lorewell"
    through = {Via.AGENT.value: "’s agent", Via.IMPORT.value: "’s import"}
    return event.user.name + through.get(event.via, "’s token" if event.token_id else "")


def _phrase(action: str) -> str:
    topic, _, verb = action.replace("_", " ").partition(".")
    return _PHRASES.get(action) or f"{verb} ({topic})".strip()
