import pytest

from ayextractor.readers.references import find_references
from tests.documents import document

BRIMM = "Brimm, Y. and Quarrel, T. (2019). Moorings of the north."
MULLER = "Müller, K., Tern, G. and Gull, M. (2020b). Tides."
VARNACK = "Varnack, O. (2021). Lights."


def found(text, kind, filename="a.md"):
    result = document(text, filename)
    references = [reference for reference in find_references(result) if reference.type == kind]
    assert all(result.enriched_text[r.start : r.end] == r.text for r in references)
    return [(reference.text, reference.target) for reference in references]


@pytest.mark.parametrize(
    "entries",
    [
        f"[1] {BRIMM}\n\n[2] {MULLER}\n\n[3] {VARNACK}",
        f"1. {BRIMM}\n2. {MULLER}\n3. {VARNACK}",
        f"[1] {BRIMM} [2] {MULLER} [3] {VARNACK}",
    ],
    ids=["bracketed", "list", "run together"],
)
def test_numeric_citations_lead_to_their_entries(entries):
    text = f"Tides rise [3] and fall [1-2], within [0, 1] or [9].\n\n## References\n\n{entries}"
    assert found(text, "citation") == [("[3]", VARNACK), ("[1-2]", BRIMM), ("[1-2]", MULLER)]
    assert [entry for entry, _ in found(text, "bibliography")] == [BRIMM, MULLER, VARNACK]


def test_superscripts_cite_where_that_is_the_document_s_way():
    text = (
        f"Tides rise.² They fall¹,³ by 3 m².\n\nReferences\n\n1. {BRIMM}\n2. {MULLER}\n3. {VARNACK}"
    )
    assert [target for _, target in found(text, "citation", "a.txt")] == [MULLER, BRIMM, VARNACK]


def test_author_year_citations_lead_to_their_entries():
    text = (
        "Brimm and Quarrel (2019) disagree (Muller et al., 2020b; Gull 1999), as did Varnack's "
        f"(2021) book in Paris (1900) last year (May 2020).\n\n## Bibliographie\n\n{BRIMM}\n\n"
        f"{MULLER}\n\n{VARNACK}"
    )
    assert found(text, "citation") == [
        ("Brimm and Quarrel (2019)", BRIMM),
        ("Muller et al., 2020b", MULLER),
        ("Gull 1999", None),
        ("Varnack's (2021)", VARNACK),
    ]


def test_cross_references_lead_to_titles_and_captions():
    text = (
        "See Section 2.1, Fig. 3 and Appendix A, but not Table 9 or section 2.1 of the Harbour Act;"
        " see Mooring dues. Voir le chapitre 4 et le tableau 1.\n\n## 2.1 Tides\n\n"
        "Figure 3: The quay\n\nTableau 1 : Tarifs\n\n## Chapitre IV\n\n## Mooring dues\n\n"
        "## Appendix A: Data\n\nNone."
    )
    assert found(text, "internal_ref") == [
        ("Section 2.1", "2.1 Tides"),
        ("Fig. 3", "Figure 3: The quay"),
        ("Appendix A", "Appendix A: Data"),
        ("Mooring dues", "Mooring dues"),
        ("chapitre 4", "Chapitre IV"),
        ("tableau 1", "Tableau 1 : Tarifs"),
    ]


def test_a_footnote_is_a_reference_at_its_call():
    (note,) = find_references(document("The quay[^1] is old.\n\n[^1]: Built in 1820.", "a.md"))
    assert (note.type, note.text, note.target, note.start) == ("footnote", "Built in 1820.", "1", 8)
