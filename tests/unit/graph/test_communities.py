import random

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.graph.clustering import MAX_CLUSTERS
from ayextractor.graph.communities import detect_communities, integrate_communities
from tests.unit.graph.scripted import script


def named(graph):
    return nx.relabel_nodes(graph, str)


def topics(hierarchy):
    return [c for c in hierarchy.communities if c.parent_id is None]


def two_households():
    lines = []
    for a, b, c in [("Ada", "Bob", "Cy"), ("Dee", "Eve", "Flo")] * 4:
        lines += [f"[{a}|p] greet [{b}|p].", f"[{b}|p] help [{c}|p].", f"[{c}|p] pay [{a}|p]."]
    return script(*lines, chunk_size=30)


@pytest.mark.parametrize("graph", [nx.Graph(), nx.empty_graph("abc"), nx.path_graph("ab")])
def test_a_graph_too_small_for_a_community_has_none(graph):
    hierarchy = detect_communities(graph)
    assert (hierarchy.communities, hierarchy.num_levels, hierarchy.modularity) == ([], 0, 0)


def test_cliques_are_found_with_their_modularity():
    graph = named(nx.ring_of_cliques(4, 6))
    hierarchy = detect_communities(graph)
    found = [set(community.members) for community in hierarchy.communities]
    assert sorted(sorted(map(int, part)) for part in found) == [
        list(range(start, start + 6)) for start in range(0, 24, 6)
    ]
    assert hierarchy.modularity == pytest.approx(nx.community.modularity(graph, found), abs=1e-3)


def test_a_large_graph_has_few_topics_that_divide_into_finer_levels():
    hierarchy = detect_communities(named(nx.ring_of_cliques(120, 5)))
    by_id = {community.community_id: community for community in hierarchy.communities}
    assert 5 <= len(topics(hierarchy)) <= MAX_CLUSTERS
    assert {topic.level for topic in topics(hierarchy)} == {hierarchy.num_levels - 1} != {0}
    for parent in (community for community in by_id.values() if community.children_ids):
        children = [by_id[key] for key in parent.children_ids]
        assert {(c.parent_id, c.level) for c in children} == {
            (parent.community_id, parent.level - 1)
        }
        assert sorted(name for child in children for name in child.members) == sorted(
            parent.members
        )


def test_entities_without_edges_go_with_those_of_their_paragraph():
    written = script(
        "[Ada|p] greet [Bob|p].", ("[Bob|p] pay [rent] to [Cy|p].", {"qualifiers": {"to": "to Cy"}})
    )
    (topic,) = detect_communities(written.graph().to_networkx()).communities
    assert sorted(topic.members) == ["Ada", "Bob", "Cy", "rent"]


@given(st.integers(0, 50))
def test_the_order_of_the_edges_changes_nothing(seed):
    edges = list(named(nx.gnm_random_graph(40, 70, seed)).edges)
    shuffled = [edge[::-1] for edge in random.Random(seed).sample(edges, len(edges))]
    hierarchy = detect_communities(nx.Graph(edges))
    assert detect_communities(nx.Graph(shuffled)) == hierarchy
    assert min(len(community.members) for community in hierarchy.communities) >= 3


def test_topics_become_nodes_that_encompass_their_members():
    plain = two_households().graph()
    hierarchy = detect_communities(plain.to_networkx())
    graph = integrate_communities(plain, hierarchy)
    nodes = {node.id: node for node in graph.nodes}
    held = [
        (nodes[e.source], nodes[e.target]) for e in graph.edges if e.relation_type == "encompasses"
    ]
    assert len(held) == 6
    assert all(topic.layer == 1 and topic.community_id == m.community_id for topic, m in held)
    assert len({member.community_id for _, member in held}) == 2
    assert [edge.relation_type for edge in graph.edges].count("related_to") == 1
    assert integrate_communities(graph, hierarchy) == graph
    assert detect_communities(graph.to_networkx()).total_communities == 2
