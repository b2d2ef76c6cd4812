"""A document's remarks, as comments on its page."""

from collections.abc import Mapping, Sequence

from ingest.documents import Remark
from ingest.pipeline.history import digest_of
from kb.access import Actor
from kb.actions.imported_comments import store_comment
from kb.models import Artifact


def remark_digests(remarks: Sequence[Remark]) -> dict[str, str]:
    return {digest_of(remark.key): digest_of(remark.body) for remark in remarks}


def store_remarks(
    actor: Actor, page: Artifact, remarks: Sequence[Remark], before: Mapping[str, str]
) -> None:
    """`before` has the digests of those that an earlier import brought."""
    answered = {remark.key: remark.reply_to for remark in remarks}
    for remark in sorted(remarks, key=lambda remark: remark.reply_to in answered):
        key, opening = digest_of(remark.key), _opening(remark.key, answered)
        if remark.body.strip() and before.get(key) != digest_of(remark.body):
            store_comment(
                actor=actor,
                artifact=page,
                key=key,
                body=remark.body,
                stamp=remark.stamp,
                reply_to=digest_of(opening) if opening != remark.key else "",
                is_new=key not in before,
            )


def _opening(key: str, answered: Mapping[str, str]) -> str:
    """The key of the remark that began its thread."""
    seen = set()
    while answered[key] in answered and key not in seen:
        seen.add(key)
        key = answered[key]
    return key
