from ayextractor import api
from tests.places import EXAMPLES

ABSTRACT = "We measured the tides at Skerrow Quay for ten years. The highest tides came in March."
CREWS = {
    "The Harbour": "Tobin Quarrel",
    "The Crossing": "Ysolde Brimm",
    "The Island": "Maeve Donnelly",
}


def analysed(text, library):
    document = api.DocumentInput(content=text, format="md")
    return api.analyze(document, api.Metadata(output_path=library))


def test_an_authors_abstract_is_the_summary(tmp_path):
    body = (EXAMPLES / "tidal-power-note.md").read_text().partition("\n")[2]
    text = f"# Tides\n\n## Abstract\n\n{ABSTRACT}\n\n## Introduction\n{body}"
    assert analysed(text, tmp_path).summary == ABSTRACT


def test_a_long_text_opens_with_its_main_names_and_its_parts(tmp_path):
    day = (
        "Mrs. Odile Varnack paid {name} on day {day}, while the rain kept falling on the old slate "
    )
    day += "roofs and the wind blew hard from the north until late in the evening."
    text = "# The Voyage\n\n" + "\n\n".join(
        f"## {part}\n\n" + "\n\n".join(day.format(name=name, day=n) for n in range(90))
        for part, name in CREWS.items()
    )
    opening = analysed(text, tmp_path).summary.partition("\n\n")[0]
    assert opening.startswith("The Voyage is chiefly about")
    assert "Odile Varnack" in opening
    assert all(f"{part} ({name}" in opening for part, name in CREWS.items())


def test_key_arguments_give_claims_with_their_reasons(tmp_path):
    text = (
        "The council should close the old slipway because its timbers have rotted. "
        "The drought damaged the harvest, so the mill raised its prices. "
        "The new pontoon does not cause coastal erosion. The ferry leaves at noon."
    )
    result = analysed(text, tmp_path)
    assert {each.statement: each.reasons for each in result.arguments} == {
        "The council should close the old slipway": ["because its timbers have rotted"],
        "The mill raised its prices": ["The drought damaged the harvest"],
    }
    assert all(text[e.start : e.end] == e.quote for a in result.arguments for e in a.evidence)
    for path in (result.report_path, result.report_path.with_name("final_analysis.txt")):
        shown = path.read_text("utf-8").partition("Key arguments")[2]
        assert "The mill raised its prices" in shown


def aspects_of(text, library):
    paragraphs = analysed(text, library).summary.split("\n\n")
    return dict(paragraph.partition(": ")[::2] for paragraph in paragraphs)


def test_a_contracts_summary_quotes_its_main_terms(tmp_path):
    terms = {
        "Parties": "This contract is concluded between Orrin Survey and the Port of Keld.",
        "Term": "The contract begins on 1 April 2026 and runs for two years.",
        "Price": "The port will pay a fee of €9,000 for each survey.",
        "Liability": "The surveyor's liability is capped at €50,000.",
        "Termination": "Each side may terminate the contract on 60 days' notice.",
        "Governing law": "Danish law governs this contract.",
    }
    others = [
        "The surveyor must obey every law that applies in the harbour.",
        "The port will give the surveyor access to its charts and tide tables.",
        "The duty of secrecy survives when the contract is terminated.",
    ]
    text = "\n\n".join(["# Survey Services Contract", *terms.values(), *others])
    assert aspects_of(text, tmp_path).items() >= terms.items()


def test_minutes_give_their_decisions(tmp_path):
    decided = [
        "The committee approved the purchase of a second launch.",
        "Ms. Oduya was elected treasurer of the club.",
    ]
    text = "\n\n".join(
        [
            "# Minutes of the Rowing Club Committee",
            "The chair opened the meeting with six members present.",
            "The minutes of the March meeting were approved.",
            "The coach reported that the juniors had trained well all winter.",
            *decided,
            "The committee will decide on the regatta in June.",
        ]
    )
    assert aspects_of(text, tmp_path)["Decisions"] == " ".join(decided)


def test_a_proposal_gives_what_it_decides_and_its_cost(tmp_path):
    plan = "We propose to replace the slipway with a floating pontoon."
    cost = "The work will cost £64,000, spread over two years."
    before = "The slipway floods at every spring tide, and its upkeep is a burden on the budget."
    text = "\n\n".join(["# Proposal for a new pontoon", before, plan, cost])
    assert aspects_of(text, tmp_path).items() >= {"Proposal": plan, "Cost": cost}.items()
