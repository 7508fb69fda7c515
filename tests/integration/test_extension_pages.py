"""The examples that show how to add a step, a provider and a back end."""

import re

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.core.models import Claim, Evidence
from ayextractor.engine import registry
from ayextractor.engine.module import NoConfig
from ayextractor.models.llm import providers
from tests.places import ROOT
from tests.standins.reader import reader
from tests.standins.server import StandIn


def example(page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    return code


def defined_in(page):
    names = {"__name__": __name__}
    exec(example(page), names)
    return names


TestMemoryCache = defined_in("back-ends.md")["TestMemoryCache"]
del registry._classes["cachestore.memory"]


async def test_the_step_counts_denials():
    step = defined_in("architecture.md")["count_denials"]
    said = {"subject": "It", "predicate": "sails", "object": ""}
    evidence = Evidence(start=0, end=8, quote="It sails")
    claims = [
        Claim.create(**said, negated=negated, confidence=1, evidence=evidence)
        for negated in (True, False)
    ]
    assert await step.run({"claims": claims}, NoConfig(), None) == 1


def test_the_provider_is_found_in_a_plugin_and_serves_an_analysis(tmp_path, monkeypatch):
    monkeypatch.setattr(providers, "_registered", {})
    monkeypatch.chdir(tmp_path)
    (tmp_path / "audited.py").write_text(example("providers.md"), "utf-8")
    settings = Settings(plugins_dir=tmp_path, llm_summarizer="audited:gpt-4o-mini")
    document = api.DocumentInput(content="Norvane Marine built the Kittiwake.", filename="a.txt")
    with StandIn(reader()) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url("openai"))
        assert api.Library("library", settings=settings).add(document).status == "analyzed"
    assert "Kittiwake" in (tmp_path / "sent.txt").read_text("utf-8")
