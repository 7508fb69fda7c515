import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.core.models import Footnote, Quantity, Reference, TemporalScope
from ayextractor.core.models.graph import Graph
from ayextractor.graph.builder import classify_layers
from tests.unit.graph.scripted import script


def statements(graph):
    names = {node.id: node.canonical_name for node in graph.nodes}
    stated = (edge for edge in graph.edges if edge.claim_ids)
    return [(names[e.source], e.relation_type, names[e.target], e.negated) for e in stated]


def year(number):
    return TemporalScope(type="point", start=str(number), raw_expression=f"in {number}")


def share(attribute, number):
    return Quantity(attribute=attribute, number=number, unit="%", text=f"{number}%")


def test_active_and_passive_claims_make_one_edge_and_a_denial_another():
    written = script(
        "[Ofgem|o] regulate [Voltra Ltd|o].",
        "[Voltra|o] be regulated by [Ofgem|o].",
        ("[Ofgem|o] regulate [Voltra|o].", {"negated": True, "modality": "possible"}),
    )
    graph = written.graph()
    assert statements(graph) == [
        ("Ofgem", "regulates", "Voltra", False),
        ("Ofgem", "regulates", "Voltra", True),
    ]
    stated, denied = graph.edges
    assert stated.claim_ids == [claim.id for claim in written.claims[:2]]
    assert (stated.modality, denied.modality) == ("asserted", "possible")
    assert (graph.stats.total_raw_triplets, graph.stats.dedup_ratio) == (3, 0.3333)


def test_a_mutual_relation_is_one_edge_in_either_direction():
    graph = script("[Mars|l] resemble [Earth|l].", "[Earth|l] resemble [Mars|l].").graph()
    assert [edge.occurrence_count for edge in graph.edges] == [2]


def test_only_a_different_sentence_boosts_confidence():
    same, other = "[Ada|p] visit [Paris|l].", "[Ada|p] visit [Paris|l] again."
    assert script(same, same).graph().edges[0].confidence == 0.8
    assert script(same, other).graph().edges[0].confidence == 0.88
    assert script(same, other).graph(boost=False).edges[0].confidence == 0.8


def test_two_terms_of_office_are_not_given_one_date():
    def terms(*years):
        lines = [
            ("[Ada|p] chair [Voltra|o].", {"temporal_scope": year(n), "qualifiers": {"in": str(n)}})
            for n in years
        ]
        return script(*lines).graph().edges[0]

    assert terms(2001, 2001).temporal_scope == year(2001)
    assert terms(2001, 2009).temporal_scope is None
    assert terms(2001, 2009).qualifiers == {"in": ["2001", "2009"]}


def test_equal_numbers_are_one_node_only_for_one_subject_attribute_and_time():
    graph = script(
        ("[Voltra|o] has a margin.", {"value": share("margin", 15)}),
        ("[Voltra|o] reports a margin.", {"value": share("margin", 15)}),
        ("[Voltra|o] had a margin.", {"value": share("margin", 15), "temporal_scope": year(2020)}),
        ("[Voltra|o] grows.", {"value": share("growth", 15)}),
        ("[Helix|o] has a margin.", {"value": share("margin", 15)}),
    ).graph()
    assert [
        (*s[:3], len(e.claim_ids)) for s, e in zip(statements(graph), graph.edges, strict=True)
    ] == [
        ("Voltra", "has_attribute", "margin: 15%", 2),
        ("Voltra", "measured_at", "margin: 15%", 1),
        ("Voltra", "has_attribute", "growth: 15%", 1),
        ("Helix", "has_attribute", "margin: 15%", 1),
    ]
    assert len({edge.target for edge in graph.edges}) == 4


def test_a_node_lists_the_claims_that_make_no_edge():
    written = script(
        "[Ada|p] sleeps.", ("[Bob|p] pay [rent] to [Ada|p].", {"qualifiers": {"to": "to Ada"}})
    )
    ada = next(node for node in written.graph().nodes if node.canonical_name == "Ada")
    assert ada.claim_ids == [claim.id for claim in written.claims]


def test_a_minor_fact_of_a_long_document_is_kept_and_ranked_last():
    filler = [f"[Voltra|o] drive [gear train {n}]." for n in range(300)]
    graph = script("[way] have [side].", *filler).graph()
    assert len(graph.edges) == 301
    assert statements(graph)[-1] == ("way", "has", "side", False)
    ranks = [edge.salience for edge in graph.edges]
    assert ranks == sorted(set(ranks), reverse=True)
    assert ranks[0] == 1 > ranks[-1] > 0


def test_a_concept_is_counted_wherever_the_text_has_it_as_a_noun():
    graph = script(
        "[Ada|p] oil [pump].",
        "[Ada|p] fear [pump failure].",
        "Old pumps leak, and we pump by hand after a pump failure.",
    ).graph()
    found = {node.canonical_name: (node.occurrence_count, node.aliases) for node in graph.nodes}
    assert found == {"Ada": (2, []), "pump": (4, ["pumps"]), "pump failure": (2, [])}


def test_what_a_document_says_most_about_is_most_salient():
    graph = script(*[f"[Ada|p] meet [{name}|p]." for name in ("Bob", "Bob", "Eve")]).graph()
    assert [node.canonical_name for node in graph.nodes] == ["Ada", "Bob", "Eve"]
    assert graph.nodes[0].salience == 1


def test_references_are_linked_but_never_outrank_entities():
    written = script(
        "# Methods", *[f"[Ada|p] test [pump {n}]." for n in range(5)], "# Results", "Done."
    )
    citations = [
        Reference(type="citation", text=f"[{n}]", target=f"Work {n}", start=20) for n in range(99)
    ]
    pointer = Reference(type="internal_ref", text="see below", target="Results", start=10)
    graph = written.graph([pointer, *citations]).to_networkx()
    structural = [data for *_, data in graph.edges(data=True) if data["structural"]]
    assert {edge["relation_type"] for edge in structural} == {"cites", "references"}
    first, second = sorted(graph, key=graph.degree, reverse=True)[:2]
    assert graph.nodes[first]["canonical_name"] == "Ada"
    assert graph.degree(first) > graph.degree(second)
    assert (graph.nodes[second]["entity_type"], graph.nodes[second]["layer"]) == ("section", 3)


def test_footnotes_and_the_index_enrich_their_entities():
    note = Footnote(id="1", content="Born in 1815.", position=12)
    graph = script(
        "[Ada Lovelace|p] describe [engine].", footnotes=[note], index_terms=["Lovelace, Ada"]
    ).graph()
    assert [(node.footnotes, node.in_index) for node in graph.nodes] == [
        (["Born in 1815."], True),
        ([], False),
    ]


def test_literals_are_layer_three_and_all_else_layer_two():
    graph = nx.Graph()
    graph.add_nodes_from([("Ada", {}), ("15%", {"is_literal": True})])
    assert classify_layers(graph) == {"Ada": 2, "15%": 3}


ENDS = st.sampled_from(["Ada|p", "Ada Byron|p", "Voltra|o", "pump", "pumps", "it", "thing"])
VERBS = st.sampled_from(["own", "be owned by", "resemble", "be", "greet"])


@given(st.lists(st.tuples(ENDS, VERBS, ENDS, st.booleans()), max_size=12))
def test_every_edge_joins_two_nodes_and_lists_claims_of_its_polarity(facts):
    written = script("Notes.", *[(f"[{s}] {v} [{o}].", {"negated": no}) for s, v, o, no in facts])
    graph, claims = written.graph(), {claim.id: claim for claim in written.claims}
    nodes = {node.id: node for node in graph.nodes}
    assert len(graph.edges) == graph.to_networkx().number_of_edges()
    for edge in graph.edges:
        assert edge.source != edge.target
        assert {claims[key].negated for key in edge.claim_ids} == {edge.negated}
        assert set(edge.claim_ids) <= {*nodes[edge.source].claim_ids} & {
            *nodes[edge.target].claim_ids
        }
    assert Graph.model_validate_json(graph.model_dump_json()) == graph
