import asyncio
import json
import re
from contextlib import asynccontextmanager

import httpx2
import pytest
from asgiref.sync import async_to_sync, sync_to_async
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from kb.actions.tokens import issue_token
from kb.mcp import lessons_skill
from kb.mcp.endpoint import with_mcp
from kb.mcp.registry import TOOLS
from kb.models import Artifact, Role

GENERATIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}
LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def in_process(secret, **headers):
    """Its work is done on the test's own thread, and so in the test's transaction."""
    application = with_mcp(None, on_thread=lambda work: sync_to_async(work)())
    return httpx2.AsyncClient(
        transport=httpx2.ASGITransport(application),
        headers={"Authorization": f"Bearer {secret}", "Accept": "application/json", **headers},
    )


@async_to_sync
async def post(secret, body=LIST, **headers):
    async with in_process(secret, **headers) as http:
        return await http.post("http://localhost/mcp", json=body)


@pytest.fixture
def secret(maintainer, space):
    return issue_token(actor=maintainer, space=space, role=Role.MAINTAINER)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "wiki.example.com", "Origin": "https://wiki.example.com"}, 200),
        # A proxy that names its own target.
        ({"Host": "127.0.0.1:8000", "Origin": "https://wiki.example.com"}, 200),
        ({"Host": "a.team.example"}, 200),
        ({"Host": "other.example"}, 421),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer lwt_0"}, 401),
    ],
)
def test_who_may_come_in(secret, settings, headers, status):
    settings.LOREWELL_URL = "https://wiki.example.com"
    settings.ALLOWED_HOSTS = ["localhost", "127.0.0.1", "wiki.example.com", ".team.example"]

    response = post(secret, **headers)

    assert response.status_code == status
    assert ("error" in response.json()) == (status != 200)
    assert ("WWW-Authenticate" in response.headers) == (status == 401)


def test_an_unset_variable_the_rate_and_the_size_are_explained(secret, settings):
    settings.LOREWELL_REQUESTS_PER_MINUTE = 1
    assert "name of a variable" in post("${LOREWELL_TOKEN}").json()["error"]["message"]
    assert post(secret, LIST | {"params": {"x": "x" * 2**20}}).status_code == 413
    post(secret)

    refused = post(secret)

    assert refused.status_code == 429
    assert 1 <= int(refused.headers["Retry-After"]) <= 60


def test_a_maintainers_own_token_is_an_agent_here(secret, make_page):
    rule = make_page("Rule", "Old.", kind="instruction")
    edit = {"page": rule.pk, "version": 1, "reason": "R", "append": "New."}
    new = {"title": "Be brief", "kind": "instruction"}

    for name, arguments in [("propose_edit", edit), ("remember", new)]:
        call = LIST | {"method": "tools/call", "params": {"name": name, "arguments": arguments}}
        assert not post(secret, call).json()["result"].get("isError")

    found = Artifact.objects.order_by("title").values_list(
        "status", "origin", "version", "approved"
    )
    assert list(found) == [("candidate", "agent", 1, None), ("accepted", "person", 1, rule.head_id)]


def test_a_reader_is_offered_only_what_reads(reader, space):
    secret = issue_token(actor=reader, space=space, role=Role.READER, is_agent=True)
    call = {"method": "tools/call", "params": {"name": "remember", "arguments": {"title": "T"}}}

    tools = post(secret).json()["result"]["tools"]

    assert len(tools) == 7
    assert all(tool["annotations"]["readOnlyHint"] for tool in tools)
    assert "contributor role" in post(secret, LIST | call).json()["result"]["content"][0]["text"]


SET_UP = """
import json, sys
import config.asgi, config.urls
from kb.actions.accounts import operator
from kb.actions.artifacts import create_artifact
from kb.actions.spaces import create_space
from kb.actions.tokens import issue_token
from kb.content import Content
actor = operator()
spaces = [create_space(actor=actor, name=name) for name in ("Payments", "Hiring")]
fields = {"commands": ["make deploy"], "strength": "block"}
pages = [
    create_artifact(actor=actor, space=spaces[0], content=content).pk
    for content in [
        Content(kind="cue", title="Deploys", body="Deploy by zeppelin.", fields=fields),
        Content(kind="workshop", title="Build a zeppelin"),
    ]
]
tokens = [issue_token(actor=actor, space=one, role=40, is_agent=True) for one in spaces]
print(json.dumps([*pages, *tokens, "mcp" in sys.modules]))
"""


@asynccontextmanager
async def connected(url, secret, mode):
    headers = {"Authorization": f"Bearer {secret}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


def test_the_sdks_client_drives_every_tool_and_another_space_gets_nothing(site):
    cue, item, ours, theirs, starts_with_sdk = json.loads(site.python(SET_UP))
    assert not starts_with_sdk
    evidence = [{"source": cue, "quote": "Deploy by"}]
    calls = {
        "recall": ({"question": "how to deploy"}, "zeppelin"),
        "search": ({"query": "deploy"}, "zeppelin"),
        "read": ({"page": cue}, "zeppelin"),
        "contract": ({"kind": "cue"}, "fields.strength"),
        "check_action": ({"command": "make deploy"}, "zeppelin"),
        "remember": ({"title": "Flying is slow", "evidence": evidence}, "[note, candidate]"),
        "propose_edit": ({"page": cue, "version": 1, "reason": "R", "append": "A."}, "Proposed"),
        "feedback": ({"page": cue, "verdict": "wrong", "note": "It sank."}, "Reported"),
        "workshop_list": ({}, "zeppelin"),
        "workshop_update": ({"item": item, "note": "Sewn."}, "zeppelin"),
        "workshop_resume": ({"item": item}, "Sewn."),
        "next_judgement": ({}, "No judgement"),
    }
    # It needs a judgement to answer: see tests/dreaming/judging.
    assert calls.keys() == TOOLS.keys() - {"answer_judgement"}

    async def drive(url, mode):
        async with connected(url, ours, mode) as client:
            assert client.protocol_version == GENERATIONS[mode]
            assert len(client.instructions.encode()) < 2_000
            assert {tool.name for tool in (await client.list_tools()).tools} == TOOLS.keys()
            for name, (arguments, expected) in calls.items():
                result = await client.call_tool(name, arguments)
                assert not result.is_error
                assert expected in result.content[0].text
            prompt = await client.get_prompt((await client.list_prompts()).prompts[0].name)
            assert prompt.messages[0].content.text == lessons_skill.INSTRUCTIONS
            # More at once than the web process has connections.
            reads = [client.call_tool("read", {"page": cue}) for _ in range(25)]
            assert not any(result.is_error for result in await asyncio.gather(*reads))
        async with connected(url, theirs, mode) as client:
            for name, (arguments, _) in calls.items():
                missing = json.loads(re.sub(f"{cue}|{item}", "a" * 12, json.dumps(arguments)))
                result = await client.call_tool(name, arguments)
                assert result.content == (await client.call_tool(name, missing)).content
                assert result.is_error == (missing != arguments)
                assert not re.search(f"zeppelin|{cue}|{item}", result.content[0].text)

    with site.serving() as server:
        for mode in GENERATIONS:
            asyncio.run(drive(server.url, mode))
        assert "ERROR" not in server.output
