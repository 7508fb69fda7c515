import pytest

from ayextractor import api
from ayextractor.config.settings import Settings
from tests.integration.research.runs import BUILDER, states
from tests.places import EXAMPLES
from tests.standins import reader
from tests.standins.server import Fail, StandIn

BUILT = "The Kittiwake was built by Norvane Marine."


class Model:
    """Says each of `sentences`, citing the statements that hold its cue."""

    def __init__(self):
        self.plan = {"type": "factual", "entities": ["Kittiwake"], "subtopics": [BUILDER]}
        self.sentences = [(BUILT, "built the", {})]
        self.short_answer = "Norvane Marine"

    def __call__(self, system, user, schema):
        fields = set(schema["properties"])
        if "subtopics" in fields:
            return self.plan | {"queries": ["Kittiwake shipyard"]}
        if "claims" in fields:
            invented = reader.claim(1, "Atlantis", "sank", "Lemuria")
            return {"claims": [*reader.claims(user)["claims"], invented]}
        if "searches" in fields:
            return {
                "searches": [{"gap": 1, "queries": ["an idea of the model's", f"idea {len(user)}"]}]
            }
        if "items" in fields:
            return {"items": [{"id": number, "same": True} for number, _ in reader.items(user)]}
        statements = reader.items(reader.data(user, "statements"))
        points = [
            {"subtopic": 1, "text": text, "statements": [n for n, s in statements if cue in s]}
            | more
            for text, cue, more in self.sentences
        ]
        return {"points": points, "answered": True, "short_answer": self.short_answer}


@pytest.fixture
def model():
    return Model()


@pytest.fixture
def server(model):
    with StandIn(model) as server:
        yield server


@pytest.fixture
def settings(server):
    return Settings(**server.settings(cache_enabled=False, research_publish=False))


def test_the_model_plans_and_writes_and_the_run_replays_without_it(library, server, settings):
    with api.Debugger(library, settings=settings) as debugger:
        run = debugger.ask(BUILDER)
        result = run.result()
    assert (result.short_answer, result.status) == ("Norvane Marine", "completed")
    assert f"{BUILT} [1][2]" in result.answer
    assert result.cost_usd > 0
    assert api.stats(result.run_dir.parents[1]).avg_cost_per_question > 0
    assert "Kittiwake shipyard" in run.output("iter1_query").queries
    assert run.output("iter1_extract").claims and not run.calls("iter1_extract")
    assert run.calls("iter1_synthesize")[0].reply
    server.stop()
    assert api.replay(run.id, library).identical


@pytest.mark.parametrize(
    "false",
    [
        "Norvane Marine built the Kittiwake in 1987.",
        "Norvane Marine built the Kittiwake in Bergen.",
        "Norvane Marine did not build the Kittiwake.",
        "The Kittiwake burns coal and often breaks down.",
    ],
)
def test_a_sentence_that_its_citation_does_not_bear_out_is_left_out(
    library, model, settings, false
):
    model.sentences.append((false, "built the", {}))
    model.short_answer = "Bergen Yards"
    result = api.ask(BUILDER, library, settings=settings, max_iterations=1)
    assert BUILT in result.answer
    assert false not in result.answer
    assert result.short_answer is None
    assert any("left out 1 sentence" in warning for warning in result.warnings)


def test_a_comparison_is_a_table_and_the_model_says_what_to_search_for(library, model, settings):
    names = ["Norvane Marine", "Brandt Dredging"]
    model.plan = {"type": "comparison", "entities": names, "subtopics": ["work", "cost"]}
    model.sentences = [
        ("It built the Kittiwake.", "built the", {"subject": names[0]}),
        ("It deepens the North Channel.", "deepens", {"subject": names[1]}),
    ]
    model.short_answer = ""
    with api.Debugger(library, settings=settings) as debugger:
        run = debugger.ask("Compare Norvane Marine and Brandt Dredging", max_iterations=2)
        assert "an idea of the model's" in states(run)[0].decision.next_queries
    assert "| **Brandt Dredging** | It deepens the North Channel. [3] |" in run.result().answer
    assert "Cost, for any of them" in run.result().answer


def test_loops_that_add_nothing_end_the_run(library, model, settings):
    model.plan["subtopics"] = ["Who painted the Kittiwake?"]
    model.sentences, model.short_answer = [], ""
    swaps = [api.Swap(stage="query", config={"depth": 50})]
    result = api.ask("Who painted the Kittiwake?", library, settings=settings, swaps=swaps)
    assert (result.convergence_reason, result.iterations) == ("diminishing_returns", 3)


def test_the_model_reads_a_new_source_and_what_it_invents_is_dropped(tmp_path, write, settings):
    with api.Debugger(tmp_path / "out", settings=settings) as debugger:
        run = debugger.ask(BUILDER, sources=[write(one="Norvane Marine built the Kittiwake.")])
        run.result()
    claims = run.output("iter1_extract").claims
    assert run.calls("iter1_extract")
    assert claims and all(claim.subject != "Atlantis" for claim in claims)


def test_the_model_joins_names_across_documents(tmp_path, write, settings):
    folder = write(one="Norvane Marine built the Kittiwake.", two="Staff at Norvane like ferries.")
    with api.Debugger(tmp_path / "out", settings=settings) as debugger:
        run = debugger.ask(BUILDER, sources=[folder], max_iterations=2)
        run.result()
    merges = run.output("iter1_merge").knowledge.merges
    assert ("Norvane", "Norvane Marine") in [(m.merged, m.into) for m in merges]


@pytest.mark.parametrize(("threshold", "is_asked"), [(0, False), (1, True)])
def test_the_hybrid_extractor_asks_only_about_what_is_unsure(
    tmp_path, server, settings, threshold, is_asked
):
    config = {"route": "openai:gpt-4o-mini", "hybrid_confidence_threshold": threshold}
    swaps = [api.Swap(stage="extract", module="extract.hybrid", config=config)]
    keyless = settings.changed({"llm_default_provider": "local", "llm_default_model": None})
    assert api.ask(BUILDER, tmp_path, sources=[EXAMPLES], settings=keyless, swaps=swaps).answered
    assert bool(server.calls) == is_asked


def test_calls_that_are_lost_leave_the_key_free_answer(library, server, settings):
    server.fault = lambda call: Fail(400, "no", "content_filter")
    result = api.ask(BUILDER, library, settings=settings)
    assert (result.status, result.short_answer) == ("partial", "Norvane Marine")


def test_a_spent_budget_finishes_the_loop_without_the_model(library, settings):
    result = api.ask(BUILDER, library, settings=settings, budget=0.0001)
    assert (result.convergence_reason, result.short_answer) == (
        "budget_exhausted",
        "Norvane Marine",
    )
    assert result.cost_usd <= 0.0001
    assert api.replay(result.run_id, library).identical


def test_an_attended_run_asks_before_it_spends_more(library, settings):
    with api.Debugger(library, settings=settings, attended=True) as debugger:
        run = debugger.ask(BUILDER, budget=0.0001)
        assert run.wait().prompt.kind == "budget"
        run.reply("Spend $1 more")
        assert BUILT in run.result().answer
