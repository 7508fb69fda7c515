import json
import os
import subprocess
import sys
import tomllib

import networkx as nx
import pytest
from pydantic import BaseModel, create_model

from ayextractor import api
from ayextractor.api.extensions import Context, NoConfig
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.models import Claim
from ayextractor.engine import registry
from ayextractor.pipeline.plugin_kit import AgentOutput, AgentRegistry, BaseAgent
from ayextractor.pipeline.tasks.reading import Document
from tests.documents import files_holding
from tests.integration.research.runs import BUILDER, kgl, lines
from tests.integration.test_docs import blocks
from tests.places import EXAMPLES, ROOT

NOTE = EXAMPLES / "tidal-power-note.md"
PLUGIN = """
from dataclasses import dataclass
from pydantic import BaseModel, SecretStr
from ayextractor.api.extensions import *

@dataclass
class Loop:
    state: ResearchState

@register("reason.hasty")
def hasty(data: Loop, config: NoConfig, ctx: Context) -> ResearchState:
    return data.state.model_copy(update={"decision": Decision(action="stop", reason="Enough.")})

@register("search.wiki")
class Wiki:
    class Config(BaseModel):
        api_key: SecretStr

    async def search(self, request):
        assert request.config.api_key.get_secret_value() == "wiki-secret"
        return [Match("http://127.0.0.1:9/ferry", 1, content="Ada Quill built the Kittiwake.")]
"""


@pytest.fixture(autouse=True)
def own_registries(monkeypatch):
    api.plugins()
    monkeypatch.setattr(registry, "_modules", dict(registry._modules))
    monkeypatch.setattr(registry, "_classes", dict(registry._classes))
    yield
    for agent in AgentRegistry().agents():
        AgentRegistry().unregister(agent.name)


class Count(BaseModel):
    count: int


class Counter(BaseAgent):
    name, version, description = "counter", "1", "Counting"
    input_schema = create_model("Text", dense_summary=(str, ...))
    output_schema = Count

    async def execute(self, state, llm):
        return AgentOutput(data={"count": len(state.dense_summary)})


class Doubler(Counter):
    name = "doubler"
    input_schema = create_model("Counted", count=(int, ...))

    async def execute(self, state, llm):
        return AgentOutput(data={"count": 2 * state.count})


def output_of(run_dir, agent):
    (file,) = run_dir.rglob(f"{agent}.json")
    return json.loads(file.read_bytes())


def test_a_folder_of_plugins_adds_a_reasoner_and_a_source(tmp_path, monkeypatch):
    (tmp_path / "plugins").mkdir()
    (tmp_path / "plugins" / "mine.py").write_text(PLUGIN)
    monkeypatch.setenv("PLUGINS_DIR", str(tmp_path / "plugins"))
    monkeypatch.setenv("SEARCH_WIKI_API_KEY", "wiki-secret")
    listed = {each["id"] for each in lines(kgl("plugins", "--json")) if not each["built_in"]}
    assert listed == {"reason.hasty", "search.wiki"}
    settings = Settings(research_modules="reason.hasty")
    result = api.ask(BUILDER, tmp_path / "out", sources=["wiki"], settings=settings)
    assert (result.short_answer, result.explanation) == ("Ada Quill", "Enough.")
    assert not files_holding(tmp_path / "out", b"wiki-secret")


def test_a_plugin_adds_a_graph_format_for_documents_and_for_the_library(tmp_path):
    (example,) = (code for code in blocks("docs/plugins.md", "python") if "exporter." in code)
    (tmp_path / "pajek.py").write_text(example)
    settings = Settings(plugins_dir=tmp_path, graph_export_formats="pajek")
    library = api.Library(tmp_path / "out", settings=settings)
    result = library.add(api.DocumentInput(content="Norvane Marine built the Kittiwake."))
    exports = library.export(tmp_path / "all", "pajek"), library.export(tmp_path / "all.net")
    for file in (result.graph_path.with_suffix(".net"), *exports):
        assert nx.read_pajek(file).number_of_edges() >= 1
    with pytest.raises(ConfigurationError, match="cypher, pajek, csv"):
        library.export(tmp_path / "all.dot")


def test_a_run_whose_plugin_is_gone_names_it_and_forks_with_another_module(tmp_path):
    @registry.register("claims.none")
    def no_claims(data: Document, config: NoConfig, ctx: Context) -> list[Claim]:
        return []

    note = api.DocumentInput(content="Norvane Marine built the Kittiwake.")
    with api.Debugger(tmp_path / "out") as debugger:
        run = debugger.analyze(note, swaps=[api.Swap(stage="claims", module="claims.none")])
        assert run.result().claim_count == 0
        del registry._modules["claims", "claims.none"]
        (changed,) = (s for s in api.replay(run.id, debugger.path).comparisons if not s.identical)
        assert "it ran claims.none" in changed.reason
        with pytest.raises(ConfigurationError, match=r"no module 'claims\.none'"):
            run.fork("claims")
        fork = run.fork("claims", swaps=[api.Swap(stage="claims", module="extract.local")])
        assert fork.result().claim_count == 1


def test_a_plugin_that_does_not_load_is_named(tmp_path):
    (tmp_path / "broken.py").write_text("import no_such_package")
    done = kgl("plugins", "--set", f"PLUGINS_DIR={tmp_path}")
    assert done.exit_code == 2
    assert "broken.py" in "".join(done.output.split())


def test_agents_run_in_the_order_of_what_they_read(tmp_path):
    AgentRegistry().register(Doubler())
    settings = Settings(agent_registry=f"{__name__}.Counter")
    result = api.Library(tmp_path, settings=settings).add(NOTE)
    once, twice = (
        output_of(result.run_dir, name)["data"]["count"] for name in ("counter", "doubler")
    )
    assert twice == 2 * once > 0
    assert api.replay(result.run_id, tmp_path, settings=settings).identical


def test_a_cycle_of_agents_is_refused(tmp_path):
    first = Counter()
    first.dependencies = ["doubler"]
    AgentRegistry().register(first)
    AgentRegistry().register(Doubler())
    with pytest.raises(api.AyExtractorError, match=r"counter.*doubler|doubler.*counter"):
        api.Library(tmp_path).add(NOTE)


def test_a_batch_refuses_an_agent_that_its_workers_would_lack(tmp_path):
    AgentRegistry().register(Counter())
    with pytest.raises(api.AyExtractorError, match="AGENT_REGISTRY"):
        api.Library(tmp_path).batch(EXAMPLES)


def test_the_fact_checker_is_found_by_its_entry_point(tmp_path):
    example = ROOT / "plugins" / "fact-checker"
    project = tomllib.loads((example / "pyproject.toml").read_text())["project"]
    ((group, points),) = project["entry-points"].items()
    installed = tmp_path / "site" / "checker-1.0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: checker\nVersion: 1.0\n")
    entries = "".join(f"{name} = {target}\n" for name, target in points.items())
    (installed / "entry_points.txt").write_text(f"[{group}]\n{entries}")
    path = os.pathsep.join(map(str, (installed.parent, example / "src")))
    command = [sys.executable, "-m", "ayextractor", "analyze", NOTE, "-o", tmp_path / "out"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, check=True, capture_output=True)
    checked = output_of(tmp_path / "out", "fact_checker")
    assert checked["data"]["verified_claims"]
    assert checked["metadata"]["agent_version"] == project["version"]
