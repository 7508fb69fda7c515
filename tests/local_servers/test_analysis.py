"""A whole analysis through the OpenAI and Ollama adapters, against the real servers."""

import json

import pytest

from ayextractor import api
from ayextractor.config.settings import Settings

pytestmark = pytest.mark.local_servers

TEXT = "Norvane Marine built the Kittiwake."


def test_a_small_analysis_completes_and_replays(local_server, tmp_path):
    """So small a model may ramble until it is cut off, so parts may be listed as missing."""
    fields = {"cache_enabled": False, "critic_agent_enabled": True, "llm_max_tokens_per_agent": 200}
    result = api.analyze(
        api.DocumentInput(content=TEXT),
        api.Metadata(output_path=tmp_path, language="en"),
        settings=Settings(**local_server.settings(**fields)),
    )
    log = (result.run_dir / "04_synthesis/calls_log.jsonl").read_text(encoding="utf-8")
    calls = [json.loads(line) for line in log.splitlines()]
    answered = {call["agent"] for call in calls if call["status"] == "success"}
    assert "concept_extractor" in answered
    assert len(answered) > 1
    assert all(claim.evidence.quote == TEXT for claim in result.claims())
    assert api.replay(result.run_id, tmp_path).identical
