import json
import logging
import re

import pytest

from ayextractor.config.logs import log_context
from ayextractor.config.settings import ConfigurationError, Settings, env_file_slips
from tests.places import ROOT

DOTENV = "# Réglages\nCHUNK_TARGET_SIZE=900\nOVERSIZE_STRATEGY=sample  # why\nLLM_CRITIC=  # none\n"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        DOTENV.encode(),
        DOTENV.encode("utf-8-sig"),
        DOTENV.partition("\n")[2].encode("utf-8-sig"),
        DOTENV.encode("utf-16"),
        DOTENV.encode("cp1252"),
        DOTENV.replace("\n", "\r\n").encode(),
        DOTENV.replace("\n", "\r").encode(),
        DOTENV.swapcase().encode(),
        (DOTENV + "ANOTHER_PROGRAM=1\n").encode(),
        (DOTENV + "EMBEDDING_BATCH_SIZE=16\n").encode(),
    ],
)
def test_an_env_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / ".env").write_bytes(content)
    settings = Settings()
    assert (settings.chunk_target_size, settings.oversize_strategy) == (900, "sample")
    assert settings.llm_critic is None


def test_a_json_object_is_read_from_the_file_and_from_an_argument(tmp_path):
    (tmp_path / ".env").write_text('SEARCH_WEIGHTS={"vector": 2}')
    found = Settings(search_backend_config='{"mine": {"port": 80}}', source_trust='{"web": 0.4}')
    assert (found.search_weights, found.source_trust) == ({"vector": 2}, {"web": 0.4})
    assert found.search_backend_config == {"mine": {"port": 80}}


def test_an_argument_beats_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("CHUNK_OVERLAP=1\nDENSITY_ITERATIONS=1\nCOMMUNITY_MIN_SIZE=1")
    monkeypatch.setenv("CHUNK_OVERLAP", "2")
    monkeypatch.setenv("DENSITY_ITERATIONS", "2")
    found = Settings(CHUNK_OVERLAP="3")
    assert (found.chunk_overlap, found.density_iterations, found.community_min_size) == (3, 2, 1)


@pytest.mark.parametrize("formats", ["graphml, JSON", '["graphml", "json"]'])
def test_null_and_both_forms_of_a_list_are_read(monkeypatch, formats):
    monkeypatch.setenv("COMMUNITY_DETECTION_SEED", "null")
    monkeypatch.setenv("GRAPH_EXPORT_FORMATS", formats)
    assert Settings().community_detection_seed is None
    assert Settings().graph_export_formats == ["graphml", "json"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"CHUNK_TARGT_SIZE": 1}, "did you mean CHUNK_TARGET_SIZE"),
        ({"CHUNK_OVERLAP": 2000}, "CHUNK_OVERLAP must be < CHUNK_TARGET_SIZE"),
        ({"OVERSIZE_STRATEGY": "cut"}, "OVERSIZE_STRATEGY is 'cut'.*'truncate'"),
    ],
)
def test_a_wrong_setting_is_named(values, message):
    with pytest.raises(ConfigurationError, match=message):
        Settings(**values)


def test_a_likely_slip_in_the_env_file_is_pointed_out(tmp_path):
    (tmp_path / ".env").write_text("CHUNK_OVERLAPP=1\nDATABASE_URL=x\n")
    (slip,) = env_file_slips()
    assert "did you mean CHUNK_OVERLAP?" in slip


def test_what_a_run_records_holds_no_secret_address_or_path():
    hidden = {"openai_api_key": "SECRET", "openai_base_url": "http://SECRET", "log_file": "SECRET"}
    recorded = Settings(**hidden, chunk_overlap=7).recorded()
    assert recorded["chunk_overlap"] == 7
    assert "SECRET" not in json.dumps(recorded)


def test_the_example_file_lists_every_setting_with_its_default(tmp_path):
    example = (ROOT / ".env.example").read_text(encoding="utf-8")
    lines = re.findall(r"^# ([A-Z0-9_]+=.*)$", example, re.MULTILINE)
    assert {line.partition("=")[0].lower() for line in lines} == set(Settings.model_fields)
    defaults = Settings()
    (tmp_path / ".env").write_text("\n".join(lines), encoding="utf-8")
    assert Settings() == defaults


def test_log_lines_carry_their_context_and_the_file_rotates(tmp_path):
    Settings(log_file=tmp_path / "logs" / "a.log", log_rotation="1KB").open_log()
    with log_context(document_id="d1"), log_context(step="claims"):
        for number in range(20):
            logging.getLogger("ayextractor.test").info("line %d", number)
    last = json.loads((tmp_path / "logs" / "a.log").read_text().splitlines()[-1])
    assert (last["message"], last["context"]) == (
        "line 19",
        {"document_id": "d1", "step": "claims"},
    )
    assert (tmp_path / "logs" / "a.log.1").exists()
