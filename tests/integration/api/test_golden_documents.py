"""What a reader should find in known documents. The expectations are model-labelled."""

import json
from collections import Counter

import pytest

from ayextractor import api
from tests.places import AWKWARD, EXAMPLES

PRONOUNS = "i you he she it we they him her them this that who which il elle ils elles".split()
LONGEST_NAME_WORDS = 12
GOLDEN = {
    EXAMPLES / "harbour-review.md": [
        ("Selwick Harbour Authority", "Brandt Dredging"),
        ("Ingrid Halvorsen", "Kittiwake"),
        ("Norvane Marine", "Kittiwake"),
    ],
    EXAMPLES / "island-newsletter.txt": [
        ("Maeve Donnelly", "Gannet Island Council"),
        ("Gannet Island Council", "Estuary Conservation Trust"),
    ],
    EXAMPLES / "tidal-power-note.md": [("Priya Raman", "Norvane Marine")],
    AWKWARD / "annual-review.pdf": [("Tobin Quarrel", "brass lantern")],
    AWKWARD / "lease.docx": [("tide clerk", "ferry ramp")],
    AWKWARD / "tales.epub": [("Odile Varnack", "fog bell")],
    AWKWARD / "traversee.txt": [("Hélène Varnack", "société")],
}


def grounded_graph(result):
    """Check what holds for every analysis, and return its entities and the edges between them."""
    text = (result.run_dir / "01_extraction/enriched_text.txt").read_bytes().decode()
    claims = {claim.id: claim.evidence for claim in result.claims()}
    assert len(claims) == result.claim_count > 0
    for evidence in claims.values():
        assert text[evidence.start : evidence.end] == evidence.quote
        assert evidence.document_id == result.document_id
        assert (evidence.page is not None) == (result.fingerprint.source_format == "pdf")
    graph = json.loads(result.graph_path.read_bytes())
    names = {node["id"]: node["canonical_name"] for node in graph["nodes"] if node["layer"] == 2}
    assert [name for name in names.values() if name.lower() in PRONOUNS and name != "WHO"] == []
    assert [name for name in names.values() if len(name.split()) > LONGEST_NAME_WORDS] == []
    edges = [edge for edge in graph["edges"] if {edge["source"], edge["target"]} <= names.keys()]
    assert all(edge["claim_ids"] and set(edge["claim_ids"]) <= claims.keys() for edge in edges)
    return [(names[edge["source"]], names[edge["target"]]) for edge in edges]


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.name)
def test_a_document_gives_its_plain_facts_each_on_its_words(path, tmp_path):
    result = api.analyze(path, api.Metadata(output_path=tmp_path))
    assert result.status == "analyzed"
    assert result.summary
    links = grounded_graph(result)
    for one, other in GOLDEN[path]:
        assert any((one in a and other in b) or (one in b and other in a) for a, b in links), (
            f"{one} - {other}"
        )


@pytest.mark.slow
def test_a_novel_is_about_its_characters_and_not_its_licence(real_documents, tmp_path):
    book = (real_documents / "christmas-carol.txt").read_text(encoding="utf-8-sig")
    first_stave = book[: book.rindex("STAVE II:")] + book[book.rindex("*** END OF") :]
    document = api.DocumentInput(content=first_stave)
    result = api.analyze(document, api.Metadata(output_path=tmp_path))
    degrees = Counter(name for link in grounded_graph(result) for name in link)
    leading = [name for name, _ in degrees.most_common(30)]
    assert "Scrooge" in leading[0]
    for character in ("Marley", "Ghost", "nephew"):
        assert any(character in name for name in leading)
    assert "Scrooge" in result.summary
    assert "Gutenberg" not in " ".join([result.summary, *degrees, *(t.name for t in result.themes)])


@pytest.mark.slow
def test_a_paper_is_about_its_subject(real_documents, tmp_path):
    paper = real_documents / "heart-failure-study.pdf"
    result = api.analyze(paper, api.Metadata(output_path=tmp_path))
    assert len(grounded_graph(result)) > 30
    assert "heart failure" in result.summary.lower()
    assert any("heart failure" in theme.name.lower() for theme in result.themes)
