import pytest

from ayextractor import api
from ayextractor.config.settings import Settings
from tests.integration.research.runs import BUILDER, ENGINEER, states
from tests.places import EXAMPLES
from tests.standins.researcher import Researcher
from tests.standins.server import Fail, StandIn

BUILT = "The Kittiwake was built by Norvane Marine."
ONE_PASSAGE = [api.Swap(stage="query", config={"depth": 1})]


@pytest.fixture
def model():
    return Researcher(
        plan={"entities": ["Kittiwake"], "queries": ["Kittiwake shipyard"]},
        sentences=[(BUILT, "built the")],
        reply={"short_answer": "Norvane Marine"},
    )


@pytest.fixture
def server(model):
    with StandIn(model) as server:
        yield server


@pytest.fixture
def settings(server):
    return Settings(**server.settings(cache_enabled=False, research_publish=False))


def test_the_model_plans_and_writes_and_the_run_replays_without_it(
    library, model, server, settings
):
    with api.Debugger(library, settings=settings) as debugger:
        run = debugger.ask(BUILDER)
        result = run.result()
    assert (result.short_answer, result.status) == ("Norvane Marine", "completed")
    assert f"{BUILT} [1]" in result.answer
    assert (result.iterations, len(server.calls), result.cost_usd > 0) == (1, 2, True)
    assert server.prompt_tokens < 3000
    assert api.stats(result.run_dir.parents[1]).avg_cost_per_question > 0
    assert "Kittiwake shipyard" in run.output("iter1_query").queries
    assert run.output("iter1_extract").claims and not run.calls("iter1_extract")
    assert run.calls("iter1_synthesize")[0].reply
    assert "# Port Selwick Harbour Review, 2024, harbour-review.md" in model.prompts[0]
    assert "## The electric ferry" in model.prompts[0]
    assert "] She designed the battery system of the Kittiwake." in model.prompts[0]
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
    model.sentences.append((false, "built the"))
    model.reply = {"short_answer": "Bergen Yards"}
    result = api.ask(BUILDER, library, settings=settings, max_iterations=1)
    assert BUILT in result.answer
    assert false not in result.answer
    assert result.short_answer is None
    assert any("left out 1 sentence" in warning for warning in result.warnings)


def test_sentences_that_join_a_denial_with_a_statement_or_respell_a_number_stay(
    library, model, settings
):
    model.sentences = [
        (
            "The station charges the Kittiwake in 20 minutes but does not serve the fishing fleet.",
            "in twenty minutes|fishing fleet",
        ),
        ("Ingrid Halvorsen designed the battery system.", "She designed"),
        ("The battery system stores 1800 kWh.", "1,800"),
    ]
    model.sentences.append(("It connects Port Selwick with Gannet Island [77].", "It connects"))
    result = api.ask("What is known of the Kittiwake's power?", library, settings=settings)
    assert not result.warnings
    assert all(text[:-6] in result.answer for text, _ in model.sentences)


def test_where_no_sentence_stays_the_answer_quotes_what_they_cite(library, model, settings):
    model.sentences = [("Norvane Marine built the Kittiwake in 1987.", "built the")]
    result = api.ask(BUILDER, library, settings=settings)
    assert "at its shipyard in Tarnmouth" in result.answer and "1987" not in result.answer
    assert (result.short_answer, result.confidence < 0.85) == (None, True)


def test_a_question_that_the_model_cannot_answer_has_no_short_answer(library, model, settings):
    model.reply |= {"answered": False, "missing": ["who painted it"]}
    result = api.ask("Who painted the Kittiwake?", library, settings=settings)
    assert (result.answered, result.short_answer, result.iterations) == (False, None, 1)
    assert [gap.target for gap in result.gaps] == ["who painted it"]


def test_a_comparison_is_a_table(library, model, settings):
    names = ["Norvane Marine", "Brandt Dredging"]
    model.plan = {"type": "comparison", "entities": names, "criteria": ["work", "cost"]}
    model.sentences = [
        ("It built the Kittiwake.", "built the", names[0], "Work"),
        ("It deepens the North Channel.", "deepens", names[1], "work"),
    ]
    model.reply = {}
    result = api.ask("Compare Norvane Marine and Brandt Dredging", library, settings=settings)
    assert "| **Brandt Dredging** | It deepens the North Channel. [" in result.answer
    assert "Cost, for any of them" in result.answer


@pytest.mark.parametrize(
    ("move", "found"),
    [
        (("search", ["seal study"]), "Felix Amari leads"),
        (("entity", ["Norvane Marine"]), "manufactures the turbines"),
        (("read", ["chief engineer"]), "charges the Kittiwake"),
    ],
)
def test_a_move_brings_what_the_model_has_not_seen(library, model, settings, move, found):
    model.plan, model.moves = {"entities": [], "queries": []}, [move]
    question = "Who is the chief engineer?"
    model.sentences = [("Ingrid Halvorsen is the chief engineer.", "chief engineer")]
    result = api.ask(question, library, settings=settings, swaps=ONE_PASSAGE)
    first, second = model.prompts
    assert found not in first and found in second
    assert "chief engineer of Norvane" in second
    assert (result.answered, result.convergence_reason) == (True, "thresholds_met")


def test_a_move_is_a_step_to_pause_at_and_to_fork_from(library, model, settings):
    model.moves = [("entity", ["Norvane Marine"])]
    with api.Debugger(library, settings=settings) as debugger:
        run = debugger.ask(ENGINEER, breakpoints=["search"])
        run.wait()
        run.resume()
        assert run.wait().paused_at == "iter2_search"
        assert str(run.output("iter2_query").move) == "entity: Norvane Marine"
        run.resume()
        assert states(run)[0].decision.reason == "The model looks up “Norvane Marine”."
    fork = api.replay(run.id, library, from_iteration=2, settings=settings)
    assert (fork.identical, fork.live_calls) == (True, 0)


def test_a_look_up_stays_inside_the_chosen_documents(library, model, settings):
    model.moves = [("entity", ["Norvane Marine"])]
    api.ask(BUILDER, library, settings=settings, documents=["harbour-review.md"])
    assert "tidal-power-note" not in model.prompts[1]


def test_code_computes_over_the_whole_table_for_the_model(tmp_path, model, settings):
    rows = (f"{n},{'North' if n % 2 else 'South'},{n}" for n in range(1, 201))
    (orders := tmp_path / "orders.csv").write_text("\n".join(["Order,Region,Amount", *rows]))
    model.moves = [("compute", ["total Amount for Region North"])]
    model.sentences = [("The sum of Amount for Region North is 10,000.", "The sum of")]
    model.reply = {"short_answer": "10,000"}
    result = api.ask(
        "How did we do up north?", tmp_path / "out", sources=[orders], settings=settings
    )
    assert "(table of 200 rows)" in model.prompts[0]
    assert (result.short_answer, result.iterations) == ("10,000", 2)
    assert "North" in result.citations[0].quote


def test_the_model_sees_the_other_side_of_a_known_dispute(tmp_path, write, model, settings):
    folder = write(
        one="Who runs the ferry is plain. Norvane Marine was founded in 1987.",
        two="Norvane Marine was founded in 1992.",
    )
    for file in sorted(folder.iterdir()):
        api.Library(tmp_path / "out").add(file)
    model.plan, model.sentences = {"entities": [], "queries": []}, []
    model.reply = {"conflicts": [[2, 3]], "answered": True, "short_answer": "1987"}
    result = api.ask("Who runs the ferry?", tmp_path / "out", settings=settings, swaps=ONE_PASSAGE)
    assert '<data name="disputes">\n2 and 3' in model.prompts[0].replace("3 and 2", "2 and 3")
    assert [side.filename for side in result.conflicts[0].sides] == ["one.md", "two.md"]
    assert result.short_answer is None


def test_a_broad_question_is_shown_the_themes(library, model, settings):
    model.plan = {"type": "overview"}
    api.ask("Give me the big picture", library, settings=settings)
    assert model.prompts[0].count("\nThemes: ") > 1


def test_moves_that_add_nothing_or_repeat_end_the_run(library, model, settings):
    model.moves = [("search", [f"paint {n}"]) for n in range(9)]
    swaps = [api.Swap(stage="query", config={"depth": 50})]
    result = api.ask("Who painted the Kittiwake?", library, settings=settings, swaps=swaps)
    assert (result.convergence_reason, result.iterations) == ("diminishing_returns", 3)
    model.moves = [("search", ["seals"])] * 9
    result = api.ask(BUILDER, library, settings=settings, swaps=ONE_PASSAGE)
    assert (result.convergence_reason, result.iterations) == ("nothing_left_to_try", 2)


def test_the_model_names_searches_for_the_readers_answer(library, settings):
    swaps = [api.Swap(stage="synthesize", module="synthesize.local")]
    with api.Debugger(library, settings=settings) as debugger:
        run = debugger.ask("Who painted the Mona Lisa?", swaps=swaps, max_iterations=2)
        assert "an idea of the model's" in states(run)[0].decision.next_queries


def test_a_new_source_costs_no_more_calls_than_the_library(tmp_path, server, settings):
    assert api.ask(BUILDER, tmp_path, sources=[EXAMPLES], settings=settings).short_answer
    assert len(server.calls) == 2


def test_the_model_reads_a_new_source_and_what_it_invents_is_dropped(
    tmp_path, write, server, settings
):
    folder = write(one="Norvane Marine built the Kittiwake. It also built the Petrel.")
    swaps = [api.Swap(stage="extract", module="extract.model")]
    with api.Debugger(tmp_path / "out", settings=settings) as debugger:
        run = debugger.ask(BUILDER, sources=[folder], swaps=swaps)
        run.result()
    assert "] It also built the Petrel." in server.calls[1].prompt.user
    claims = run.output("iter1_extract").claims
    assert run.calls("iter1_extract")
    assert claims and all(claim.subject != "Atlantis" for claim in claims)


def test_the_model_joins_names_across_documents(tmp_path, write, settings):
    folder = write(one="Norvane Marine built the Kittiwake.", two="The port hired Norvane in May.")
    with api.Debugger(tmp_path / "out", settings=settings) as debugger:
        run = debugger.ask(
            BUILDER, sources=[folder], swaps=[api.Swap(stage="merge", module="merge.model")]
        )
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
