"""Proposals that mend a page's links, or give an orphan its first."""

import re
from dataclasses import replace
from urllib.parse import quote

from dreaming.consolidating import chores
from dreaming.consolidating.drafts import Draft, named
from dreaming.consolidating.link_targets import Repair, Targets, doubtful_links
from dreaming.consolidating.listing import orphans
from dreaming.consolidating.mentions import Titles
from dreaming.consolidating.reader import Reader
from dreaming.models import Chore
from kb.linking.resolver import Resolver
from kb.markup.code_regions import replace_outside_code
from kb.markup.wikilinks import (
    ADDRESS,
    WIKILINK,
    normal_name,
    parse_href,
    parse_wikilink,
    wikilink_to,
)
from kb.models import Artifact, Space
from kb.review import scores
from kb.review.grounds import Ground, Grounds

_MOST_NAMED = 3
# A citation's link is pinned to what it quotes, and stays.
_LINK = re.compile(
    rf"^ {{0,3}}\[\^[^\]\s]+\]: *\[.*|(?<!\\){WIKILINK.pattern}(?!\()|{ADDRESS.pattern}",
    re.MULTILINE,
)


def find_repairs(space: Space, targets: Targets) -> None:
    wanted: dict[str, Repair] = {}
    for link in doubtful_links(space).iterator():
        if link.artifact_id not in wanted and (repair := targets.repair_of(link)):
            wanted[link.artifact_id] = repair
    pairs = {(page_id, repair.target_id): scores.LINK.high for page_id, repair in wanted.items()}
    chores.keep_only(space, Chore.Kind.REPAIR, pairs)


def draft_repair(chore: Chore, reader: Reader, targets: Targets) -> Draft | None:
    page, _ = reader.read(chore.page_id)
    links = doubtful_links(chore.space).filter(artifact=page)
    linked = set(page.head_revision.links.values_list("target", flat=True))
    body, reasons = page.body, []
    for repair in filter(None, map(targets.repair_of, links)):
        # A page that links to both the old and the new means to tell them apart.
        if repair.link.target_id and repair.target_id in linked:
            continue
        target = reader.read(repair.target_id)[0]
        if (repaired := _repaired(body, repair, target)) != body:
            old = repair.link.target.title if repair.link.target else repair.link.written
            reasons.append(f"“{old[-100:]}” {repair.because} {named(target)}.")
            body = repaired
    if not reasons:
        return None
    more = f" And {len(reasons) - _MOST_NAMED} more." if reasons[_MOST_NAMED:] else ""
    return Draft(
        page=page,
        content=replace(page.content, body=body),
        reason=" ".join(reasons[:_MOST_NAMED]) + more,
        grounds=Grounds(Ground.LINKS, {"Links repaired": len(reasons)}),
    )


def draft_connection(chore: Chore, reader: Reader) -> Draft | None:
    (page, reading), (other, _) = reader.read(chore.page_id), reader.read(chore.other_id)
    lonely = set(orphans(chore.space).filter(pk__in=[page.pk, other.pk]))
    # A duplicate is to be merged, and a first suggestion that was turned down is the last.
    earlier = Chore.objects.filter(kind__in=[Chore.Kind.MERGE, chore.kind]).exclude(pk=chore.pk)
    earlier = earlier.exclude(kind=chore.kind, proposal=None)
    if not lonely or earlier.filter(page__in=lonely) or earlier.filter(other__in=lonely):
        return None
    if mention := next(Titles([(other.pk, other.title)]).named_in(reading), None):
        _, start, end = mention
        link = _in_place(_link_to(other, page.body[start:end]), page.body, start)
        body = page.body[:start] + link + page.body[end:]
        alone = "this page" if page in lonely else "that page"
        reason = f"Its text names {named(other)}, and no link leads to or from {alone}."
    elif page in lonely:
        line_end = "\r\n" if "\r\n" in page.body else "\n"
        lines = [page.body.rstrip(), "", f"See also: {_link_to(other)}", ""]
        body = line_end.join(lines if page.body.strip() else lines[2:])
        reason = f"No link leads to or from this page, and {named(other)} is on the same subject."
    else:
        return None
    grounds = Grounds(Ground.ORPHAN, {"Links to or from the orphan": 0})
    return Draft(
        page=page, content=replace(page.content, body=body), reason=reason, grounds=grounds
    )


def _repaired(body: str, repair: Repair, page: Artifact) -> str:
    def mend(match: re.Match[str], raw: str) -> str:
        if not match.lastindex:
            return raw
        start, end = (edge - match.start() for edge in match.span(match.lastindex))
        written = raw[start:end]
        target, label = parse_wikilink(written) if match[1] else (parse_href(written), "")
        if not target or target.key != repair.link.key:
            return raw
        # A successor has headings of its own.
        anchor = "" if repair.link.target_id else target.anchor
        if match[1]:
            return _in_place(_link_to(page, label or repair.label, anchor), body, match.start())
        address = page.get_absolute_url() + (anchor and f"#{quote(anchor)}")
        return raw[:start] + address + raw[end:]

    return replace_outside_code(_LINK, mend, body)


def _in_place(link: str, body: str, offset: int) -> str:
    """In a table, a bare bar would end the cell."""
    line = body[body.rfind("\n", 0, offset) + 1 : offset]
    return link.replace("|", "\\|") if line.lstrip("> ").startswith("|") else link


def _link_to(page: Artifact, label: str = "", anchor: str = "") -> str:
    """By its title where that reaches it."""
    key = f"name:{normal_name(page.title)}"
    is_reached = Resolver(page.space_id, [key]).find([key], linking_id="") == page
    link = wikilink_to(page_id=page.pk, title=page.title, ambiguous=not is_reached)
    name, _, shown = link[2:-2].partition("|")
    if not shown and normal_name(label) == normal_name(name):
        name, label = label, ""
    return f"[[{name}{anchor and f'#{anchor}'}{(label or shown) and f'|{label or shown}'}]]"
