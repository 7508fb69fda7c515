from collections import Counter

import pytest

from ayextractor.graph.relations import normalize_relations, unmapped_verbs
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY
from ayextractor.pipeline.writers.concepts import relation_taxonomy
from tests.unit.graph.scripted import script


def claims_with(*verbs, sentence="The [board] acts on the [bank]."):
    return script(*[(sentence, {"verb": verb}) for verb in verbs]).claims


@pytest.mark.parametrize(
    ("verb", "relation"),
    [
        ("govern", ("regulates", False)),
        ("be regulated by", ("regulates", True)),
        ("être régulé par", ("regulates", True)),
        ("create", ("created_by", True)),
        ("be created by", ("created_by", False)),
        ("work for", ("employs", True)),
        ("result from", ("leads_to", True)),
        ("faire partie de", ("part_of", False)),
        ("be associated with", ("associated_with", False)),
        ("look at", ("looks_at", False)),
        ("carry", ("carries", False)),
        ("have", ("has", False)),
        ("be haunted by", ("haunts", True)),
        ("be acquired by", ("acquires", True)),
        ("be stopped by", ("stops", True)),
        ("be supplied by", ("provides", True)),
        ("be approved by", ("approves", True)),
        ("be developed by", ("develops", True)),
        ("be taken over by", ("takes_over", True)),
    ],
)
def test_a_verb_keeps_its_meaning_and_its_direction(verb, relation):
    (claim,) = claims_with(verb)
    assert normalize_relations([claim], extensible=True).of(verb) == relation


def test_french_verbs_take_no_english_ending():
    claims = claims_with("regarder", "être regardé par", sentence="Le [chat] voit la [souris].")
    entry = relation_taxonomy(normalize_relations(claims, extensible=True))[-1]
    assert (entry["canonical_relation"], entry["inverse_forms"]) == (
        "regarder",
        ["être regardé par"],
    )


def test_a_closed_taxonomy_falls_back_on_related_to():
    known = {"oversee": ("regulates", False), "fund": ("pays_for", False)}
    claims = claims_with("cause", "haunt", "oversee", "fund")
    relations = normalize_relations(claims, extensible=False, known=known)
    found = [relations.of(claim.verb)[0] for claim in claims]
    assert found == ["causes", "related_to", "regulates", "related_to"]


def test_unmapped_verbs_come_commonest_first():
    claims = claims_with("be caused by", "haunt", "visit", "visit", "contain")
    assert unmapped_verbs(claims) == ["visit", "haunt"]


def test_the_taxonomy_gives_each_verb_one_relation():
    relations = DEFAULT_RELATION_TAXONOMY.values()
    verbs = Counter(verb for r in relations for verb in (*r.forms, *r.inverse_forms))
    assert max(verbs.values()) == 1
