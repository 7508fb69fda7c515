"""A sound claim makes an edge only if two entities and a verb can say it whole."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "The board directs the trustee to file a report.",
        "Let Norvik buy Calder.",
        "For the Java wrappers to find this JDK, link it.",
        "Other methods such as these are not used for primary screening.",
        "Nobody can be sure, and we cannot say that Norvik bought Calder.",
        "Norvik must have in place procedures.",
        "Norvik rejects plans that lack a budget.",
        "Norvik works with these suppliers.",
        "Our launch depends on Norvik supplying Calder.",
        "Compile and install the extension (supports Postgres 13)",
        "The tug lay within ten miles of Oslo.",
        "Creditors who are not lawyers may question debtors.",
    ],
)
def test_a_half_said_statement_makes_no_edge(analyze, text):
    assert [edge for edge in analyze(text).edges if edge[0] != "trustee"] == []


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("Norvik uses less fuel than Calder.", ("Norvik", "use less fuel than", "Calder")),
        ("Norvik should consider selling the yard.", ("Norvik", "consider selling", "yard")),
        (
            "Meilisearch collects anonymized user data to help us improve our product.",
            ("Meilisearch", "collect", "anonymized user data"),
        ),
        ("Norvik installed Linux.", ("Norvik", "install", "Linux")),
        ("The FAA will amend 14 CFR part 39.", ("FAA", "amend", "14 CFR part 39")),
        (
            "Write-Ahead Logging - ensures data persistence.",
            ("Write-Ahead Logging", "ensure", "data persistence"),
        ),
        ("Obesity causes type 2 diabetes.", ("obesity", "cause", "type 2 diabetes")),
    ],
)
def test_an_edge_keeps_the_words_that_matter(analyze, text, edge):
    assert edge in analyze(text).edges


def test_a_list_after_a_preposition_does_not_say_what_the_subject_is(analyze):
    text = "Norvik Lite is a small version of Norvik for development, notebooks, tests, and demos."
    assert [verb for _, verb, _ in analyze(text).edges] == ["be version of"]


def test_what_is_to_be_verified_is_required(analyze):
    claims = analyze("Verify that the debtor has signed the plan.").claims
    assert [claim.modality for claim in claims] == ["required"]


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
        ("The crew slept aboard the Rangoon. The Rangoon left at dawn.", "Rangoon", "technology"),
        ("Qdrant is a search engine. Qdrant offers clients.", "Qdrant", "technology"),
        ("Results are merged by Reciprocal Rank Fusion.", "Reciprocal Rank Fusion", "concept"),
    ],
)
def test_the_text_outweighs_the_models_guess_at_a_type(analyze, text, name, kind):
    assert {m.entity_type for m in analyze(text).mentions if m.name == name} == {kind}
