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
