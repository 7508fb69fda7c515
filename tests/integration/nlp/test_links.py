"""Sentences with the edges that they state, scored against a floor, and faults of whole kinds."""

import pytest

from tests.integration.nlp.sentence_edges import outcomes


def test_nine_in_ten_of_the_labelled_edges_are_found(analyze):
    results = outcomes(analyze, "states")
    missed = [text for text, found in results.items() if not found]
    assert len(results) >= 40
    assert len(missed) <= len(results) / 10, "\n".join(missed)


def test_what_is_denied_supposed_or_proposed_is_never_a_plain_fact(analyze):
    results = outcomes(analyze, "does not state")
    assert len(results) >= 20
    assert [text for text, found in results.items() if found] == []


def test_an_unticked_box_asserts_nothing(analyze):
    claims = analyze("☐ Norvik approved the budget.\n\n☒ Calder approved the plan.").claims
    assert [(c.subject, c.modality) for c in claims] == [
        ("Norvik", "possible"),
        ("Calder", "asserted"),
    ]


def test_a_reason_is_the_cause_of_its_claim(analyze):
    effect = analyze("The ferry stopped because the engine failed.").claims[0]
    assert effect.qualifiers == {"cause": "because the engine failed"}


@pytest.mark.parametrize(
    ("text", "replacements"),
    [
        ("Teachers help students with their needs.", []),
        ("Teachers share their needs.", ["the teachers'"]),
        ("The Safety Management System covers ships. The company owns ferries.", []),
        ('Norvik Ltd ("Supplier") makes rope. The Supplier sells tar.', ["Norvik Ltd"]),
    ],
)
def test_only_a_clear_reference_is_resolved(analyze, text, replacements):
    assert [edit.replacement for edit in analyze(text).edits] == replacements


def test_what_is_to_be_verified_is_required(analyze):
    claims = analyze("Verify that the debtor has signed the plan.").claims
    assert [claim.modality for claim in claims] == ["required"]


def test_a_range_is_not_split_at_its_and(analyze):
    claims = analyze("Failed retrieval rates are reported between 0% and 4%.").claims
    assert [claim.object for claim in claims] == ["between 0% and 4%"]


def test_a_version_is_no_value(analyze):
    claims = analyze("Norvik provides a REST API with an OpenAPI 3.0 specification.").claims
    assert claims
    assert not any(claim.value for claim in claims)


def test_no_one_is_their_own_executor(analyze):
    claims = analyze("Mr. Holt was dead. Mr. Byrne was his executor.").claims
    assert claims[-1].object == "Mr. Holt's executor"


def test_a_title_ends_no_french_sentence(analyze):
    text = "Le lendemain, Mrs. Aouda refusa de quitter Mr. Fogg. Mrs. Aouda était restée à Bombay."
    names = [mention.name for mention in analyze(text, "fr").mentions]
    assert names == ["Mrs. Aouda", "Mr. Fogg", "Mrs. Aouda", "Bombay"]


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("The Tern is a ferry. The Tern left at dawn.", "Tern", "technology"),
        ("Qdrant is a search engine. Qdrant offers clients.", "Qdrant", "technology"),
        ("Results are merged by Reciprocal Rank Fusion.", "Reciprocal Rank Fusion", "concept"),
    ],
)
def test_the_text_outweighs_the_models_guess_at_a_type(analyze, text, name, kind):
    assert {m.entity_type for m in analyze(text).mentions if m.name == name} == {kind}
