import json
import shutil

import pytest
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from ayextractor.config.settings import Settings
from tests.standins.reader import reader
from tests.standins.server import StandIn

PASSENGERS = "How many passengers does the Kittiwake carry?"
MINUTES = """# Minutes of the ferry users

The ECT met Norvane Marine on Gannet Island. The Kittiwake carries 300 passengers.

The ECT read the Port Selwick Harbour Review, 2024 before the meeting.
"""


def test_a_broad_question_gets_the_topics_of_every_document(library):
    found = library.context("What are the main themes?")
    assert (found.plan.query_type, found.chunk_excerpts) == ("conceptual", [])
    topics = [r for r in found.search_results if r.source_type == "community_summary"]
    assert len({topic.metadata["filename"] for topic in topics}) == 3
    assert found.community_summaries[0] in found.assembled_text


def test_a_factual_question_gets_evidence_and_both_sides_of_a_dispute(library):
    found = library.context(PASSENGERS, token_budget=500)
    assert found.total_token_count <= 500
    assert "Kittiwake" in found.entity_profiles[0]
    assert any("passengers" in excerpt for excerpt in found.chunk_excerpts)
    assert any("240" in dispute and "180" in dispute for dispute in found.contradictions)


def test_a_passage_on_another_matter_is_no_evidence(tmp_path):
    small = api.Library(tmp_path)
    for text in ("The Kittiwake carries 240 passengers.", "Nina Holt plays the trumpet."):
        small.add(api.DocumentInput(content=text))
    (excerpt,) = small.context(PASSENGERS).chunk_excerpts
    assert "240" in excerpt


def test_a_filter_hides_the_other_documents_from_every_tier(library):
    found = library.context(PASSENGERS, tags=["official"])
    assert "240" in found.assembled_text
    assert "180 passengers" not in found.model_dump_json()
    assert library.context(PASSENGERS, tags=["unused"]).assembled_text == ""


def test_a_relational_question_gets_the_facts_along_the_way(library):
    command = ["context", "How is Ingrid Halvorsen connected to Gannet Island?", "--json"]
    found = json.loads(CliRunner().invoke(app, [*command, "-o", str(library.path)]).stdout)
    assert found["plan"]["query_type"] == "relational"
    assert "designed the battery system" in found["assembled_text"]


@pytest.mark.parametrize("query", ["", "???", '" OR 1', "渡轮", "ferry " * 5000], ids=len)
def test_any_text_is_a_query(library, query):
    assert library.context(query, token_budget=60).total_token_count <= 60


def test_without_the_reranker_facts_and_topics_are_matched_by_their_words(library):
    plain = api.Library(library.path, settings=Settings(search_rerank_depth=0))
    found = plain.context("Tell me about the seals")
    facts = [
        each.content for each in found.search_results if each.source_type == "relation_profile"
    ]
    assert facts
    assert all("seal" in fact.lower() for fact in facts)


@pytest.fixture
def minutes(library, tmp_path):
    path = shutil.copytree(library.path, tmp_path / "library", symlinks=True)
    (tmp_path / "minutes.md").write_text(MINUTES, encoding="utf-8")

    def analyse(**fields):
        settings = Settings(cache_root=tmp_path / "cache", **fields)
        return api.Library(path, settings=settings).add(tmp_path / "minutes.md")

    return analyse


def read(result, name):
    return next(result.run_dir.rglob(name)).read_text(encoding="utf-8")


def test_the_library_spells_out_names_resolves_citations_and_disagrees(minutes):
    result = minutes(rag_enabled=True)
    assert result.missing == []
    assert "Estuary Conservation Trust" in read(result, "graph.json")
    related = read(result, "final_analysis.txt").partition("## Related documents")[2]
    assert "(harbour-review.md) is cited" in related
    assert "There: “The Kittiwake carries 240 passengers.”" in related
    assert "240" not in read(result, "claims.jsonl")

    library = api.Library(result.output_dir.parent)
    library.remove("harbour-review.md")
    assert api.replay(result.run_id, library.path).identical


def test_without_the_setting_an_analysis_knows_only_its_document(minutes):
    assert "Estuary" not in read(minutes(), "graph.json")


def test_only_the_chosen_agents_are_told_what_the_library_knows(minutes):
    with StandIn(reader()) as server:
        minutes(**server.settings(rag_enabled=True, rag_enrich_agents=["synthesizer"]))
    told = {
        call.prompt.schema["title"]
        for call in server.calls
        if "Ingrid Halvorsen" in call.prompt.system + call.prompt.user
    }
    assert len(told) == 1
    assert {call.prompt.schema["title"] for call in server.calls} >= {"Claims", "TopicList", *told}
