import pytest

from ayextractor.graph.digests.profiles import profile_entities, profile_relations
from ayextractor.graph.digests.ranking import ClaimRanker, readability, tidied
from tests.unit.graph.scripted import script

HARBOUR = [
    "[Norland|o] lease [Dock Nine|l] from the city under a contract of twenty years.",
    "[Norland|o] employ [dockers] in three shifts throughout the year, winter included.",
    "But then [dockers] blame [Norland|o], did they not?",
]
ORCHARD = [
    "[Ada Marsh|p] graft [pear trees] in the walled garden every spring since 1990.",
    "[Marsh|p] sell [cider] at the market of the nearest town on most Saturdays.",
    "[Cider] need [pear trees] that are old enough to bear a heavy crop.",
]


def summaries_of(written):
    return written.outputs()["summaries"]


def test_a_summary_quotes_whole_sentences_that_stand_alone():
    written = script(*HARBOUR, *ORCHARD)
    by_title = {summary.title: summary for summary in summaries_of(written)}
    assert set(by_title) == {"Norland", "Ada Marsh"}
    harbour = by_title["Norland"]
    assert harbour.summary == " ".join(claim.evidence.quote for claim in written.claims[:2])
    assert harbour.claim_ids == [claim.id for claim in written.claims[:2]]


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("2.1 Work on the docks", "Work on the docks"),
        ("CHAPTER IV. HOW NORLAND WORKS", "How Norland works"),
        ("Operations 🚢", "Operations"),
        ("Chapter 4", "Norland"),
        ("Introduction", "Norland"),
    ],
)
def test_a_community_that_fills_a_section_takes_its_heading(heading, title):
    written = script(f"# {heading}", *HARBOUR, "# The orchard in spring", *ORCHARD)
    assert {summary.title for summary in summaries_of(written)} == {title, "The orchard in spring"}


def test_titles_stay_distinct_under_equal_headings():
    written = script("# News of the week", *HARBOUR, "# News of the week", *ORCHARD)
    assert len({summary.title for summary in summaries_of(written)}) == 2


def test_topic_nodes_carry_their_titles_and_profiles_their_topic():
    outputs = script(*HARBOUR, *ORCHARD).outputs()
    graph, summaries, profiles = (outputs[k] for k in ("graph", "summaries", "entity_profiles"))
    topics = {node.community_id: node.canonical_name for node in graph.nodes if node.layer == 1}
    assert topics == {summary.community_id: summary.title for summary in summaries}
    assert [(p.canonical_name, topics[p.community_id][:7]) for p in profiles] == [
        ("Norland", "Norland")
    ]


@pytest.mark.parametrize(
    ("language", "opening"),
    [
        ("en", "Central Bank (also CB): linked to Voltra and Helix."),
        ("fr", "Central Bank (aussi CB) : en lien avec Voltra et Helix."),
        ("de", "Central Bank (CB): Voltra, Helix."),
    ],
)
def test_a_profile_adds_words_only_in_the_language_of_the_document(language, opening):
    lines = ["[Central Bank|o] fund [Voltra|o].", "[CB|o] audit [Helix|o]."]
    written = script(*lines, language=language)
    (profile,) = profile_entities(written.graph(), written.claims, min_relations=2)
    assert profile.profile_text == f"{opening} Central Bank fund Voltra. CB audit Helix."


def test_a_denied_relation_is_not_profiled_as_a_fact():
    written = script(("[Norland|o] never own [Dock Nine|l]", {"verb": "lease", "negated": True}))
    (relation,) = profile_relations(written.graph(), written.claims)
    assert (relation.predicate, relation.profile_text) == (
        "not_leases",
        "Norland never own Dock Nine.",
    )
    entity = profile_entities(written.graph(), written.claims, min_relations=1)[0]
    assert entity.key_relations == ["Norland never own Dock Nine"]


def test_ranking_puts_a_definition_first_and_gives_each_sentence_once():
    definition = "[Norland|o] be [shipping line] that has served the northern ports for a century."
    written = script(*HARBOUR, definition, HARBOUR[0])
    ranked = ClaimRanker(written.graph(), written.claims).rank_claims(["Norland"], limit=9)
    assert (ranked[0], ranked[-1], len(ranked)) == (written.claims[3], written.claims[2], 4)


def test_a_heading_names_one_topic_at_most():
    written = script("# Ports", *HARBOUR, "# Ports", *ORCHARD)
    assert sum(summary.title == "Ports" for summary in summaries_of(written)) == 1


def test_a_possible_relation_is_not_profiled_as_a_fact():
    written = script(("[Norland|o] buy [Helix|o]", {"modality": "possible"}))
    entity = profile_entities(written.graph(), written.claims, min_relations=1)[0]
    assert entity.key_relations == ["Norland buy Helix (possible)"]


def test_a_passing_name_does_not_name_a_theme():
    lines = [f"[clerk] {verb} [ledger]." for verb in ("keep", "sign", "open", "close", "copy")]
    written = script(*lines, "[clerk] enter [Annex|l].", "[Annex|l] hold [ledger].")
    assert [summary.title for summary in summaries_of(written)] == ["Clerk"]


def test_a_quoted_sentence_loses_its_label_and_its_citation_marks():
    assert tidied("DATES: The yard closes\nin May [2, 4-6].") == "The yard closes in May."


@pytest.mark.parametrize(
    "leaning",
    [
        "Norland may change the contract because of those comments from the town.",
        "Again Norland changed the contract because of comments from the town.",
        "NORLAND MAY CHANGE THE CONTRACT because of comments from the town.",
    ],
)
def test_a_sentence_that_leans_on_its_place_reads_worse(leaning):
    plain = "Norland may change the contract because of comments from the town."
    assert readability(leaning) < readability(plain)
