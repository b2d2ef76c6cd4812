import json

import pytest

from tests.ingest.readers.files import files_at
from tests.ingest.readers.reading import read_source

DAY, NEXT_DAY = "1700000000.000100", "1700090000.000100"
LISTS = {
    "users.json": [{"id": "U1", "name": "ana", "profile": {"real_name": "Ana Lee"}}],
    "channels.json": [
        {"id": "C1", "name": "ops"},
        {"id": "C2", "name": "hush", "is_private": True},
    ],
    "groups.json": [{"id": "G1", "name": "leads"}],
    "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
}


def read_export(days, encoding="utf-8"):
    texts = {p: v if isinstance(v, str) else json.dumps(v) for p, v in (LISTS | days).items()}
    return read_source({path: text.encode(encoding) for path, text in texts.items()})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_thread_is_one_text_across_days(encoding):
    start = {"ts": DAY, "user": "U1", "text": "Is <#C1> down &amp;lt; <!here>?"}
    reply = {"ts": NEXT_DAY, "thread_ts": DAY, "user": "USLACKBOT"}
    reply["text"] = "<@U1> see <https://a.example|this>"
    loose = [{"ts": f"170009000{n}.0", "user": "U9", "text": f"Hi {n}"} for n in (2, 1)]

    result = read_export(
        {"ops/2023-11-14.json": [start], "ops/2023-11-15.json": [reply, *loose]}, encoding
    )

    thread, day = result.evidence.values()
    assert (result.format, result.pages, thread.key) == ("slack", {}, f"C1/{DAY}")
    assert thread.text == (
        "#ops, 2023-11-14: Is #ops down &lt; @here?\n\n"
        "Ana Lee, 2023-11-14 22:13 UTC:\nIs #ops down &lt; @here?\n\n"
        "Slackbot, 2023-11-15 23:13 UTC:\n@Ana Lee see this (https://a.example)\n"
    )
    assert day.title == "#ops, 2023-11-15"
    assert day.text.index("Hi 1") < day.text.index("Hi 2")


def test_messages_without_text_show_what_they_have_but_no_file_address():
    run = [{"type": "text", "text": "Ask "}, {"type": "user", "user_id": "U1"}]
    messages = [
        {"files": [{"name": "plan.pdf", "url_private": "https://f.example/?t=zeppelin"}]},
        {"bot_id": "B1", "text": None, "attachments": [{"title": "Build", "text": "Failed"}]},
        {
            "blocks": [
                {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": run}]}
            ]
        },
        {"ts": "soon", "user": [], "blocks": 3, "reply_count": 2},
        None,
    ]

    (day,) = read_export({"ops/2023-11-14.json": messages}).evidence.values()

    assert all(part in day.text for part in ("plan.pdf", "> Build\n> Failed", "Ask @Ana Lee"))
    assert "zeppelin" not in day.text


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ({"text": "<https://a.example/docs|docs>"}, "docs (https://a.example/docs)"),
        ({"text": "<http://a.example|a.example> <mailto:b@c.de|b@c.de>"}, "a.example b@c.de"),
        (
            {"files": [{"name": "1.png", "title": "Load"}]},
            "[File, not in the export: Load (1.png)]",
        ),
        (
            {"attachments": [{"title": "Build", "title_link": "http://c.example", "footer": "CI"}]},
            "> Build (http://c.example)\n> CI",
        ),
    ],
)
def test_addresses_and_titles_are_kept(message, text):
    (day,) = read_export({"ops/2023-11-14.json": [message | {"ts": DAY}]}).evidence.values()

    assert day.text.endswith(f" UTC:\n{text}\n")


def test_an_empty_day_is_reported():
    result = read_export({"ops/2023-11-14.json": ""})

    assert result.skipped == {"ops/2023-11-14.json": "The file is empty."}


def test_all_but_public_channels_are_restricted_and_never_named_in_the_open():
    message = [{"ts": DAY, "text": "In <#G1>"}]
    days = {f"{name}/2023-11-14.json": message for name in ("ops", "hush", "leads", "D1", "stray")}

    result = read_export(days | {"leads/2023-11-15.json": "[{"})

    assert {item.title[:-12]: item.is_restricted for item in result.evidence.values()} == {
        "#ops": False,
        "#hush": True,
        "#leads": True,
        "Direct messages of Ana Lee, U2": True,
        "#stray": True,
    }
    assert list(result.skipped) == ["(a private conversation)/2023-11-15.json"]
    assert "leads" not in result.evidence["ops/2023-11-14.txt"].text


@pytest.mark.parametrize(("name", "count"), [("viewer-testarchive", 134), ("slackdump-2025", 16)])
def test_a_real_export_keeps_every_message(corpora, name, count):
    evidence = read_source(files_at(corpora / "imports/slack" / name)).evidence.values()

    assert (
        sum(item.text.count(" UTC:\n") + item.text.count(" UTC.\n") for item in evidence) == count
    )
