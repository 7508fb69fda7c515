"""In a text of some length, an edge has to tell a reader something away from its paragraph."""

import pytest

from ayextractor.core.models import Quantity
from ayextractor.graph.consolidation import triplets_of
from ayextractor.graph.digests.wording import statement
from ayextractor.graph.selection import SHORT_DOCUMENT_CLAIMS
from ayextractor.graph.telling import NOTE_CLAIMS
from tests.unit.graph.scripted import script

REPORT = [f"[Norvik|o] build [ferry {number}]." for number in range(NOTE_CLAIMS)]
PRONOUNS = [
    (f"[Holt|p] wait {number}.", {"subject": pronoun, "subject_entity": None})
    for number in range(SHORT_DOCUMENT_CLAIMS // 2 + 1)
    for pronoun in ("I", "he")
]
STORY = [*PRONOUNS, *(f"[Byrne|p] wait {number}." for number in range(15))]


def edges(*lines):
    found = [(t.subject, t.predicate, t.object) for t in triplets_of(script(*lines).graph())]
    return [edge for edge in found if not edge[2].startswith("ferry ")]


@pytest.mark.parametrize(
    "line",
    [
        ("The [channel] carry the [cargo].", {"subject": "The channel", "object": "the cargo"}),
        ("[Norvik|o] read a long [file].", {"object": "a long file", "verb": "read"}),
        ("This [error message] name [Norvik|o].", {"subject": "This error message"}),
        "[Norvik|o] make [payments].",
        ("The [client] monitor [database health].", {"subject": "The client"}),
        "[Norvik|o] keep a [list of items].",
    ],
)
def test_a_noun_that_only_its_paragraph_explains_makes_an_edge_only_in_a_note(line):
    assert edges(line)
    assert not edges(*REPORT, line)


def test_a_noun_for_its_whole_kind_and_a_term_that_comes_once_make_edges():
    lines = ["[warfarin] prevent [Virchow syndrome|c].", "[Norvik|o] supervise [welders]."]
    assert len(edges(*REPORT, *lines)) == 2
    long = [f"[pump {n}] drive [gear {n}]." for n in range(3 * SHORT_DOCUMENT_CLAIMS)]
    once = ("Norvik", "requires", "ballast certificate")
    assert once in edges(*long, "[Norvik|o] require [ballast certificate].")


def test_a_term_is_tied_to_a_plain_noun_unless_that_points_at_its_paragraph():
    def carrying(words):
        return edges(
            *REPORT, (f"[lung clot] carry {words} [morbidity].", {"object": f"{words} morbidity"})
        )

    assert carrying("a grave")
    assert not carrying("the same")


def test_a_plain_noun_makes_an_edge_to_a_term_and_where_a_rule_binds_it():
    assert edges(*REPORT, ("The [channel] carry [fuel oil].", {"subject": "The channel"}))
    ends = {"subject": "The tenant", "object": "the rent"}
    assert edges(*REPORT, ("The [tenant] pay the [rent].", ends | {"modality": "required"}))
    assert not edges(*REPORT, ("The [tenant] pay the [rent].", ends))


def test_a_story_keeps_deeds_and_ties_and_drops_moments_and_wishes():
    lines = [
        "[Holt|p] rescue [Ada|p].",
        "[Holt|p] sink [whale].",
        "[Holt|p] wipe [pewter mug].",
        ("[Holt|p] visit [Oslo|l].", {"modality": "future"}),
    ]
    assert edges(*STORY, *lines, lines[1]) == [
        ("Holt", "rescues", "Ada"),
        ("Holt", "sinks", "whale"),
    ]


def test_pronouns_without_people_make_no_story():
    line = "[Norvik|o] develop [ballast pumps]."
    assert edges(*PRONOUNS, line)
    assert not edges(*STORY, line)


def test_a_story_keeps_what_outlasts_a_scene_between_two_names():
    figures = ["[Holt|p] nod at [Ada|p].", "[Ada|p] nod at [Holt|p]."] * 2
    lines = [
        "[Holt|p] return to [Oslo|l].",
        "[Holt|p] return to [Ada|p].",
        "[Holt|p] offer arm to [Ada|p].",
        ("[Ada|p] admire [Holt|p].", {"confidence": 0.73}),
        ("[Ada|p] speak to [mother].", {"object": "her mother"}),
    ]
    assert edges(*STORY, *figures, *lines) == [
        ("Holt", "returns_to", "Oslo"),
        ("Ada", "admires", "Holt"),
    ]


def test_a_value_that_differs_by_section_names_its_section_and_its_unit():
    def latency(number):
        value = Quantity(attribute="latency", number=number, unit="ms", text=str(number))
        return f"[Norvik|o] answer in {number}.", {"value": value}

    found = edges("# Reading", latency(3), "# Writing", latency(8))
    assert [edge[2] for edge in found] == ["latency: 3 ms (Reading)", "latency: 8 ms (Writing)"]


@pytest.mark.parametrize(
    ("target", "negated", "words"),
    [
        ("electric ferry", False, "Tern is an electric ferry"),
        ("useful ferry", False, "Tern is a useful ferry"),
        ("tug", True, "Tern is not a tug"),
    ],
)
def test_a_class_is_written_with_its_article(target, negated, words):
    assert statement("Tern", "is_a", target, negated, "en") == words
