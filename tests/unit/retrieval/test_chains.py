import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.unit.retrieval.passages import Unreranked, indexed, marked, numbers, passages

ARTICLES = [
    ("Salt Meridian (film)", "Salt Meridian is a 2011 film directed by Orla Venncombe."),
    ("Orla Venncombe", "Orla Mae Venncombe (born 1968) grew up in Tessaly Bay and makes dramas."),
    ("Tessaly Bay", "Tessaly Bay is a town at the mouth of the river Ambre."),
    ("Iron Harvest", "Iron Harvest is a film from 1999 about a quarry."),
    *(
        (f"{name} Dunmore", f"{name} Dunmore is a film director, born in a country town.")
        for name in ("Abel", "Beth", "Carl", "Dora", "Egon", "Faye")
    ),
    *((f"Tide {n}", f"The gauge on the quay read {n} feet at noon.") for n in range(40)),
]
INDEX = indexed(*ARTICLES)
BRIDGE = "Where was the director of the film Salt Meridian born?"


@pytest.mark.parametrize("query", [BRIDGE, BRIDGE.lower()])
def test_the_second_passage_is_found_by_the_name_that_links_it(query):
    first, second = INDEX.search(query).hits[:2]
    assert (first.section, second.section) == ("Salt Meridian (film)", "Orla Venncombe")
    assert (first.connections[0].passage_id, second.connections[0].passage_id) == (
        second.id,
        first.id,
    )
    assert second.connections[0].name == "Orla Venncombe"
    assert {"Salt", "Orla"} <= set(marked(first))
    assert 1 not in numbers(INDEX, query, 5, search_backends=["keyword"], search_max_hops=0)


def test_the_name_that_a_passage_opens_with_stands_in_for_a_heading():
    assert numbers(indexed(*(text for _, text in ARTICLES)), BRIDGE, 2) == [0, 1]


def test_a_name_links_two_passages_that_only_mention_it():
    index = indexed(
        "Last spring we gave the dredging contract to Brandt Holm, after a short tender.",
        "The founder of Brandt Holm retired in 1990.",
        "The founder of the bakery retired early.",
        "A founder spoke at the dinner.",
        *(text for _, text in ARTICLES),
    )
    query = "When did the founder of the firm with the dredging contract retire?"
    assert set(numbers(index, query, 2)) == {0, 1}


def test_a_third_passage_is_reached_only_by_a_longer_chain():
    query = "Which river flows by the place where the director of Salt Meridian grew up?"

    def ties(hops):
        hits = INDEX.search(query, 3, search_max_hops=hops).hits
        return {tie.name for hit in hits for tie in hit.connections}

    assert set(numbers(INDEX, query, 3)) == {0, 1, 2}
    assert ties(4) >= {"Orla Venncombe", "Tessaly Bay"}
    assert ties(1) == set()


def test_two_things_that_are_compared_go_together_without_a_name():
    hits = INDEX.search("Which came out first, Iron Harvest or Salt Meridian?").hits[:2]
    assert {hit.section for hit in hits} == {"Iron Harvest", "Salt Meridian (film)"}
    assert [hit.connections[0].name for hit in hits] == [None, None]


def test_a_simple_question_keeps_its_one_passage_first():
    assert numbers(INDEX, "Which town lies at the mouth of the Ambre?")[0] == 2


def test_the_graph_back_end_walks_from_the_names_in_the_query():
    assert numbers(INDEX, BRIDGE, 2, search_backends=["graph"], search_max_hops=0) == [0, 1]


def test_a_heading_links_passages_in_a_script_without_capitals():
    index = indexed(("故乡", "这篇小说的作者是周树人。"), ("周树人", "他生于绍兴。"), "今天下雨。")
    first, second = index.search("故乡的作者").hits[:2]
    assert (second.section, first.connections[0].name) == ("周树人", "周树人")


def test_more_hits_can_be_asked_for_than_chains_are_tried():
    index = indexed(*(f"The gauge read {n} feet." for n in range(400)))
    assert len(set(numbers(index, "gauge", 1000))) == 400


@settings(max_examples=10)
@given(st.permutations(range(6)))
def test_the_order_in_which_documents_came_and_went_changes_nothing(order):
    def found(numbers, replaced=()):
        index = Unreranked()
        for number in replaced:
            index.add(f"d{number}", "old.md", passages("Orla Venncombe was born a director."))
        for number in numbers:
            index.add(f"d{number}", f"{number}.md", passages(ARTICLES[number]))
        return index.search(BRIDGE).hits

    assert found(order, replaced=order[:2]) == found(range(6))
