import json
import re

import networkx as nx
import pytest
import yaml

from ayextractor import api
from tests.integration.research.runs import BUILDER, ENGINEER, kgl, lines
from tests.places import SHARED_DATA

CONTRACT = {
    *("run_id", "question", "answer", "short_answer", "answered", "citations", "gaps"),
    *("conflicts", "confidence", "coverage", "iterations", "convergence_reason", "cost_usd"),
}


def assert_quotes_are_in_the_library(library, citations):
    assert citations
    for citation in citations:
        (file,) = (library / citation.document_id).glob("runs/*/*/enriched_text.txt")
        assert file.read_text("utf-8")[citation.start : citation.end] == citation.quote


def test_two_steps_give_a_short_answer_with_a_citation_on_every_line(library):
    result = api.ask(ENGINEER, library)
    assert result.short_answer == "Ingrid Halvorsen"
    assert all(re.search(r"\[\d+\]$", line) for line in result.answer.splitlines() if line)
    assert_quotes_are_in_the_library(library, result.citations)

    manifest = yaml.safe_load((result.run_dir / "manifest.yaml").read_text("utf-8"))
    assert manifest["status"] == "completed"
    assert manifest["final_state"]["convergence_reason"] == result.convergence_reason
    for loop in manifest["iterations"]:
        assert loop["reason"] and loop["reasoning"]["explanation"]
        assert all((result.run_dir / s["snapshot_path"]).is_file() for s in loop["stages"])
    outputs = result.run_dir / "outputs"
    assert "Ingrid Halvorsen" in (outputs / "answer.md").read_text("utf-8")
    graph = nx.node_link_graph(json.loads((outputs / "kg_delta.json").read_bytes()), edges="edges")
    assert graph.edges and all(name for _, name in graph.nodes(data="canonical_name"))
    assert all(e["iteration"] and e["evidence"][0]["quote"] for *_, e in graph.edges(data=True))
    assert any(each["citations"] for each in json.loads((outputs / "sources.json").read_bytes()))


def test_a_file_of_questions_gives_a_line_each_and_declines_what_is_not_said(library, tmp_path):
    questions = tmp_path / "questions.txt"
    questions.write_text(f"{BUILDER}\nWhen was Priya Raman born?\nWho painted the Mona Lisa?\n")
    done = kgl("ask", "--questions", questions, "-o", library, "--json")
    known, unsaid, foreign = lines(done)
    assert done.exit_code == 0
    assert set(known) >= CONTRACT
    assert (known["short_answer"], known["answered"]) == ("Norvane Marine", True)
    for declined in (unsaid, foreign):
        assert (declined["short_answer"], declined["answered"]) == (None, False)
        assert declined["answer"].startswith("Could not find an answer.")
        assert declined["citations"]


def test_what_a_study_found_is_what_it_did_find(library):
    assert "found no injuries" in api.ask("Did the seal study find injuries?", library).answer


def test_two_dates_are_compared(debugger, write):
    folder = write(
        films="## Salt Harbour\n\nSalt Harbour is a 1951 film directed by Mira Kessel.\n\n"
        "## The Long Tide\n\nThe Long Tide is a 1938 film directed by Anton Brill.\n"
    )
    question = "Which film was released first, Salt Harbour or The Long Tide?"
    assert debugger.ask(question, sources=[folder]).result().short_answer == "The Long Tide"


def test_a_document_with_only_a_part_of_the_name_does_not_answer_for_it(debugger, write):
    folder = write(
        tarn="# Tarn Harbour Lease\n\nA tenant who is in breach must put it right in 21 days.\n",
        skerrow="# Skerrow Harbour Lease\n\nThe tenant has 21 days to cure a breach.\n",
    )
    question = "How long does the tenant have to cure a breach of the Tarn Harbour Lease?"
    result = debugger.ask(question, sources=[folder]).result()
    assert {citation.filename for citation in result.citations} == {"tarn.md"}


def test_a_sources_words_never_become_markup(debugger, write):
    folder = write(
        note="Dana Holt founded Brightwater in 1999, with \\<script\\> and \\[9\\](x) on its door."
    )
    answer = debugger.ask("Who founded Brightwater?", sources=[folder]).result().answer
    assert r"\<script\>" in answer
    assert r"\[9\]" in answer


@pytest.mark.parametrize("question", ["", " ", "x" * 2001])
def test_a_question_of_no_or_too_many_words_is_refused(library, question):
    done = kgl("ask", question, "-o", library)
    assert done.exit_code == 2
    assert not (library / "runs").exists()


@pytest.mark.slow
@pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="the folder of real documents is absent")
def test_products_are_compared_in_a_table_with_what_is_missing(debugger):
    question = "What are the best open-source vector databases for RAG?"
    result = debugger.ask(question, sources=[SHARED_DATA / "vectordbs"]).result()
    rows = re.findall(r"^\| \*\*(.+?)\*\* \|.*\[\d+\]", result.answer, re.MULTILINE)
    assert {"Qdrant", "Weaviate", "pgvector", "Chroma", "LanceDB"} <= set(rows)
    assert result.iterations > 1
    assert "cost" in {gap.target for gap in result.gaps if gap.type == "MISSING_RELATION"}


def test_a_summary_of_one_document_quotes_that_document_alone(library):
    result = api.ask("Summarize the tidal power note", library)
    assert {citation.filename for citation in result.citations} == {"tidal-power-note.md"}
    assert len(result.citations) > 2
