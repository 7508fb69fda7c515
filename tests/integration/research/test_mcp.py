import os
import sys

from mcp import Client, StdioServerParameters

from tests.integration.research.runs import BUILDER


async def test_the_official_client_searches_asks_and_opens_the_evidence(library):
    command = ["-m", "ayextractor", "mcp", "-o", str(library)]
    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    async with Client(server) as client:

        async def call(tool, **arguments):
            reply = await client.call_tool(tool, arguments)
            assert not reply.is_error, reply.content
            return reply.structured_content

        tools = {tool.name for tool in (await client.list_tools()).tools}
        assert tools == {"documents", "read", "search", "ask", "table", "entity", "evidence"}
        assert "turbine" in (await call("search", query="tidal turbines", k=1))["hits"][0]["quote"]
        (entity,) = (await call("entity", name="Kittiwake"))["entities"]
        assert entity["claims"] and entity["contradictions"]

        listed = await call("documents", limit=1)
        assert len(listed["documents"]) == 1 < listed["total"]
        first = listed["documents"][0]["document_id"]
        opening = await call("read", document_id=first, length=50)
        rest = await call("read", document_id=first, start=opening["end"])
        assert len(opening["quote"] + rest["quote"]) == opening["length"] and opening["sections"]
        hits = (await call("search", query="ferry", documents=[first]))["hits"]
        assert {hit["document_id"] for hit in hits} == {first}

        answer = await call("ask", question=BUILDER, conversation="ferry")
        later = await call("ask", question="Who is its chief engineer?", conversation="ferry")
        assert later["question"] == "Who is Norvane Marine's chief engineer?"
        assert answer["short_answer"] == "Norvane Marine"
        cited = answer["citations"][0]
        place = {name: cited[name] for name in ("document_id", "start", "end")}
        assert (await call("evidence", **place))["quote"] == cited["quote"]

        (row,) = (await call("table", questions=[BUILDER], documents=[cited["document_id"]]))[
            "rows"
        ]
        assert row["cells"][0]["short_answer"] == "Norvane Marine"

        for wrong in ({"document_id": "../.."}, {"end": 10**9}):
            assert (await client.call_tool("evidence", place | wrong)).is_error
