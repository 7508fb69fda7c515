import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.config.retrieval import RetrievalSettings
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.tokens import estimate_tokens
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.retrieval.context.assembly import HEADINGS, assemble_context
from ayextractor.retrieval.context.query_types import query_type
from ayextractor.retrieval.context.scoring import composite_score, ppr_score


@pytest.mark.parametrize(
    ("query", "names", "kind"),
    [
        ("What are the main themes?", 0, "conceptual"),
        ("Quels sont les enjeux ?", 0, "conceptual"),
        ("When was the Kittiwake built?", 1, "factual"),
        ("How is Ada connected to Norvane?", 2, "relational"),
        ("Tell me about Norvane", 1, "exploratory"),
    ],
)
def test_a_query_gets_its_type(query, names, kind):
    assert query_type(query, names) == kind


def test_pagerank_agrees_with_networkx():
    graph = nx.relabel_nodes(nx.lollipop_graph(4, 3), str)
    theirs = nx.pagerank(graph, 0.85, {"6": 1}, tol=1e-10, max_iter=1000)
    scaled = {node: rank / max(theirs.values()) for node, rank in theirs.items()}
    assert ppr_score(graph, ["6", "unknown"]) == pytest.approx(scaled, abs=1e-3)
    assert ppr_score(graph, ["unknown"]) == {}


def test_the_composite_score_weighs_its_parts_and_caps_the_sources():
    expected = 0.3 * 0.9 + 0.3 * 0.5 + 0.2 * 0.75 + 0.2
    assert composite_score(0.9, 0.5, 0.25, 50, RetrievalSettings()) == pytest.approx(expected)


RESULTS = st.lists(
    st.text("ab .#\n北", min_size=1, max_size=200).map(
        lambda text: SearchResult(source_type="passage", source_id="", content=text, score=1)
    ),
    max_size=3,
)


@given(RESULTS, RESULTS, RESULTS, st.integers(50, 200))
def test_a_context_keeps_its_budget_and_no_text_becomes_a_heading(topics, names, chunks, budget):
    text = assemble_context(topics, names, [], chunks, None, None, budget).text
    assert estimate_tokens(text) <= budget
    assert bool(text) == bool(topics or names or chunks)
    assert {line[3:] for line in text.split("\n") if line.startswith("#")} <= {*HEADINGS.values()}


@pytest.mark.parametrize(
    "fields",
    [
        {"chunk_output_mode": "files_and_vectordb", "vector_db_type": "none"},
        {"rag_enabled": True, "vector_db_type": "none", "graph_db_type": "none"},
    ],
)
def test_what_needs_a_store_is_refused_without_one(fields):
    with pytest.raises(ConfigurationError, match="requires"):
        Settings(**fields)
