import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ayextractor.graph.entities import (
    MAX_NAMES_TO_COMPARE,
    Entities,
    confirm_pairs,
    names_to_compare,
    normalize_entities,
    propose_pairs,
)
from ayextractor.nlp.acronyms import find_acronyms
from tests.unit.graph.name_pairs import ALIASES, LOOK_ALIKES
from tests.unit.graph.scripted import script


def is_joined(text):
    written = script(text)
    entities = written.entities(find_acronyms(written.document.enriched_text))
    first, second = map(entities.of, written.mentions[:2])
    assert first and second, text
    return first is second


def names(*lines, **options):
    return {e.canonical_name: e.aliases for e in script(*lines).entities(**options).items}


def test_nine_aliases_in_ten_are_joined():
    texts = ALIASES.strip().splitlines()
    missed = [text for text in texts if not is_joined(text)]
    assert len(texts) >= 50
    assert len(missed) <= len(texts) / 10, missed


def test_no_look_alikes_are_joined():
    texts = LOOK_ALIKES.strip().splitlines()
    assert len(texts) >= 50
    assert [text for text in texts if is_joined(text)] == []


def test_a_family_is_sorted_into_its_members():
    assert names(
        "[Silas Thorne|p] [Mr. Thorne|p] [Thorne|p] [old Thorne|p] [Silas|p]",
        "[Mrs. Thorne|p] [Thornes|p]",
    ) == {
        "Silas Thorne": ["Mr. Thorne", "Silas", "Thorne", "old Thorne"],
        "Mrs. Thorne": [],
        "Thornes": [],
    }


def test_a_short_name_does_not_bridge_two_people():
    found = names("[Marie Curie|p] [Pierre Curie|p] [Curie|p] [M. Curie|p] [Mme Curie|p]")
    assert "Curie" in found
    assert found["Pierre Curie"] == ["M. Curie"]
    assert "Marie Curie" in found


def test_a_rare_full_name_does_not_replace_the_usual_one():
    assert names("[Silas Thorne|p]", *["[Thorne|p] speaks."] * 40) == {"Thorne": ["Silas Thorne"]}


def test_a_noun_is_named_in_the_singular_and_in_lower_case():
    assert names("[Pumps] [Pumps] [Pump]") == {"pump": ["Pump", "Pumps"]}


def test_a_defined_acronym_is_written_out_also_inside_a_phrase():
    found = names("[HF|t] [HF patients] [heart failure patient]", acronyms={"HF": "heart failure"})
    assert found == {"heart failure": ["HF"], "heart failure patient": ["HF patients"]}


def test_a_noun_phrase_that_opens_with_a_name_keeps_its_capital():
    assert "Ada's nephew" in names("[Ada|p] [Ada's nephew]")


def test_names_that_differ_only_in_a_vowel_sign_stay_apart():
    assert len(names("[राम|p] [रमा|p] [バス|t] [パス|t]")) == 4


@pytest.mark.parametrize("short", ["Joe", "Lord Miller"])
def test_a_short_name_far_from_the_full_name_is_someone_else(short):
    assert len(names("[Joe Miller|p] jokes.", f"[{short}|p] pays.")) == 1
    assert len(names("[Joe Miller|p] jokes.", "Time passes. " * 999, f"[{short}|p] pays.")) == 2


def test_the_type_is_voted_and_each_place_counts_once():
    (entity,) = script("[Vesta|o] grows.", "[Vesta|p] hires.", "[Vesta|o] sells.").entities().items
    assert (entity.entity_type, entity.occurrence_count) == ("organization", 3)


@pytest.mark.parametrize("phrase", ["it", "They", "celui-ci", "42"])
def test_pronouns_and_numbers_are_no_entities(phrase):
    assert names(f"[{phrase}] matters.") == {}


def test_confirmed_pairs_are_joined_unless_their_numbers_or_types_differ():
    same = [("car", "automobile"), ("R155", "R156"), ("car", "unheard of"), ("Paris", "Parish")]
    found = names("[Car] [cars] [automobile] [R155|d] [R156|d] [Paris|l] [Parish|p]", same=same)
    assert len(found) == 5
    assert {"R155", "R156", "Paris", "Parish"} < set(found)


def test_neighbours_are_proposed_across_blocks_but_never_with_other_numbers():
    labels = [f"name {chr(97 + n // 26)}{chr(97 + n % 26)}z" for n in range(300)] + ["R1", "R2"]
    vectors = np.eye(302)
    vectors[299], vectors[301] = 3 * vectors[0], vectors[300]
    assert propose_pairs(labels, vectors, 0.85) == [(labels[0], labels[299])]
    assert propose_pairs([], np.zeros((0, 4)), 0.85) == []


def test_the_local_judge_confirms_only_spellings():
    pairs = [
        ("tumour", "tumor"),
        ("data centre", "data center"),
        ("haemoglobin", "hemoglobin"),
        ("World Trade Organisation", "World Trade Organization"),
        ("hypertension", "hypotension"),
        ("car", "automobile"),
    ]
    marks = [f"[{name}|o]" if name.istitle() else f"[{name}]" for pair in pairs for name in pair]
    entities = script(*marks, "[Stephan|p] [Stefan|p]").entities()
    assert confirm_pairs([*pairs, ("Stephan", "Stefan")], entities) == pairs[:4]


def test_the_names_to_compare_are_bounded():
    entities = script(" ".join(f"[part {n}]" for n in range(MAX_NAMES_TO_COMPARE + 9))).entities()
    assert len(names_to_compare(entities)) == MAX_NAMES_TO_COMPARE


WORDS = st.sampled_from(
    ["Mr.", "Mrs.", "old", "Ada", "Bob", "Marsh", "Marshes", "marsh", "IV", "Ltd", "AM", "of", "'s"]
)
MARKS = st.builds(
    lambda words, kind: f"[{' '.join(words)}{kind}]",
    st.lists(WORDS, min_size=1, max_size=3),
    st.sampled_from(["", "|p", "|o", "|l"]),
)


@given(st.lists(MARKS, min_size=1, max_size=12), st.randoms(use_true_random=False))
def test_every_form_has_one_entity_whatever_the_order(marks, random):
    written = script(*marks)
    entities = written.entities()
    forms = [name for item in entities.items for name in (item.canonical_name, *item.aliases)]
    assert len(forms) == len(set(forms))
    assert Entities.model_validate_json(entities.model_dump_json()) == entities
    shuffled = random.sample(written.mentions, len(written.mentions))
    assert (
        normalize_entities(written.claims[::-1], shuffled, {}, written.chunk_map, entities.identity)
        == entities
    )


def test_a_plural_acronym_is_not_the_initials_of_a_name():
    named = (
        script("[Norland|o] release [EPs|o].", "[Easter Promise|o] sell [songs].").entities().named
    )
    assert named("EPs") != named("Easter Promise")


def test_a_term_keeps_the_capital_that_it_has_inside_a_sentence():
    entities = script("[Bakker|p] be [Dutch writer].").entities()
    assert entities.named("Dutch writer").canonical_name == "Dutch writer"


def test_an_unwieldy_name_gives_way_to_its_acronym():
    long = "Northern Agency for Harbour Dredging and Estuary Conservation"
    written = script(f"[{long}|o] fund [ferries].", "[NAHDEC|o] own [tugs].")
    assert written.entities({"NAHDEC": long}).named(long).canonical_name == "NAHDEC"
