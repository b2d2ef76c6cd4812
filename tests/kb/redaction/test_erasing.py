import pytest

from dreaming.jobs import dream_now
from kb.actions.comments import post_comment
from kb.actions.contracts import set_contract
from kb.actions.decisions import accept_proposal
from kb.actions.proposals import propose
from kb.actions.uploads import upload_file
from kb.holders import holders_containing
from kb.models import Artifact, Attachment, Source
from kb.redaction.eraser import Eraser
from kb.redaction.finder import Finder
from kb.redaction.fingerprints import Key
from kb.redaction.markers import MARKER, redacted

LONG = "The merger with Halcyon closes in early March."
OLDER = "Every release needs two reviewers to sign it."
PICTURE = b"\x89PNG\0\0 a picture"


def body_of(page):
    return MARKER.sub("█", Artifact.objects.get(pk=page.pk).body)


def test_a_source_goes_with_its_copies_and_leaves_others_words(
    import_files, make_page, edit_page, redact
):
    earlier = make_page("Policy", OLDER)
    files = {
        "deal.md": f"# Halcyon deal\n\n{LONG} Hush now.\n\n- {OLDER}\n\n![chart](chart.png)\n",
        "staff.md": "# Leavers\n\nBob goes.\n",
        "chart.png": PICTURE,
    }
    import_files(files, folder="boardroom", with_report=True)
    deal, staff = (Artifact.objects.get(path=path) for path in ("deal.md", "staff.md"))
    edit_page(deal, body=deal.body + "\nOur own remark.\n")
    copy = make_page("Notes", f'So: {LONG} Bye.[^1]\n\n[^1]: [[page:{staff.pk}]] "Bob goes"')

    redact(whole=Source.objects.get())

    for gone in ("Halcyon", "Hush", "Bob goes", "Leavers", "boardroom", "chart"):
        assert holders_containing(gone) == [], gone
    assert body_of(deal).strip("# \n").split("\n\n") == ["█", "Our own remark."]
    assert (body_of(earlier), body_of(copy).partition("[^")[0]) == (OLDER, "So: █. Bye.")
    assert copy.head.citations.get().verdict == "withdrawn"
    trashed = Artifact.objects.exclude(trashed_at=None)
    assert (staff in trashed, deal in trashed) == (True, False)
    assert Attachment.objects.get().is_redacted

    import_files(files, folder="boardroom")
    assert holders_containing("merger with") == []
    assert all(file.is_redacted for file in Attachment.objects.all())


def test_a_persons_contributions_go_and_what_they_copied_or_accepted_stays(
    make_page, edit_page, redact, maintainer, contributor, space
):
    make_page("Policy", OLDER)
    page = make_page("Shared", "Ours first.\n")
    page = edit_page(page, actor=maintainer, body=f"Ours first. Mine too.\n\n{LONG}\n\n{OLDER}\n")
    change = {"base_version": page.version, "changes": {"body": page.body + "\nBy another.\n"}}
    proposal = propose(actor=contributor, artifact_id=page.pk, **change)
    accept_proposal(actor=maintainer, proposal_id=proposal.pk)
    post_comment(actor=maintainer, artifact_id=page.pk, body="My remark")
    post_comment(actor=contributor, artifact_id=page.pk, body="Their remark")
    file, _ = upload_file(actor=maintainer, space=space, name="me.png", content=PICTURE)

    redact(whole=maintainer.user)

    assert body_of(page) == f"Ours first. █.\n\n{OLDER}\n\nBy another.\n"
    assert [holders_containing(gone) for gone in ("Halcyon", "My remark", "Mine too")] == [[]] * 3
    assert holders_containing("Their remark") == ["kb.Comment.body"]
    assert Attachment.objects.get(pk=file.pk).is_redacted


def test_a_file_goes_with_every_copy_of_it(admin, space, other_space, redact):
    first, _ = upload_file(actor=admin, space=space, name="shot.png", content=PICTURE)
    upload_file(actor=admin, space=other_space, name="copy.png", content=PICTURE)
    other, _ = upload_file(actor=admin, space=space, name="other.png", content=PICTURE + b"!")
    assert redact(whole=first).purged["files_removed"] == 2
    assert list(Attachment.objects.exclude(file="")) == [other]


def test_a_source_leaves_other_reports_alone_and_numbered_pages_go(import_files, redact):
    import_files({"1.md": f"# 1. Halcyon\n\n{LONG}\n"}, folder="deals", with_report=True)
    source, page = Source.objects.get(), Artifact.objects.get(path="1.md")
    import_files({"policy.md": OLDER}, with_report=True)
    report = Artifact.objects.filter(kind="review").latest("created_at")
    redact(whole=source)
    assert body_of(report) == report.body
    assert Artifact.objects.get(pk=page.pk).trashed_at


def test_entity_pages_lose_a_sources_titles_and_the_names_that_only_it_had(
    import_files, make_page, redact, admin, space
):
    facts = ["is a queue for ledger events", "stores each event for 30 days", "runs in Dublin"]
    import_files(
        {
            f"{number}.md": f"# Hush {number}\n\nZebrafish {fact}. Our own Marlin also {fact}.\n"
            for number, fact in enumerate(facts)
        }
    )
    for number, fact in enumerate(["retries a delivery five times", "is run by the platform team"]):
        make_page(f"Note {number}", f"Marlin {fact}. Each night {number} Marlin sends its totals.")
    dream_now(actor=admin, space=space)
    entities = Artifact.objects.filter(kind="entity", trashed_at=None)
    assert {"Marlin", "Zebrafish"} <= {page.title for page in entities.all()}
    assert "[[Hush" in entities.get(title="Marlin").body
    redact(whole=Source.objects.get())
    assert holders_containing("Zebrafish") == holders_containing("Hush") == []
    assert not entities.filter(title__startswith="REDACTED").exists()
    assert "[[Note 0]]" in entities.get(title="Marlin").body


def test_a_person_leaves_the_files_templates_and_kinds_that_they_only_used(
    make_page, edit_page, redact, admin, maintainer, space, other_space
):
    prompt = "Say here who is woken when it fails."
    definition = {"template": prompt, "fields": {"tier": {"enum": ["gold", "silver"]}}}
    set_contract(actor=admin, space=space, kind="runbook", definition=definition)
    upload_file(actor=admin, space=other_space, name="logo.png", content=PICTURE)
    upload_file(actor=admin, space=other_space, name="policy.txt", content=OLDER.encode())
    copy, _ = upload_file(actor=maintainer, space=space, name="mine.png", content=PICTURE)
    shape = {"kind": "runbook", "fields": {"tier": "gold"}}
    page = make_page("Mine", f"{prompt}\n\n{OLDER}\n", actor=maintainer, **shape)
    post_comment(actor=maintainer, artifact_id=page.pk, body="+44 20 7946 0958")

    redact(whole=maintainer.user)

    theirs = Attachment.objects.filter(space=other_space).order_by("path")
    assert [one.read() for one in theirs] == [PICTURE, OLDER.encode()]
    assert Attachment.objects.get(pk=copy.pk).is_redacted
    assert Artifact.objects.values(*shape).get(pk=page.pk) == shape
    assert space.contracts.get().definition == definition
    assert holders_containing("7946") == []


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Mine.\n\n```sh\nmine\n```\n\nOurs.\n", "█\n\nOurs.\n"),
        ("Ours.\r\n\r\n~~~\r\nmine\r\n~~~\r\nMine.\r\n", "Ours.\r\n\r\n█\r\n"),
        ("Mine.\n\n```sh\nmine\nours\n```\n", "█.\n\n```sh\n█\nours\n```\n"),
        ("```\nours\nmine\n```\n\nMine.\n\nOurs.", "```\nours\n█\n```\n\n█.\n\nOurs."),
    ],
)
def test_no_fence_is_left_without_its_partner(text, left):
    eraser = Eraser("abc123", Finder(Key(), []), (), {"Mine.", "mine", "```sh"})
    assert MARKER.sub("█", redacted(text, eraser)) == left
