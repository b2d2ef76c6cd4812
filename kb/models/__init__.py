from kb.models.accounts import Membership, Role, SetupLink, Space, Token, User
from kb.models.artifacts import Artifact, Revision, SpaceContract, Status
from kb.models.base import Via
from kb.models.evidence import Attachment, Snapshot, Source
from kb.models.governance import AuditEvent, Change, ChangeSet
from kb.models.jobs import Job
from kb.models.links import Citation, Link, Verdict
from kb.models.proposals import Proposal
from kb.models.search import Passage, Posting, SearchEntry

__all__ = [
    "Artifact",
    "Attachment",
    "AuditEvent",
    "Change",
    "ChangeSet",
    "Citation",
    "Job",
    "Link",
    "Membership",
    "Passage",
    "Posting",
    "Proposal",
    "Revision",
    "Role",
    "SearchEntry",
    "SetupLink",
    "Snapshot",
    "Source",
    "Space",
    "SpaceContract",
    "Status",
    "Token",
    "User",
    "Verdict",
    "Via",
]
