"""CPU seconds of each feature through each interface: command, Python, HTTP and MCP.

Usage: python benchmarks/interfaces.py INPUT... [--only FEATURE...]

An input is a document or a folder of them, which is analysed first, or a library, which is copied.
A command is a whole process. The other three are called in this process, once to load the models
and then, with other words, to be timed. So the first column less the second is start-up.
"""

import argparse
import asyncio
import logging
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil
from fastapi.testclient import TestClient
from mcp import Client

from ayextractor import api
from ayextractor.core.process_tuning import tune_process
from ayextractor.library.layout import INDEX
from ayextractor.mcp.server import server_for
from ayextractor.server.app import PREFIX, create_app
from ayextractor.server.workspace import Workspace

INTERFACES = ("command", "Python", "HTTP", "MCP")
TOKEN = "benchmark"

Call = Callable[[], object] | None


def cpu_seconds(call: Callable[[], object]) -> float:
    def used() -> float:
        return time.process_time() + sum(psutil.Process().cpu_times()[2:4])

    before = used()
    call()
    return used() - before


@dataclass
class Interfaces:
    library: api.Library
    browser: TestClient

    def command(self, *words: object) -> Call:
        line = [sys.executable, "-m", "ayextractor", *map(str, words), "-o", self.library.path]
        return partial(subprocess.run, line, check=True, capture_output=True)

    def get(self, path: str, **query: object) -> Call:
        return lambda: self.browser.get(path, params=query).raise_for_status()

    def post_question(self, question: str) -> None:
        started = self.browser.post("questions", json={"question": question}).raise_for_status()
        self.browser.app.state.workspace.debugger.run(started.json()["run_id"]).wait()

    def tool(self, tool: str, **arguments: object) -> Call:
        async def call() -> None:
            async with Client(server_for(self.library)) as client:
                reply = await client.call_tool(tool, arguments)
            assert not reply.is_error, reply

        return lambda: asyncio.run(call())

    def features(self, name: str) -> dict[str, tuple[Call, ...]]:
        """Each feature's calls, in the order of `INTERFACES`."""
        library, command, get, tool = self.library, self.command, self.get, self.tool
        record = max(library.documents(), key=lambda document: document.claim_count)
        id, run, graph = record.document_id, record.run_id, library.path.parent / "graph.json"
        question = f"What does {name} do?"
        return {
            "docs list": (command("docs", "list"), library.documents, get("documents")),
            "docs show": (
                command("docs", "show", id),
                partial(library.document, id),
                get(f"documents/{id}"),
            ),
            "analyze, cached": (
                command("analyze", record.path),
                partial(library.add, record.path),
            ),
            "entity": (
                command("entity", name),
                partial(library.entities, name),
                None,
                tool("entity", name=name),
            ),
            "search": (
                command("search", question),
                partial(library.search, question),
                get("search", q=question),
                tool("search", query=question),
            ),
            "context": (command("context", question), partial(library.context, question)),
            "ask": (
                command("ask", question),
                partial(library.ask, question),
                partial(self.post_question, question),
                tool("ask", question=question),
            ),
            "evidence": (None, None, None, tool("evidence", document_id=id, start=0, end=50)),
            "graph": (command("export", "--to", graph), library.graph, get("graph")),
            "report": (command("report"), library.report),
            "runs": (command("runs"), partial(api.runs, library.path), get("runs")),
            "runs show": (
                command("runs", "show", run),
                lambda: api.Debugger(library.path).run(run).view(),
                get(f"runs/{run}"),
            ),
        }


def show_table(library: api.Library, only: list[str]) -> None:
    nodes = library.graph().nodes.values()
    ranked = sorted((n for n in nodes if n["layer"] == 2), key=lambda n: -n["occurrence_count"])
    names = [node["canonical_name"] for node in ranked[:2]]
    browser = TestClient(
        create_app(Workspace(library), TOKEN),
        base_url=f"http://localhost{PREFIX}",
        headers={"authorization": f"Bearer {TOKEN}"},
    )
    timed, first = map(Interfaces(library, browser).features, names)
    print(f"{'':16}", *(f"{name:>8}" for name in INTERFACES))
    for feature in only or timed:
        for call in filter(None, first[feature][1:]):
            call()
        figures = (f"{cpu_seconds(call):8.2f}" if call else " " * 8 for call in timed[feature])
        print(f"{feature:16}", *figures, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", default=[], metavar="FEATURE")
    arguments = parser.parse_args()
    tune_process()
    logging.disable(logging.WARNING)
    for given in arguments.inputs:
        with tempfile.TemporaryDirectory() as folder:
            library = api.Library(Path(folder, "library"))
            print(f"\n{given.name}")
            if (given / INDEX).exists():
                shutil.copytree(given, library.path, symlinks=True)
            else:
                add = library.batch if given.is_dir() else library.add
                print(f"analysed in {cpu_seconds(partial(add, given)):.1f}")
            show_table(library, arguments.only)


if __name__ == "__main__":
    main()
