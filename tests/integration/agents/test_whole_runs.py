"""Whole analyses with a model: routing, replay, caching, faults and secrets."""

import gzip
import random
import shutil

import pytest

from ayextractor import api
from ayextractor.core.errors import AyExtractorError
from ayextractor.models.llm.routing import COMPONENTS
from tests.standins.reader import items
from tests.standins.server import KEY, Fail, Say

WIDE_NET = {"critic_agent_enabled": True, "entity_similarity_threshold": 0.6}
IDLE = {"image_analyzer", "summarizer"}
"""There is no picture, and the notes come with the edits and are too short to merge."""


def asked_by(bench, result):
    return {call["agent"] for call in bench.load(result, "calls_log.jsonl")}


def on_claims(fault, words=""):
    def choose(call):
        is_meant = call.prompt.schema and call.prompt.schema["title"] == "Claims"
        return fault if is_meant and words in call.prompt.user else None

    return choose


def test_every_agent_asks_and_the_run_replays_with_no_server_and_no_cache(bench):
    bench.server.delay = lambda call: random.Random(call.number).random() / 20
    result = bench.analyze(**WIDE_NET, log_file=bench.folder / "log", log_level="DEBUG")
    assert result.status == "analyzed"
    assert asked_by(bench, result) == set(COMPONENTS) - IDLE - {"decontextualizer", "densifier"}
    assert bench.load(result, "run_manifest.json")["prompt_hashes"].keys() == set(COMPONENTS)
    text = (result.run_dir / "01_extraction/enriched_text.txt").read_text(encoding="utf-8")
    assert len(result.claims()) > 10
    assert all(text[c.evidence.start : c.evidence.end] == c.evidence.quote for c in result.claims())
    assert ("Norvane Marine", "Kittiwake") in {(r.source, r.target) for r in result.relations}

    for path in filter(lambda path: path.is_file(), bench.folder.rglob("*")):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert KEY.encode() not in content, path

    bench.server.stop()
    shutil.rmtree(bench.folder / "cache")
    replayed = api.replay(result.run_id, bench.library)
    assert (replayed.identical, replayed.live_calls) == (True, 0)


@pytest.mark.parametrize("agents", [COMPONENTS[::2], COMPONENTS[1::2]], ids=["even", "odd"])
def test_local_and_model_agents_mix(bench, agents):
    result = bench.analyze(**bench.only(*agents, **WIDE_NET))
    assert (result.status, bool(result.summary), bool(result.relations)) == ("analyzed", True, True)
    assert asked_by(bench, result) == set(agents) - IDLE


@pytest.mark.parametrize("provider", ["anthropic", "google", "ollama"])
def test_each_provider_takes_the_agents_schemas(bench, provider):
    assert bench.analyze(provider=provider, **WIDE_NET).status == "analyzed"


def test_a_chunk_is_read_once_and_an_edit_pays_only_for_its_own(bench, harbour):
    bench.analyze()
    reads = [c for c in bench.server.calls if "] Norvane Marine employs Ingrid" in c.prompt.user]
    assert sorted(call.prompt.schema["title"] for call in reads) == ["Claims"]
    bench.server.calls.clear()
    bench.analyze(f"{harbour}\nBrandt Dredging restricts Amara Okonjo.\n")
    assert bench.prompts("Claims")
    assert not any(
        "] The Kittiwake carries" in p for t in ("Claims", "Edits") for p in bench.prompts(t)
    )
    (verbs,) = bench.prompts("MappingList")
    assert [text.partition(":")[0] for _, text in items(verbs)] == ["restricts"]


def test_a_fork_with_another_model_asks_only_that_agent(bench):
    first = bench.analyze()
    changes = {"llm_synthesizer": "openai:gpt-4o"}
    bench.server.calls.clear()
    api.replay(first.run_id, bench.library, from_step=4, changes=changes, settings=bench.settings())
    assert [call.prompt.model for call in bench.server.calls] == ["gpt-4o"]


def test_rate_limits_and_malformed_replies_lose_nothing(bench):
    clean = bench.analyze(cache_enabled=False)
    faults = {0: Fail(429), 2: Say(lambda answer: answer[: len(answer) // 2])}
    bench.server.fault = lambda call: faults.get(call.number % 5)
    troubled = bench.analyze(cache_enabled=False)
    assert troubled.status == "analyzed"
    assert troubled.usage_stats.total_llm_calls > clean.usage_stats.total_llm_calls
    assert troubled.claims() == clean.claims()


def test_a_lost_chunk_is_listed_and_a_rerun_asks_only_for_it(bench):
    bench.server.fault = on_claims(Say("Sorry."), "] The Kittiwake carries")
    degraded = bench.analyze()
    assert degraded.status == "degraded"
    assert [entry[:17] for entry in degraded.missing] == ["edits: chunk_001:"]
    bench.server.fault = lambda call: None
    bench.server.calls.clear()
    whole = bench.analyze()
    assert (whole.status, len(bench.prompts("Claims")), bench.prompts("Edits")) == (
        "analyzed",
        1,
        [],
    )
    assert whole.claim_count > degraded.claim_count > 0


def test_the_run_fails_if_every_chunk_does(bench):
    bench.server.fault = on_claims(Say(None, stop="refusal"))
    with pytest.raises(AyExtractorError, match="claims for no chunk"):
        bench.analyze()
    assert [run.status for run in api.runs(bench.library)] == ["failed"]


def test_what_is_too_long_is_split_and_nothing_is_cut(bench):
    clean = bench.analyze(cache_enabled=False)
    refusal = Fail(400, "maximum context length is 100 tokens", "context_length_exceeded")
    bench.server.fault = lambda call: refusal if len(items(call.prompt.user)) > 4 else None
    split = bench.analyze(cache_enabled=False)
    assert any(call.status == 400 for call in bench.server.calls)
    assert split.status == "analyzed"
    assert {c.evidence for c in split.claims()} == {c.evidence for c in clean.claims()}


def test_a_language_with_no_parser_gets_a_graph_and_is_not_degraded(bench):
    text = (
        "Anna Berger leitet Nordwerk und sie ist mit der Arbeit sehr zufrieden. Nordwerk beliefert "
        "Hamburg, weil die Stadt nicht genug Strom hat. Anna Berger besucht Hamburg jedes Jahr."
    )
    result = bench.analyze(text, "bericht.txt")
    assert (result.status, result.language, bool(result.summary)) == ("analyzed", "de", True)
    assert ("Nordwerk", "Hamburg") in {(r.source, r.target) for r in result.relations}
    assert all("Write in German" in call.prompt.system for call in bench.server.calls)
