"""`--estimate`, `--budget`, `stats` and `doctor`, on the command line."""

import csv
import json

import pytest
from typer.testing import CliRunner

from ayextractor.cli.app import app
from ayextractor.models.local import catalog
from ayextractor.research.answering.models import models_of
from tests.standins.server import KEY, Fail


@pytest.fixture
def run(bench):
    def run(*arguments, **settings):
        environment = bench.server.environment(cache_root=bench.folder / "cache", **settings)
        words = [*map(str, arguments), "--output", str(bench.library)]
        outcome = CliRunner().invoke(app, words, env=environment)
        assert KEY not in outcome.output
        if "--json" in words:
            return outcome.exit_code, [json.loads(line) for line in outcome.stdout.splitlines()]
        return outcome.exit_code, outcome.stdout

    return run


def spent(run):
    return run("stats", "--json")[1][0]["total_estimated_cost_usd"]


def test_the_estimate_is_free_leaves_nothing_and_is_close(bench, run, harbour):
    path = bench.file("\n".join(harbour.replace("Kittiwake", f"Boat{n}") for n in range(30)))
    keyless = {"openai_api_key": "", "openai_base_url": ""}
    status, (line, absent) = run("analyze", path, "absent.md", "--estimate", "--json", **keyless)
    assert (status, line["status"], line["error"], absent["status"]) == (
        1,
        "estimated",
        None,
        "failed",
    )
    assert line["per_agent"]["concept_extractor"]["estimated_cost_usd"] > 0
    assert "concept_extractor" in run("analyze", path, "--estimate")[1]
    assert not bench.server.calls
    assert not bench.library.exists()

    status, shown = run("analyze", path)
    assert (status, "Cost $0.0" in shown) == (0, True)
    assert line["input_tokens"] == pytest.approx(bench.server.prompt_tokens, rel=0.25)
    (file,) = bench.library.glob("*/runs/*/04_synthesis/execution_stats.json")
    estimation = json.loads(file.read_bytes())["estimation"]
    assert estimation["total_tokens_estimated"] == line["total_tokens"]
    assert estimation["budget_per_agent"]["critic"] is None


def test_the_estimate_gives_what_reasoning_would_add_at_each_effort(bench, run):
    low, high = (
        run("analyze", bench.file(), "--estimate", "--json", llm_effort=effort)[1][0]
        for effort in ("low", "high")
    )
    assert 0 < low["reasoning_tokens"] < high["reasoning_tokens"]
    costs = [low["estimated_cost_usd"], *(one["cost_with_reasoning_usd"] for one in (low, high))]
    assert costs == sorted(set(costs))
    assert "if the model reasons" in run("analyze", bench.file(), "--estimate")[1]


def test_an_unknown_price_is_not_estimated_as_free(bench, run):
    _, (line,) = run("analyze", bench.file(), "--estimate", "--json", llm_default_model="mine")
    assert line["estimated_cost_usd"] is None
    assert "LLM_PRICES_FILE" in line["warnings"][0]


def test_one_budget_holds_for_all_inputs_and_a_larger_one_resumes(bench, run):
    paths = [bench.file(f"Firm{n} hired Ann{n}. Ann{n} visits Ayr.", f"{n}.txt") for n in range(5)]
    status, lines = run("analyze", *paths, "--budget", "0.003", "--json")
    statuses = [line["status"] for line in lines]
    assert (status, statuses[0], statuses[-1]) == (1, "analyzed", "failed")
    assert "--budget" in lines[statuses.index("failed")]["error"]
    assert "not started" in lines[-1]["error"]
    assert 0 < spent(run) <= 0.003

    assert run("analyze", *paths, "--budget", "1", "--json")[0] == 0
    assert len(list(bench.library.glob("*/runs/*"))) == len(paths)
    prompts = [(call.prompt.system, call.prompt.user) for call in bench.server.calls]
    assert len(set(prompts)) == len(prompts)


@pytest.mark.parametrize("budget", ["-1", "lots", "nan"])
def test_a_budget_must_be_an_amount(bench, run, budget):
    assert run("analyze", bench.file(), "--budget", budget)[0] == 2


def test_a_bad_key_is_met_once_for_all_inputs(bench, run):
    bench.server.fault = lambda call: Fail(401, f"Incorrect key {KEY}")
    paths = [bench.file(f"Firm{n} hired Ann.", f"{n}.txt") for n in range(3)]
    status, lines = run("analyze", *paths, "--json")
    assert (status, len(lines), len(bench.server.calls)) == (1, 3, 1)
    assert all("OPENAI_API_KEY" in line["error"] for line in lines)


def test_stats_add_up_the_calls_in_each_format(bench, run):
    assert run("stats", "--json")[1][0]["total_documents_processed"] == 0
    tokens = bench.analyze().usage_stats.total_tokens
    _, (totals,) = run("stats", "--json")
    assert totals["total_tokens_consumed"] == tokens
    assert totals["by_model"]["openai:gpt-4o-mini"]["total_calls"] == len(bench.server.calls)
    assert json.loads((bench.library / "global_stats.json").read_bytes()) == totals
    rows = csv.reader(run("stats", "--format", "csv")[1].splitlines())
    assert ["total", "all", "total_tokens_consumed", str(tokens)] in rows
    assert f"{tokens:,}" in run("stats")[1]


def test_doctor_says_what_to_fix_and_pays_and_fetches_nothing(bench, run):
    empty = bench.folder / "models"
    status, checks = run("doctor", "--json", models_dir=empty)
    assert (status, checks[0]["status"]) == (0, "ok")
    assert not empty.exists()

    bench.library.mkdir()
    (bench.library / "library.sqlite").write_bytes(b"not a database" * 100)
    reading_model = catalog.folder_of(models_of("small")[0], empty)
    for model in models_of("small"):
        (folder := catalog.folder_of(model, empty)).mkdir(parents=True)
        (folder / catalog.CHECKSUM).write_text("and nothing else")
    status, checks = run("doctor", "--json", openai_api_key="wrong-key", models_dir=empty)
    problems = {check["name"]: check["detail"] for check in checks if check["status"] == "problem"}
    assert (status, list(problems)) == (1, ["openai:gpt-4o-mini", "index", "reading model"])
    assert str(reading_model) in problems["reading model"]
    assert "OPENAI_API_KEY" in problems["openai:gpt-4o-mini"]
    assert "rebuild-graph-db" in problems["index"]
    assert not bench.server.calls
