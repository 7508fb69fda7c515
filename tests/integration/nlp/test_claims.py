import pytest


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (
            "Norvik builds ferries and tugs.",
            [("Norvik", "build", "ferries"), ("Norvik", "build", "tugs")],
        ),
        (
            "Norvik bought Calder and moved to Oslo.",
            [("Norvik", "buy", "Calder"), ("Norvik", "move to", "Oslo")],
        ),
        ("The port is regulated by the FAA.", [("port", "be regulated by", "FAA")]),
        (
            "Qdrant is a database that finds vectors.",
            [("Qdrant", "be", "database"), ("Qdrant", "find", "vectors")],
        ),
        (
            "Ada Byrne, the director of Norvik, resigned.",
            [("Ada Byrne", "be director of", "Norvik")],
        ),
        ("Norvik received approval from the FAA.", [("Norvik", "receive from", "FAA")]),
        (
            "Norvik sold Calder to Boeing.",
            [("Norvik", "sell", "Calder"), ("Norvik", "sell to", "Boeing")],
        ),
        ("The diet reduces the amount of sodium.", [("diet", "reduce", "sodium")]),
        ("Exercise has an effect on morale.", [("exercise", "have effect on", "morale")]),
        ("Mr. Holt's nephew laughed.", [("Mr. Holt", "have nephew", "Mr. Holt's nephew")]),
        (
            "Ferries serve ports such as Oslo.",
            [("ferries", "serve", "ports"), ("ports", "include", "Oslo")],
        ),
        ("Somebody said something.", []),
    ],
)
def test_english_edges_have_the_right_ends_and_direction(analyze, text, edges):
    assert set(edges) <= set(analyze(text).edges)


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("Mme Roux dirige la Banque de France.", [("Mme Roux", "diriger", "Banque de France")]),
        ("La ville a été fondée par M. Blanc.", [("ville", "être fondé par", "M. Blanc")]),
        ("M. Blanc s'est rendu au Havre.", [("M. Blanc", "se rendre à", "Havre")]),
        ("M. Blanc est un ingénieur.", [("M. Blanc", "être", "ingénieur")]),
        (
            "Mme Roux est la directrice de Renault.",
            [("Mme Roux", "être directrice de", "Renault")],
        ),
        (
            "M. Blanc a visité Paris et Lyon.",
            [("M. Blanc", "visiter", "Paris"), ("M. Blanc", "visiter", "Lyon")],
        ),
    ],
)
def test_french_edges_have_the_right_ends_and_direction(analyze, text, edges):
    assert analyze(text, "fr").edges == edges


@pytest.mark.parametrize(
    ("text", "language", "negated"),
    [
        ("Norvik does not own Calder.", "en", True),
        ("Norvik never owned Calder.", "en", True),
        ("Norvik no longer owns Calder.", "en", True),
        ("Norvik owns no ferries.", "en", True),
        ("No ferry carries cars.", "en", True),
        ("Norvik failed to buy Calder.", "en", True),
        ("Norvik did not buy or sell Calder.", "en", True),
        ("Norvik owns neither ferries nor tugs.", "en", True),
        ("Norvik not only owns Calder.", "en", False),
        ("Norvik owns Calder.", "en", False),
        ("Our development branch is dev, not master.", "en", False),
        ("M. Blanc ne dirige pas la banque.", "fr", True),
        ("M. Blanc ne dirige plus la banque.", "fr", True),
        ("M. Blanc ne possède aucun navire.", "fr", True),
        ("M. Blanc n'est pas un marin.", "fr", True),
        ("Personne ne connaît M. Blanc.", "fr", True),
        ("M. Blanc ne possède que des navires.", "fr", False),
    ],
)
def test_polarity_follows_the_text(analyze, text, language, negated):
    assert {claim.negated for claim in analyze(text, language).claims} == {negated}


def test_a_denied_claim_still_reads_right(analyze):
    (claim,) = analyze("Norvik does not own Calder.").claims
    assert (claim.sentence, claim.verb) == ("Norvik does not own Calder", "own")


@pytest.mark.parametrize(
    ("text", "language", "modality"),
    [
        ("Norvik bought Calder.", "en", "asserted"),
        ("Norvik has bought Calder.", "en", "asserted"),
        ("Norvik may buy Calder.", "en", "possible"),
        ("Norvik shall buy Calder.", "en", "required"),
        ("Norvik proposes to buy Calder.", "en", "possible"),
        ("If Norvik buys Calder, prices rise.", "en", "conditional"),
        ("Analysts believe that Norvik bought Calder.", "en", "reported"),
        ("The filing shows that Norvik bought Calder.", "en", "asserted"),
        ("Norvik will buy Calder if the bank agrees.", "en", "conditional"),
        ("Norvik may not buy Calder if the bank objects.", "en", "conditional"),
        ("M. Blanc doit acheter un navire.", "fr", "required"),
        ("M. Blanc achètera un navire.", "fr", "future"),
    ],
)
def test_modality_follows_the_text(analyze, text, language, modality):
    claims = analyze(text, language).claims
    assert [claim.modality for claim in claims if claim.verb in ("buy", "acheter")] == [modality]


@pytest.mark.parametrize("text", ["Did Norvik buy Calder?", "Install the package and run it."])
def test_questions_and_commands_claim_nothing(analyze, text):
    assert analyze(text).claims == []


def test_circumstances_are_named_and_dated(analyze):
    (claim,) = analyze("On 3 May 2019, Norvik closed its shipyard because of the strike.").claims
    assert claim.qualifiers == {"cause": "because of the strike", "time": "On 3 May 2019"}
    assert claim.temporal_scope.start == "2019-05-03"


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("The ferry cost $3 million.", "en", ("cost", 3_000_000, "USD")),
        ("Norvik employs 1,200 people.", "en", ("employ", 1200, "people")),
        ("The mean age was 67 years.", "en", ("mean age", 67, "years")),
        ("The bridge has a length of 5 km.", "en", ("length", 5, "km")),
        ("The bridge is 300 metres long.", "en", ("long", 300, "metres")),
        ("Norvik invested $3 million in Calder.", "en", ("invest", 3_000_000, "USD")),
        ("Le navire a transporté 1 200,5 tonnes.", "fr", ("transporter", 1200.5, "tonnes")),
        ("The yard opened in 1941.", "en", None),
        ("The rule appears in section 4.", "en", None),
    ],
)
def test_a_value_has_its_attribute_number_and_unit(analyze, text, language, value):
    found = analyze(text, language).claims[0].value
    assert (found and (found.attribute, found.number, found.unit)) == value


def test_a_resolved_end_shows_its_antecedent_but_quotes_the_text(analyze):
    text = "Mrs. Byrne arrived. She founded Norvik."
    stated, resolved = (analyze(text, resolve=resolve).claims[-1] for resolve in (False, True))
    assert (stated.subject, stated.origin, stated.subject_entity) == ("She", "stated", None)
    assert (resolved.subject, resolved.origin) == ("Mrs. Byrne", "resolved")
    assert resolved.subject_entity.name == "Mrs. Byrne"
    assert resolved.evidence.quote == "She founded Norvik."
    assert resolved.confidence < stated.confidence


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("Its array delivers 500 kW. Norvik supplied the cables.", ("Norvik", "supply", "cables")),
        ("In 1994, Varnack co-founded Fjordlink with Eide.", ("Varnack", "co-found", "Fjordlink")),
        (
            "Calder Logistics, Inc. reported revenue.",
            ("Calder Logistics, Inc.", "report", "revenue"),
        ),
        (
            "Our largest customer, Brightway Foods, renewed its contract.",
            ("Brightway Foods", "renew", "contract"),
        ),
        (
            "Veltra's main rival, Norrbil, signed an agreement.",
            ("Norrbil", "be rival of", "Veltra"),
        ),
        (
            "Prime Minister Alan Whitford welcomed the investment.",
            ("Alan Whitford", "be", "Prime Minister"),
        ),
        ("She wrote the book Northern Passages.", ("Northern Passages", "be", "book")),
        (
            "The race was won by Swiss driver Clay Regazzoni.",
            ("Clay Regazzoni", "be", "driver"),
        ),
        ("Shares of Veltra rose 4.2% in Stockholm.", ("shares of Veltra", "rise in", "Stockholm")),
        (
            "The unit consists of a modem, a secure element and a processor.",
            ("unit", "consist of", "processor"),
        ),
        (
            "The gateway protects the CAN bus from external attacks.",
            ("gateway", "protect", "CAN bus"),
        ),
        ("Norvik competes with firms like Boeing.", ("firms", "include", "Boeing")),
        ("Norvik moved to Gothenburg, Sweden.", ("Gothenburg", "be located in", "Sweden")),
        ("It was founded by chemists Amara Okafor and Wei Zhang.", ("Wei Zhang", "be", "chemist")),
        ("Fort Hope are a British rock band.", ("Fort Hope", "be", "British rock band")),
        (
            "LONDON, March 4 - Swedish carmaker Veltra AB agreed to buy Ionix Energy.",
            ("Veltra AB", "buy", "Ionix Energy"),
        ),
    ],
)
def test_a_plain_fact_makes_its_edge(analyze, text, edge):
    assert edge in analyze(text).edges


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("Air Liquide a racheté Hydrovia en mars 2022.", ("Air Liquide", "racheter", "Hydrovia")),
        (
            "Hydrovia, filiale de Vinci, construit des stations de recharge.",
            ("Hydrovia", "construire", "stations de recharge"),
        ),
        (
            "La hausse des prix de l'électricité menace la rentabilité du projet.",
            ("hausse des prix de l'électricité", "menacer", "rentabilité du projet"),
        ),
    ],
)
def test_a_french_clause_that_the_model_misreads_makes_its_edge(analyze, text, edge):
    assert edge in analyze(text, "fr").edges


def test_a_french_term_of_office_has_both_its_dates(analyze):
    (claim,) = analyze("Marc Delorme a été président de Gazelec de 2009 à 2018.", "fr").claims
    assert (claim.temporal_scope.start, claim.temporal_scope.end) == ("2009", "2018")


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("The warehouse consumed 410,000 kWh.", "en", (410_000, "kWh")),
        ("Le chiffre d'affaires atteint 86 millions d'euros.", "fr", (86_000_000, "euros")),
    ],
)
def test_a_unit_is_part_of_its_value_and_no_entity(analyze, text, language, value):
    found = analyze(text, language)
    assert [(claim.value.number, claim.value.unit) for claim in found.claims] == [value]
    assert found.mentions == []
    assert [link.target.entity_type for link in found.claims[0].all_links] == ["value"]


@pytest.mark.parametrize(
    ("text", "stances"),
    [
        ("Norvik bought Calder or Boeing.", [("possible", False)] * 2),
        ("Norvik did not buy Calder or Boeing.", [("asserted", True)] * 2),
        ("Norvik is known as Calder or Boeing.", [("asserted", False)] * 2),
        ("You must act when the debtor breaks the contract.", [("conditional", False)]),
        ('We read the novel "Northern Passages".', [("asserted", False)]),
        ("The trustee must not ask the debtor to sign.", []),
        ("He denied that Veltra would close the plant.", [("reported", True)]),
        (
            "Ardent Motors complies with R155 but not with R156.",
            [("asserted", False), ("asserted", True)],
        ),
        ("UN Regulation No. 155 requires a management system.", [("asserted", False)]),
    ],
)
def test_an_edge_is_no_firmer_than_its_sentence(analyze, text, stances):
    linked = [
        claim for claim in analyze(text).claims if claim.object_entity and claim.subject_entity
    ]
    assert [(claim.modality, claim.negated) for claim in linked] == stances


@pytest.mark.parametrize(
    "text",
    ["Have you had many brothers, Spirit?", '"I am in the presence of the Ghost?" said Scrooge.'],
)
def test_no_part_of_a_question_is_claimed(analyze, text):
    assert analyze(text).claims == []


def test_a_citation_is_no_example(analyze):
    text = "It runs programs such as MUSCLE (Edgar, 2004) and PRANK (Loytynoja & Goldman, 2005)."
    assert [mention.name for mention in analyze(text).mentions] == ["MUSCLE", "PRANK"]


@pytest.mark.parametrize("number", ["(a)", "iv)", "(A)", "b.", "3.", "3.2", "10.2.1."])
def test_an_items_number_is_no_part_of_its_subject(analyze, number):
    claims = analyze(f"{number} Brandt Dredging deepens the channel.").claims
    assert [claim.subject for claim in claims] == ["Brandt Dredging"]


def test_an_aside_that_is_left_out_takes_its_brackets_along(analyze):
    text = (
        "This proposed AD would also apply to a narrower set of airplanes than the superseded AD, "
        "and allow operation (dispatch) of an airplane with certain inoperative systems."
    )
    objects = [claim.object for claim in analyze(text).claims]
    assert any(words.startswith("operation of an airplane") for words in objects)
