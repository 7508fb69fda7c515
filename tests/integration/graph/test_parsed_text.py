"""The graph of text that the real parser has read."""

import os
import pickle
import subprocess
import sys

import networkx as nx
import pytest

from ayextractor.nlp.english import ENGLISH
from ayextractor.readers.readers import read_file
from benchmarks.graph_coverage import read_claims
from benchmarks.name_pairs import outcomes
from tests.places import ROOT
from tests.unit.graph.scripted import Script

PRINT_HASH = """
import pickle, sys
from ayextractor.core.hashing import content_hash
print(content_hash(pickle.load(sys.stdin.buffer).outputs()))
"""


@pytest.fixture(scope="module")
def novel(real_documents, models_dir):
    document = read_file(real_documents / "christmas-carol.txt")
    return Script(document, *read_claims(document, models_dir))


def test_nine_aliases_in_ten_are_joined(models_dir):
    results = outcomes("aliases", models_dir)
    missed = [text for text, joined in results.items() if not joined]
    assert len(results) >= 100
    assert len(missed) <= len(results) / 10, "\n".join(missed)


def test_no_look_alikes_are_joined(models_dir):
    results = outcomes("look-alikes", models_dir)
    assert len(results) >= 100
    assert [text for text, joined in results.items() if joined] == []


def test_the_characters_of_a_novel_lead_its_graph(novel):
    graph = novel.outputs()["graph"].to_networkx()
    names = dict(graph.nodes(data="canonical_name"))
    for counted in (graph, nx.Graph(graph)):
        assert "Scrooge" in names[max(counted, key=counted.degree)]
    entities = [node for node, layer in graph.nodes(data="layer") if layer == 2]
    leaders = " ".join(names[n] for n in sorted(entities, key=graph.degree, reverse=True)[:30])
    assert all(name in leaders for name in ("Marley", "Cratchit", "Fezziwig"))
    assert ENGLISH.function_words.isdisjoint(names[node].lower() for node in entities)


def test_the_names_of_a_novel_are_sorted_into_its_characters(novel):
    named = novel.entities().named
    assert named("Scrooge") == named("Ebenezer Scrooge") == named("Mr. Scrooge")
    assert named("Marley") == named("Jacob Marley") != named("Scrooge")
    assert named("Fezziwig").id != named("Mrs. Fezziwig").id
    assert named("Bob Cratchit").id != named("Mrs. Cratchit").id


def test_a_novel_has_a_handful_of_distinct_topics(novel):
    nodes = novel.outputs()["graph"].nodes
    topics = [node for node in nodes if node.layer == 1]
    assert 5 <= len({topic.canonical_name for topic in topics}) == len(topics) <= 15
    topic_of = {node.canonical_name: node.community_id for node in nodes if node.layer == 2}
    assert topic_of["Mrs. Cratchit"] == topic_of["Tiny Tim"] != topic_of["Fezziwig"]


def test_the_results_are_the_same_under_any_hash_seed(novel):
    def hashed(seed):
        command, environment = [sys.executable, "-c", PRINT_HASH], {"PYTHONHASHSEED": seed}
        options = {"cwd": ROOT, "env": os.environ | environment, "input": pickle.dumps(novel)}
        return subprocess.run(command, check=True, capture_output=True, **options).stdout

    first = hashed("1")
    assert first.startswith(b"sha256:")
    assert hashed("2") == first
