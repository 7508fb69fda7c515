import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from ayextractor.readers.reading import Element
from ayextractor.readers.table_claims import table_claims
from tests.documents import assembled


def claims(*rows, caption="", **options):
    table = Element(kind="table", rows=[row.split(";") for row in rows], page=2, caption=caption)
    result = assembled([table], **options)
    found = table_claims(result)
    for claim in found:
        for mention in filter(None, [claim.subject_entity, claim.object_entity]):
            assert result.enriched_text[mention.start : mention.end] == mention.name
    return found


def sentences(*rows):
    return [claim.sentence for claim in claims(*rows)]


CELLS = ["", "1", "2", "2.5", "1999", "Cod", "Dues (%)", "Total", "Name:", "*", "-", "($)", "n/a"]


@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), min_size=1, max_size=5))
@example([["1", "2", "2.5"], ["2", "1", "1999"]])
def test_any_table_gives_only_claims_that_quote_their_cell(rows):
    assume(any(map(any, rows)))
    assert all(claim.object in claim.evidence.quote for claim in claims(*map(";".join, rows)))


def test_a_cell_is_a_claim_that_cites_its_row():
    master, dues = claims("Vessel;Master;Dues;Note", "Grey Tern;Odile Varnack;310 crowns;n/a")
    assert (master.subject_entity.name, master.object_entity.name) == ("Grey Tern", "Odile Varnack")
    assert (dues.value.attribute, dues.value.number, dues.value.unit) == ("Dues", 310, "crowns")
    assert dues.object_entity is None
    assert (dues.evidence.quote, dues.evidence.page) == (
        "| Grey Tern | Odile Varnack | 310 crowns | n/a |",
        2,
    )


@pytest.mark.parametrize(
    ("header", "cell", "value"),
    [
        ("Length (m)", "12.5", ("Length", 12.5, "m")),
        ("Share, %", "40", ("Share", 40, "%")),
        ("Dues ($ million)", "3", ("Dues", 3_000_000, "USD")),
        ("Length (m)", "40 ft", ("Length", 40, "ft")),
        ("Crew, n (%)", "12 (40)", ("Crew, n (%)", 12, None)),
        ("Passengers", "1998", ("Passengers", 1998, None)),
        ("Year built", "1998", None),
    ],
)
def test_a_value_takes_its_unit_from_the_cell_or_the_header(header, cell, value):
    (claim,) = claims(f"Vessel;{header}", f"Tern;{cell}")
    found = claim.value and (claim.value.attribute, claim.value.number, claim.value.unit)
    assert (found, claim.object) == (value, cell)


def test_french_numbers_are_read_the_french_way():
    (claim,) = claims("Navire;Longueur (en m)", "Sterne;1 200,5", language="fr")
    assert (claim.value.number, claim.value.unit) == (1200.5, "m")


def test_a_column_of_years_dates_the_value_that_the_caption_names():
    first, _ = claims("Port;2019;2020", "Skerrow;5;7", caption="Table 1: Landings (tonnes)")
    assert (first.value.attribute, first.value.unit) == ("Landings", "tonnes")
    assert first.temporal_scope.start == "2019"


def test_a_banner_is_skipped_and_a_merged_label_reaches_down():
    found = claims("Winter sailings;", "Boat;Day", "Tern;Monday", ";Thursday")
    assert [claim.sentence for claim in found] == ["Tern Day Monday", "Tern Day Thursday"]
    assert "Tern" in found[1].evidence.quote


def test_two_header_rows_name_a_column_together():
    found = sentences("Port;Arrivals;", ";day;night", "Skerrow;5;7")
    assert found == ["Skerrow Arrivals day 5", "Skerrow Arrivals night 7"]


def test_a_serial_number_is_not_a_label():
    assert sentences("No.;Boat;Crew", "1;Tern;4", "2;Gull;5") == ["Tern Crew 4", "Gull Crew 5"]


def test_names_and_values_need_no_header():
    assert sentences("Length;12", "Crew;4") == ["Length is 12", "Crew is 4"]


def test_prose_laid_out_in_a_table_makes_no_claims():
    assert sentences("Left;Right", f"{'word ' * 20};more", f"Tern;{'word ' * 40}") == []


@pytest.mark.parametrize(
    ("corner", "label", "measure"),
    [
        ("Traffic", "Ferry passengers", ("Ferry passengers", None)),
        ("Traffic", "Landings (tonnes)", ("Landings", "tonnes")),
        ("Weight (tonnes)", "Fish landings", ("Fish landings", "tonnes")),
        ("Landings (tonnes)", "Skerrow", ("Landings", "tonnes")),
    ],
)
def test_under_years_the_row_says_what_is_measured(corner, label, measure):
    found = claims(f"{corner};2023;2024", f"{label};5;7")
    assert [(c.value.attribute, c.value.unit) for c in found] == [measure, measure]
    assert [claim.temporal_scope.start for claim in found] == ["2023", "2024"]
