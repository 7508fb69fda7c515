import pytest

from ayextractor.library import index
from ayextractor.library.corpus_reader import entities_by_id
from ayextractor.library.knowledge import (
    claims_in,
    claims_with_entities,
    entities_in,
    question_keys,
)
from tests.unit.library.shelf import Shelf, fact


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path)
    shelf.put(
        "a",
        fact("Ada Byrne", "founded", "Brightwater Marine"),
        fact("Ada Byrne", "visits", "Oslo"),
    )
    shelf.put("b", fact("Quince Shipping", "owns", "Bank of Skerrow"))
    shelf.merge("Brightwater Marine", "Quince Shipping")
    return shelf


def test_a_text_names_entities_with_all_their_names_after_a_merge(shelf):
    text = "Did quince shipping's founder sell the Bank of Skerrow?"
    with index.opened(shelf.path) as db:
        found = entities_in(db, text)
    assert [(text[m.start : m.end], *(sorted(e.names) for e in m.entities)) for m in found] == [
        ("quince shipping", ["Brightwater Marine", "Quince Shipping"]),
        ("Bank of Skerrow", ["Bank of Skerrow"]),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Qui est le maire d'Oslo ?", ["Oslo"]),
        ("Ada Byrne—Oslo’s guest", ["Ada Byrne", "Oslo"]),
        ("Ada Byrne-Holt wrote to post@oslo.example", []),
    ],
)
def test_a_name_is_found_after_an_elision_or_a_dash_and_not_inside_a_word(shelf, text, names):
    with index.opened(shelf.path) as db:
        assert [text[m.start : m.end] for m in entities_in(db, text)] == names


def test_a_span_gives_its_own_claims_with_the_library_s_entities(shelf):
    with index.opened(shelf.path) as db:
        [(cited, ids)] = claims_with_entities(db, "a", 0, 10)
        subject, target = map(entities_by_id(db, ids).get, ids)
        assert claims_in(db, "a", 0, 10) == [cited]
        assert question_keys(db, [("a", 0, 10)]).keys() == {subject.id}
        assert index.record_of(db, "a").identity.title == "A"
    assert subject.names == ["Ada Byrne"]
    assert "Quince Shipping" in target.names


def test_an_entity_of_many_documents_keeps_its_rare_names_and_its_count(tmp_path, monkeypatch):
    shelf = Shelf(tmp_path)
    for name in "abcd":
        shelf.put(name, fact("Mumbai", "ships", f"cargo {name}"))
    shelf.put("old", fact("Bombay", "ships", "tea"))
    shelf.merge("Mumbai", "Bombay")
    monkeypatch.setattr("ayextractor.library.corpus_reader.SAMPLED_USES", 2)
    with index.opened(tmp_path) as db:
        ((entity,),) = (match.entities for match in entities_in(db, "Mumbai"))
    assert (set(entity.names), entity.occurrence_count) == ({"Mumbai", "Bombay"}, 5)
