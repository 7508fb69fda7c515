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
        "Norvik does not accept plans that lack a budget approved by the board of directors.",
        "Norvik works with these suppliers.",
        "Our launch depends on Norvik supplying Calder.",
        "Compile and install the extension (supports Postgres 13)",
        "The tug lay within ten miles of Oslo.",
        "Creditors who are not lawyers admitted to the state bar may question debtors.",
        "Lower doses caused nausea.",
        "We wish that Holt had married Ada.",
        "Holt almost forgot Ada.",
        "Two standard methods are interpolation and smoothing.",
        "Mr. Holt and Mr. Byrne were seldom good friends.",
        "Abort SSL connections on close rather than waiting for remote EOF.",
        "Queries can be filtered with norvik.Criterion by using operators.",
        "Norvik must not use the operating account for rent.",
        "The auditor lists the cases in which Norvik owes Calder.",
        "Had Norvik bought Calder, it would be larger.",
        "Nobody liked the proposal that Norvik might buy Calder.",
        "Download files from the Hub.",
        "Norvik used to own Calder.",
        "Norvik need not choose the lowest bid.",
        "Calder Ltd does not have to pay harbour dues.",
        "Toyota is not obliged to publish sales figures.",
        "In the event that Norvik buys Calder, call us.",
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
        (
            "The bank must transfer funds to the escrow account.",
            ("bank", "transfer fund to", "escrow account"),
        ),
        (
            "Aspirin is associated with lower mortality.",
            ("aspirin", "be associated with lower", "mortality"),
        ),
        (
            "Typer is a library for building CLI applications.",
            ("Typer", "be library for building", "CLI applications"),
        ),
        ("The council owns 12% of the cooperative.", ("council", "own part of", "cooperative")),
        (
            "The Tern connects Port Selwick with Gannet Island.",
            ("Tern", "connect", "Gannet Island"),
        ),
        ("The risks of heparin include bleeding.", ("risks of heparin", "include", "bleeding")),
        ("The rule requires installing new pumps.", ("rule", "require installing", "pumps")),
        ("Obesity causes type 2 diabetes.", ("obesity", "cause", "type 2 diabetes")),
        (
            "Creditors who are not lawyers may question debtors.",
            ("creditors who are not lawyers", "question", "debtors"),
        ),
        ("Lower doses of aspirin caused nausea.", ("lower doses of aspirin", "cause", "nausea")),
        (
            "Norvik hired welders who hold a licence.",
            ("Norvik", "hire", "welders who hold a licence"),
        ),
        (
            "Obesity places a burden on primary and secondary care services.",
            ("obesity", "place burden on", "primary and secondary care services"),
        ),
        (
            "Holt developed a machine that read characters and converted them into code.",
            ("Holt", "develop", "machine that read characters"),
        ),
        (
            "The trustee must meet the debtor's counsel.",
            ("trustee", "meet", "debtor's counsel"),
        ),
        (
            "Heparin is effective in preventing thrombosis.",
            ("Heparin", "be effective in preventing", "thrombosis"),
        ),
        (
            "Hopperton is a village in the northern district of Kent.",
            ("Hopperton", "be", "village"),
        ),
        (
            "Stroke is the third leading cause of death.",
            ("stroke", "be", "third leading cause of death"),
        ),
        ("Stubb was the second mate.", ("Stubb", "be", "second mate")),
        ("Mr. Holt and Mr. Byrne were partners.", ("Mr. Byrne", "be partner of", "Mr. Holt")),
        (
            "Mr. Holt was dead. Mr. Byrne knew it. Mr. Byrne and he were partners.",
            ("Mr. Byrne", "be partner of", "Mr. Holt"),
        ),
        (
            "Surgeons fit a titanium filter. The filter prevents embolism.",
            ("titanium filter", "prevent", "embolism"),
        ),
        (
            "Edmund Fournier d'Albe developed the Optophone.",
            ("Edmund Fournier d'Albe", "develop", "Optophone"),
        ),
        (
            "Norvik builds ferries.!4J It also builds tugs.",
            ("Norvik", "build", "tugs"),
        ),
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


def test_a_range_is_not_split_at_its_and(analyze):
    claims = analyze("Failed retrieval rates are reported between 0% and 4%.").claims
    assert [claim.object for claim in claims] == ["between 0% and 4%"]


@pytest.mark.parametrize(
    ("text", "ties"),
    [
        ('"Come in, Ada," Holt said.', [("Holt", "Ada")]),
        ('"It is late," said Holt to Ada.', [("Holt", "Ada")]),
        ('"It is late," said Holt. "Come in, Ada."', [("Holt", "Ada")]),
        ('"Is it late?" asked Holt.\n\n"It is," replied Ada.', [("Ada", "Holt")]),
        ('"It is late," said Holt.\n\n"The tide turns," said Ada.', []),
        ('"Come in, Ada," thought Holt.', []),
        ('"Ada," said Holt, "never forgets a debt."', []),
        ('"Ada," said Holt, "will you come in?"', [("Holt", "Ada")]),
        ('"Come in, Mamma," said Holt.', []),
        (
            '"It is late," said Holt.\n\n"The tide turns," said Ada.\n\n"We sail," said Holt.',
            [("Holt", "Ada")],
        ),
    ],
)
def test_a_line_of_dialogue_ties_its_speaker_to_its_hearer(analyze, text, ties):
    spoken = [claim for claim in analyze(text).claims if claim.verb == "speak to"]
    assert [(claim.subject, claim.object) for claim in spoken] == ties
    assert all(c.subject in c.evidence.quote and c.object in c.evidence.quote for c in spoken)


@pytest.mark.parametrize(("relative", "is_he"), [("nephew", True), ("niece", False)])
def test_whoever_answers_to_a_name_bears_it(analyze, relative, is_he):
    text = f'"He is rich, Fred," said Ada.\n\n"What of that!" said Holt\'s {relative}.'
    assert (("Fred", f"be {relative} of", "Holt") in analyze(text).edges) == is_he


def test_a_shortened_term_stays_as_it_is_where_two_terms_fit(analyze):
    text = "Surgeons fit a titanium filter or a steel filter. The filter prevents embolism."
    assert ("filter", "prevent", "embolism") in analyze(text).edges


def test_the_first_of_a_list_does_not_say_what_the_second_is(analyze):
    text = "A report is issued to the standing trustee, United States Trustee and EOUST."
    assert "be" not in [verb for _, verb, _ in analyze(text).edges]


def test_an_instruction_is_no_part_of_the_name_after_it(analyze):
    names = {mention.name for mention in analyze("Install HTTPX2 using pip.").mentions}
    assert names == {"HTTPX2"}


def test_a_place_and_a_person_side_by_side_are_two_names(analyze):
    text = "Candide vit à Paris. " * 10 + "Il dort à Dieppe. On emmène à Dieppe Candide et Martin."
    assert "Dieppe Candide" not in {mention.name for mention in analyze(text, "fr").mentions}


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
        ("The Pequod's crew slept. The Pequod left at dawn.", "Pequod", "technology"),
        ("Topper's eyes were shut. Topper laughed.", "Topper", "person"),
        ("Qdrant is a search engine. Qdrant offers clients.", "Qdrant", "technology"),
        ("Results are merged by Reciprocal Rank Fusion.", "Reciprocal Rank Fusion", "concept"),
    ],
)
def test_the_text_outweighs_the_models_guess_at_a_type(analyze, text, name, kind):
    assert {m.entity_type for m in analyze(text).mentions if m.name == name} == {kind}
