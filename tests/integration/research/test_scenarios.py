"""Each gap type, feedback loop and reason to stop."""

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.research.folder import ResearchFolder
from tests.integration.research.runs import BUILDER, feedbacks, gap_types, states

FOUNDED = "Dana Holt founded Brightwater in 1999. The firm sells pumps to farms."
CONFIRMED = "Trade news from the coast. Brightwater was founded by Dana Holt, a former diver."
FOUNDER = "Who founded Brightwater?"
DOUBTED = [api.Swap(stage="ingest", config={"source_trust": {"file": 0.7}})]
NARROW = [
    api.Swap(stage="query", config={"depth": 1}),
    api.Swap(stage="search", config={"search_max_hops": 0, "search_backends": ["keyword"]}),
]


def test_two_doubted_sources_that_agree_meet_the_thresholds(debugger, write):
    run = debugger.ask(FOUNDER, sources=[write(one=FOUNDED, two=CONFIRMED)], swaps=DOUBTED)
    result = run.result()
    assert (result.convergence_reason, result.iterations) == ("thresholds_met", 1)
    assert (result.short_answer, result.gaps) == ("Dana Holt", [])


def test_one_trusted_source_needs_no_second_loop(debugger, write):
    assert debugger.ask(FOUNDER, sources=[write(one=FOUNDED)]).result().iterations == 1


def test_one_doubted_source_is_low_confidence_and_starts_a_verification(debugger, write):
    run = debugger.ask(FOUNDER, sources=[write(one=FOUNDED)], swaps=DOUBTED)
    assert gap_types(states(run)[0]) == {"LOW_CONFIDENCE"}
    assert feedbacks(run) == ["verification"]
    assert run.result().convergence_reason == "nothing_left_to_try"


def test_a_copy_is_no_second_source(debugger, write):
    text = f"{FOUNDED} {CONFIRMED} Its works stand beside the old canal, and employ forty people."
    run = debugger.ask(
        FOUNDER, sources=[write(one=text, copy=f"{text}\n\nReprinted.")], swaps=DOUBTED
    )
    assert gap_types(states(run)[-1]) == {"LOW_CONFIDENCE"}


def test_an_unknown_name_is_a_missing_entity(debugger, write):
    run = debugger.ask("Who founded Stonegate?", sources=[write(one=FOUNDED)])
    assert gap_types(states(run)[-1]) == {"MISSING_ENTITY"}
    assert not run.result().answered


def test_an_unsaid_fact_is_a_missing_relation_and_starts_a_refinement(debugger, write):
    run = debugger.ask("Where was Dana Holt born?", sources=[write(one=FOUNDED)])
    assert gap_types(states(run)[-1]) == {"MISSING_RELATION"}
    assert feedbacks(run)[0] == "refinement"
    assert "Dana Holt" in run.result().explanation


def test_a_name_that_the_sources_bring_up_starts_an_expansion(debugger, write):
    folder = write(firm=FOUNDED, life="Dana Holt is an engineer. She was born in Tarnmouth.")
    run = debugger.ask("Where was the founder of Brightwater born?", sources=[folder], swaps=NARROW)
    assert feedbacks(run)[0] == "expansion"
    assert "Dana Holt" in states(run)[0].decision.reason
    assert run.result().short_answer == "Tarnmouth"


def test_a_conflict_is_searched_and_both_sides_are_shown(library):
    with api.Debugger(library) as debugger:
        run = debugger.ask("How many passengers does the Kittiwake carry?")
        assert feedbacks(run) == ["conflict"]
        assert gap_types(states(run)[-1]) == {"CONFLICTING"}
    result = run.result()
    assert result.short_answer is None
    assert "240" in result.answer and "180" in result.answer
    assert [len(conflict.sides) for conflict in result.conflicts] == [2]


def test_trust_settles_a_conflict(library):
    settings = Settings(source_trust="*newsletter*=0.3")
    result = api.ask("How many passengers does the Kittiwake carry?", library, settings=settings)
    assert result.short_answer == "240"
    assert "180" in result.answer


def test_an_old_source_is_stale_for_a_question_about_now(debugger, write):
    folder = write(one="---\ndate: 2003-04-01\n---\n\nDana Holt is the chair of Brightwater.")
    run = debugger.ask("Who is the current chair of Brightwater?", sources=[folder])
    assert gap_types(states(run)[0]) == {"STALE_DATA"}
    assert "2003" in run.result().explanation


def test_the_limit_of_loops_ends_with_the_best_effort(debugger, write):
    result = debugger.ask(
        FOUNDER, sources=[write(one=FOUNDED)], max_iterations=1, swaps=DOUBTED
    ).result()
    assert (result.convergence_reason, result.short_answer) == ("iteration_limit", "Dana Holt")


def test_the_user_stops_a_run_and_keeps_its_answer(library):
    with api.Debugger(library) as debugger:
        run = debugger.ask(BUILDER, breakpoints=["reason"])
        assert run.wait().paused_at == "iter1_reason"
        run.stop()
        result = run.result()
    assert (result.convergence_reason, result.short_answer) == ("user_stop", "Norvane Marine")


def test_a_view_is_of_one_moment_though_the_run_ends_meanwhile(debugger, write, monkeypatch):
    run = debugger.ask(FOUNDER, sources=[write(one=FOUNDED)], breakpoints=["search"])
    before = run.wait()

    def info_once_it_has_ended(recorded):
        monkeypatch.undo()
        run.stop()
        run.result()
        return recorded.manifest_and_status()

    monkeypatch.setattr(ResearchFolder, "manifest_and_status", info_once_it_has_ended)
    view = run.view()
    assert (view.status, view.paused_at, view.seq) == ("paused", "iter1_search", before.seq)
    assert run.view().result.convergence_reason == "user_stop"


def test_an_attended_run_asks_which_namesake_is_meant(tmp_path, write):
    folder = write(
        films="## Undertow (1949 film)\n\nUndertow is a 1949 film directed by Mira Kessel.\n\n"
        "## Undertow (2004 film)\n\nUndertow is a 2004 film directed by Anton Brill.\n"
    )
    settings = Settings(research_publish=False)
    with api.Debugger(tmp_path / "out", attended=True, settings=settings) as debugger:
        run = debugger.ask("Who directed Undertow?", sources=[folder])
        assert run.wait().prompt.options == ["Undertow (1949 film)", "Undertow (2004 film)"]
        run.reply("Undertow (2004 film)")
        assert run.result().short_answer == "Anton Brill"
    assert api.replay(run.id, tmp_path / "out").identical
    alone = api.ask("Who directed Undertow?", tmp_path / "out", sources=[folder], settings=settings)
    assert alone.short_answer is None


def test_the_conservative_reasoner_wants_three_sources(debugger, write):
    folder = write(one=FOUNDED, two=CONFIRMED)
    swaps = [api.Swap(stage="reason", module="reason.conservative")]
    run = debugger.ask(FOUNDER, sources=[folder], swaps=swaps)
    assert feedbacks(run) == ["verification"]
    assert "Only 2 sources" in run.result().explanation


def test_products_can_be_extracted_apart_from_other_technology(debugger, write):
    folder = write(one="Qdrant is a search engine. Ada Quill repairs the server.")
    swaps = [api.Swap(stage="extract", config={"entity_types": ["product"]})]
    run = debugger.ask("What is Qdrant?", sources=[folder], swaps=swaps, max_iterations=1)
    run.result()
    entities = run.output("iter1_extract").graph.nodes
    assert {entity.canonical_name for entity in entities if entity.proper} == {"Qdrant"}


def test_only_the_chosen_kinds_of_statement_are_extracted(debugger, write):
    folder = write(one=f"{FOUNDED} Brightwater employs 40 divers.")
    swaps = [api.Swap(stage="extract", config={"statement_kinds": ["metric"]})]
    run = debugger.ask(FOUNDER, sources=[folder], swaps=swaps, max_iterations=1)
    run.result()
    claims = run.output("iter1_extract").claims
    assert {claim.evidence.quote for claim in claims} == {"Brightwater employs 40 divers."}
