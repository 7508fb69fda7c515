"""`setup`, with every provider's address set to the stand-in or to a closed port."""

import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from ayextractor.cli.app import app
from ayextractor.config.env_file import read_env_file, update_env_file
from ayextractor.config.settings import Settings
from tests.programs import free_ports
from tests.standins.server import KEY, MODELS, Fail

ENV = Path(".env")
OTHERS = "# Mine\nexport DATABASE='a b'  # why\nNOTE=\"two\nLLM_DEFAULT_MODEL=lines\"\n"


@pytest.fixture
def setup(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server.answer = lambda system, user, schema: {"word": "ready"}

    def setup(found, *arguments, typed="", **environment):
        given = {"OLLAMA_BASE_URL": f"http://127.0.0.1:{free_ports(1)[0]}"}
        for provider in found:
            own = server.environment(provider).items()
            given |= {name: value for name, value in own if not name.startswith("LLM_")}
        done = CliRunner().invoke(app, ["setup", *arguments], typed, given | environment)
        assert KEY not in done.output
        return done

    return setup


def test_what_is_found_is_tried_once_and_written_beside_the_other_lines(server, setup, provider):
    server.models = {MODELS[provider], "text-embedding-3-small"}
    ENV.write_text(f"llm_default_provider=openai\n{OTHERS}", encoding="utf-8")
    ENV.chmod(0o644)
    done = setup([provider], typed="y\n1\n")
    assert (done.exit_code, len(server.calls)) == (0, 1)
    assert "embedding" not in done.output
    wanted = server.settings(provider)
    del wanted["llm_backoff_seconds"]
    assert wanted.items() <= read_env_file().items()
    assert Settings().llm_default_provider == provider
    assert ENV.read_text(encoding="utf-8").startswith(OTHERS)
    assert os.name == "nt" or ENV.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("typed", "status"), [("n\n\n", 0), ("", 2)])
def test_nothing_is_used_without_a_yes(server, setup, monkeypatch, typed, status):
    asked, respond = [], server.respond
    monkeypatch.setattr(server, "respond", lambda *call: asked.append(call[0]) or respond(*call))
    assert setup(["ollama", "openai"], typed=typed).exit_code == status
    assert asked == ["/ollama/api/tags"]
    assert not ENV.exists()


def test_a_call_that_fails_gives_the_fix_and_writes_nothing(server, setup):
    server.script(Fail(429, f"{KEY} has no credit", "insufficient_quota"))
    done = setup(["openai"], typed="y\ngpt-4o-mini\n")
    assert (done.exit_code, "add credit" in done.output, ENV.exists()) == (1, True, False)


def test_with_nothing_found_it_says_what_to_set(setup):
    done = setup([])
    assert (done.exit_code, "ANTHROPIC_API_KEY" in done.output) == (1, True)


def test_a_script_names_both_and_is_told_of_a_variable_that_overrides_them(server, setup):
    environment = {"GEMINI_API_KEY": KEY, "GOOGLE_API_KEY": "", "LLM_DEFAULT_MODEL": "other"}
    assert setup(["google"], "--json", **environment).exit_code == 2
    done = setup(["google"], "--json", "--provider", "Google", "--model", "flash", **environment)
    assert json.loads(done.stdout)["route"] == "google:flash"
    assert "gives LLM_DEFAULT_MODEL another value" in done.stderr
    assert read_env_file()["google_api_key"] == KEY


@given(value=st.text("a '\"\\\\#=é", min_size=1).map("x{}".format))
def test_any_value_is_read_back_as_it_was_written(tmp_path_factory, value):
    path = tmp_path_factory.mktemp("env") / ".env"
    path.write_bytes("A=1\r\nNAME=old".encode("utf-16"))
    update_env_file({"NAME": value, "B": "2"}, path)
    assert read_env_file(path) == {"a": "1", "name": value, "b": "2"}
