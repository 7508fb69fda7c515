"""The same folder by local workers and on a cluster, with a stand-in for the model."""

import json
import re
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

from ayextractor.api import Library
from ayextractor.engine.journal import read_events
from tests.integration.batch.cluster import PATIENCE_SECONDS, Cluster, wait_for
from tests.programs import unavailable
from tests.standins.reader import reader
from tests.standins.server import StandIn

FIRMS = ("Norvane", "Brandt", "Calder", "Dunmore", "Eskdale", "Farrow")
CONCURRENCY = 2
PRICE = {"model": "gpt-4o-mini", "input_price_per_1m": 0}
OUTPUT_USD = 0.0025
"""For each token, of which a reply may have `MAX_TOKENS`."""
MAX_TOKENS = 400
BUDGET = 2.5


def text_about(firm):
    return (
        f"# {firm} Marine\n\n## Ships\n\n{firm} Marine built the {firm} Star in 2024. "
        f"The {firm} Star carries {len(firm) * 40} passengers. It serves Gannet Island.\n\n"
        f"## People\n\n{firm} Marine employs Ingrid Halvorsen. She designed the {firm} Star. "
        f"Port Selwick licenses {firm} Marine. {firm} Marine does not serve Tarnmouth.\n"
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    for firm in FIRMS:
        (folder / f"{firm}.md").write_text(text_about(firm), encoding="utf-8")
    (folder / "Second copy.md").write_text(text_about("Norvane"), encoding="utf-8")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    return folder


@pytest.fixture(scope="module")
def cluster():
    if not find_spec("ray"):
        unavailable("Ray is not installed")
    if sys.platform == "win32":
        pytest.skip("Ray has no clusters of several nodes on Windows")
    with Cluster() as cluster:
        yield cluster


@dataclass
class Bench:
    server: StandIn
    documents: Path
    folder: Path
    environment: dict | None = None

    def start(self, *options):
        prices = self.folder / "prices.json"
        prices.write_text(json.dumps([PRICE | {"output_price_per_1m": OUTPUT_USD * 1e6}]))
        settings = self.server.settings(
            llm_default_provider="local",
            llm_concept_extractor="openai:gpt-4o-mini",
            llm_max_concurrency=CONCURRENCY,
            llm_max_tokens_per_agent=MAX_TOKENS,
            llm_prices_file=prices,
            chunk_target_size=20,
            cache_root=self.folder / "cache",
            log_file=self.folder / "log",
        )
        command = [sys.executable, "-m", "ayextractor", "batch", self.documents, "--json"]
        command += ["-o", self.folder / "library", *options]
        command += [f"--set={name}={value}" for name, value in settings.items()]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self.environment)

    def finish(self, batch):
        try:
            output, _ = batch.communicate(timeout=PATIENCE_SECONDS)
        finally:
            batch.kill()
        assert batch.returncode == 1  # for the broken file
        return {Path(line["source"]).name: line for line in map(json.loads, output.splitlines())}

    def check_whole(self, lines):
        statuses = {name: line["status"] for name, line in lines.items()}
        assert statuses.pop("broken.pdf") == "failed"
        assert statuses.pop("Second copy.md") == "cached"
        assert sorted(statuses) == sorted(f"{firm}.md" for firm in FIRMS)
        assert set(statuses.values()) <= {"analyzed", "cached"}, lines
        assert len(list(self.folder.glob("library/*/runs/*"))) == len(FIRMS)

    def stop_at_the_budget_and_go_on(self, first, then):
        lines = self.finish(self.start(first, "--budget", str(BUDGET)))
        spent = sum(call.output_tokens for call in self.server.calls) * OUTPUT_USD
        assert BUDGET - MAX_TOKENS * OUTPUT_USD < spent <= BUDGET
        errors = [line["error"] for line in lines.values() if line["error"]]
        assert any("not started" in error and "budget of $2.5" in error for error in errors)

        self.check_whole(self.finish(self.start(then)))
        assert self.server.most_in_flight == CONCURRENCY
        assert set(self.times_asked()) == {1}

    def times_asked(self):
        return Counter(call.prompt.user for call in self.server.calls).values()

    def graph(self):
        """All of the corpus graph but times and generated ids."""
        library = Library(self.folder / "library")
        text = library.export(self.folder / "graph.json").read_text(encoding="utf-8")
        for record in library.documents():
            text = text.replace(record.document_id, record.filename).replace(record.run_id, "run")
        graph = json.loads(re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "time", text))
        return unordered({part: graph[part] for part in ("nodes", "edges")})


def unordered(value):
    if isinstance(value, dict):
        return {name: unordered(item) for name, item in sorted(value.items())}
    if isinstance(value, list):
        return sorted(map(unordered, value), key=json.dumps)
    return round(value, 2) if isinstance(value, float) else value


@pytest.fixture(scope="module")
def local_graph(folder, tmp_path_factory):
    with StandIn(reader(), delay=0.05) as server:
        bench = Bench(server, folder, tmp_path_factory.mktemp("local"))
        bench.stop_at_the_budget_and_go_on("--workers=2", "--workers=2")
        return bench.graph()


@pytest.fixture
def bench(folder, cluster, tmp_path):
    with StandIn(reader(), delay=0.05) as server:
        yield Bench(server, folder, tmp_path, cluster.environment)


def test_local_workers_share_a_budget_and_a_limit_and_pay_for_nothing_twice(local_graph):
    names = {node["canonical_name"] for node in local_graph["nodes"]}
    assert {f"{firm} Marine" for firm in FIRMS} < names


def test_so_does_a_cluster_which_gives_the_same_graph(bench, cluster, local_graph):
    bench.stop_at_the_budget_and_go_on(f"--ray={cluster.address}", f"--ray={cluster.address}")
    assert bench.graph() == local_graph
    assert len(list(bench.folder.glob("cache/replies/*/*"))) == len(bench.server.calls)
    assert not cluster.head.runs_in_hand + cluster.worker.runs_in_hand


def test_the_graph_is_the_same_when_a_node_is_killed_half_way(bench, cluster, local_graph):
    """The model keeps back its answers on a document of that node until the node is dead."""
    doomed, killed = [], threading.Event()

    def hold_back(call):
        for run in cluster.worker.runs_in_hand if not doomed else ():
            held = bench.folder / "library" / run.parents[1].name / "runs" / run.name
            manifest = json.loads((held / "run_manifest.json").read_bytes())
            firm = manifest["source"]["filename"].removesuffix(".md")
            if f"{firm} Marine employs" in call.prompt.user:
                doomed.append(held)
                killed.wait(PATIENCE_SECONDS)
        # The other node must not finish everything before this one has started.
        wait_for(lambda: doomed or cluster.worker.runs_in_hand, "the worker node to start")

    bench.server.fault = hold_back
    batch = bench.start("--ray", cluster.address)
    try:
        (run,) = wait_for(lambda: doomed, "a call from the worker node")
        journal = run / "journal.jsonl"
        wait_for(lambda: journal.exists() and b'"llm_call"' in journal.read_bytes(), "its journal")
        cluster.worker.kill()
    finally:
        killed.set()
        lines = bench.finish(batch)
    bench.check_whole(lines)
    assert bench.graph() == local_graph
    assert [event["event"] for event in read_events(journal)].count("run_started") == 2
    assert 0 < sum(times > 1 for times in bench.times_asked()) <= CONCURRENCY
