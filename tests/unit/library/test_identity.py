import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ayextractor.core.errors import AyExtractorError
from ayextractor.core.models.graph import Entity
from ayextractor.library import database
from ayextractor.library.contribution import Contribution, DocumentRecord
from ayextractor.library.decisions import EntityDecision
from ayextractor.library.linking import Linker
from tests.unit.library.shelf import Shelf, fact

NAMES = ["Jordan", "jordan", "AMA", "Acme Motor Alliance", "Arden Medical Aid", "Big Blue"]
NAMES += ["Michael Jordan", "Motor Alliance", "Oslo", "Bergen"]
IDS = st.sampled_from("abcd")
MEMBERS = st.builds(
    lambda name, aliases, kind, steady: Entity(
        id=name,
        canonical_name=name,
        aliases=aliases,
        proper=name[0].isupper(),
        entity_type=kind,
        steady_type=steady,
    ),
    st.sampled_from(NAMES),
    st.lists(st.sampled_from(NAMES), max_size=2, unique=True),
    st.sampled_from(["person", "location"]),
    st.booleans(),
)
DECISIONS = st.builds(
    EntityDecision,
    action=st.sampled_from(["merge", "split"]),
    names=st.lists(st.sampled_from(NAMES), min_size=1, max_size=2),
    documents=st.lists(IDS, max_size=1),
)
CONTENTS = st.lists(MEMBERS, min_size=1, max_size=4, unique_by=lambda member: member.canonical_name)
CHANGES = st.one_of(st.tuples(IDS, CONTENTS), st.tuples(IDS, CONTENTS), IDS, DECISIONS)


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)


def contribution(document_id, members):
    words = dict.fromkeys(["filename", "title", "path", "format", "language", "document_type"], "")
    record = DocumentRecord(
        document_id=document_id,
        run_id="run",
        analyzed_at=datetime(2024, 1, 1, tzinfo=UTC),
        degraded=False,
        claim_count=0,
        entity_count=len(members),
        **words,
    )
    return Contribution(record, members[0].canonical_name, members, [], [], {})


def rows_after(transactions):
    with closing(sqlite3.connect(":memory:")) as db:
        database.reset(db)
        decisions = []
        for changes in transactions:
            linker = Linker(db)
            for change in changes:
                if isinstance(change, EntityDecision):
                    decisions.append(change)
                    linker.follow(decisions)
                elif isinstance(change, str):
                    linker.withdraw(change)
                else:
                    linker.add(contribution(*change))
            linker.finish()
        tables = ("documents", "members", "senses", "names", "ties")
        return {table: set(db.execute(f"SELECT * FROM {table}")) for table in tables}


@settings(max_examples=50)
@given(st.lists(CHANGES, min_size=4, max_size=12))
def test_any_history_leaves_the_same_rows_as_a_clean_build(changes):
    decisions = [change for change in changes if isinstance(change, EntityDecision)]
    left = {}
    for change in changes:
        if isinstance(change, str):
            left.pop(change, None)
        elif isinstance(change, tuple):
            left[change[0]] = change
    clean = [*decisions, *sorted(left.values(), key=lambda change: change[0], reverse=True)]
    assert rows_after([change] for change in changes) == rows_after([clean])


FACTS = st.builds(fact, st.sampled_from(NAMES), st.just("visits"), st.sampled_from(NAMES))
ALIASES = st.dictionaries(st.sampled_from(NAMES), st.sampled_from(NAMES).map(lambda name: [name]))


@settings(max_examples=5)
@given(st.lists(st.tuples(IDS, st.lists(FACTS, max_size=3), ALIASES), min_size=3, max_size=6))
def test_any_history_exports_the_same_graph_as_a_rebuild(tmp_path_factory, changes):
    shelf = Shelf(tmp_path_factory.mktemp("library"))
    for name, facts, aliases in changes:
        if facts or name not in shelf.ids():
            shelf.put(name, *facts, aliases=aliases)
        else:
            shelf.remove(name)
    before = shelf.export(shelf.path / "graph.json").read_bytes()
    shelf.rebuild()
    assert shelf.export(shelf.path / "graph.json").read_bytes() == before


def test_removing_the_only_document_that_joined_two_names_parts_them(shelf):
    shelf.put("a", fact("Acme Motor Alliance", "builds", "engines"))
    shelf.put("b", fact("Big Blue", "sells", "trucks"))
    bridge = {"Acme Motor Alliance": ["Big Blue"]}
    shelf.put("c", fact("Acme Motor Alliance", "hires", "welders"), aliases=bridge)
    assert shelf.uses("Big Blue") == [["a", "b", "c"]]
    shelf.remove("c")
    assert (shelf.uses("Acme Motor Alliance"), shelf.uses("Big Blue")) == ([["a"]], [["b"]])


@pytest.mark.parametrize(
    ("first", "second", "are_one"),
    [
        ("Dr. Felix Amari", "Felix Amari", True),
        ("Acme Ltd", "Acme", True),
        ("Selwick Harbour", "Selwick Harbor", True),
        ("vector databases", "Vector Database", True),
        ("HNSW", "HNSW", True),
        ("UN R155", "UN R156", False),
        ("Apple", "apple", False),
        ("Mr. Cratchit", "Mrs. Cratchit", False),
        ("C", "C++", False),
    ],
)
def test_which_spellings_are_one_entity(shelf, first, second, are_one):
    shelf.put("a", fact(first, "needs", "oil"))
    shelf.put("b", fact(second, "needs", "water"))
    assert (["a", "b"] in shelf.uses(first)) == are_one


def test_namesakes_of_different_types_stay_apart_but_a_slip_of_the_tagger_does_not(shelf):
    twice = fact("Jordan", "has", "fans"), fact("Jordan", "needs", "water")
    shelf.put("player", *twice, types={"Jordan": "person"})
    shelf.put("slip", twice[0], types={"Jordan": "location"})
    assert shelf.uses("Jordan") == [["player", "slip"]]
    shelf.remove("slip")
    shelf.put("country", *twice, types={"Jordan": "location"})
    assert shelf.uses("Jordan") == [["country"], ["player"]]


def test_an_acronym_joins_its_long_form_only_in_the_same_company(shelf):
    for name, town in (("Acme Motor Alliance", "Oslo"), ("Arden Medical Aid", "Bergen")):
        shelf.put(town, fact(name, "visits", town), aliases={name: ["AMA"]})
    shelf.put("bare", fact("AMA", "visits", "Lima"))
    assert shelf.uses("AMA") == [["bare"]]
    shelf.put("bare", fact("AMA", "visits", "Bergen"))
    assert shelf.uses("AMA") == [["Bergen", "bare"]]
    assert shelf.uses("Acme Motor Alliance") == [["Oslo"]]


@pytest.mark.parametrize(
    ("first", "second", "short"),
    [
        ("John Smith", "Peter Smith", "Mr. Smith"),
        ("John Smith", "Jane Smith", "J. Smith"),
        ("Selwick Harbour Authority", "Tarn Harbour Authority", "Harbour Authority"),
    ],
)
def test_a_short_name_that_two_share_does_not_join_them(shelf, first, second, short):
    for name, town in ((first, "Oslo"), (second, "Bergen")):
        shelf.put(town, fact(name, "visits", town), aliases={name: [short]})
    shelf.put("short", fact(short, "visits", "Oslo"))
    assert (shelf.uses(first), shelf.uses(second)) == ([["Oslo", "short"]], [["Bergen"]])


def test_decisions_outlive_a_rebuild_and_hold_for_later_documents(shelf):
    shelf.put("a", fact("Bombay", "has", "docks"))
    shelf.put("b", fact("Mumbai", "has", "trains"))
    shelf.merge("Bombay", "Mumbai")
    (shelf.path / "library.sqlite").unlink()
    shelf.put("c", fact("Mumbai", "has", "beaches"))
    assert shelf.uses("Bombay") == [["a", "b", "c"]]

    shelf.split("Mumbai", ["c.txt"])
    shelf.rebuild()
    assert shelf.uses("Mumbai") == [["a", "b"], ["c"]]
    shelf.split("Bombay")
    assert shelf.uses("Bombay") == [["a"]]

    (shelf.path / "library.decisions.json").unlink()
    assert shelf.uses("Mumbai") == [["b", "c"]]


def test_a_merge_leaves_a_namesake_out(shelf):
    twice = fact("Jordan", "has", "fans"), fact("Jordan", "needs", "water")
    shelf.put("player", *twice, types={"Jordan": "person"})
    shelf.put("country", *twice, types={"Jordan": "location"})
    shelf.put("full", fact("Michael Jordan", "wins", "titles"))
    (player,) = (d.entity.id for d in shelf.entities("Jordan") if d.entity.entity_type == "person")
    shelf.merge(player, "Michael Jordan")
    assert shelf.uses("Jordan") == [["country"], ["full", "player"]]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda shelf: shelf.entities("Ganet"), "did you mean 'Gannet Island'"),
        (lambda shelf: shelf.entities("Kittiwak"), "did you mean 'Kittiwake'"),
        (lambda shelf: shelf.entities("'; DROP TABLE members; --"), "knows no entity"),
        (lambda shelf: shelf.entities(""), "knows no entity"),
        (lambda shelf: shelf.merge("Kittiwake", "kittiwake"), "one entity already"),
        (lambda shelf: shelf.split("Kittiwake"), "leave nothing"),
        (lambda shelf: shelf.classify("Kittiwake", "a > > b"), "no topic"),
    ],
)
def test_a_request_that_makes_no_sense_records_nothing(shelf, ask, message):
    shelf.put("a", fact("Kittiwake", "serves", "Gannet Island"))
    with pytest.raises(AyExtractorError, match=message):
        ask(shelf)
    assert not (shelf.path / "library.decisions.json").exists()


def test_a_word_of_a_name_finds_the_only_entity_that_has_it(shelf):
    shelf.put("a", fact("Norvane Marine", "serves", "Gannet Island"))
    shelf.put("b", fact("Brandt Marine", "serves", "Gannet Island"))
    assert [each.entity.canonical_name for each in shelf.entities("norvane")] == ["Norvane Marine"]
    with pytest.raises(AyExtractorError, match="did you mean"):
        shelf.entities("marine")


def people(*members):
    """The number of entities, when each member stands in a document of its own."""
    with closing(sqlite3.connect(":memory:")) as db:
        database.reset(db)
        linker = Linker(db)
        for number, (name, born) in enumerate(members):
            person = Entity(
                id=name, canonical_name=name, entity_type="person", proper=True, born=born
            )
            linker.add(contribution(str(number), [person]))
        linker.finish()
        return db.execute("SELECT count(DISTINCT entity_id) FROM senses").fetchone()[0]


@pytest.mark.parametrize(
    ("members", "count"),
    [
        ([("Helen Prothero", ""), ("Helen R. Prothero", "")], 1),
        ([("Helen Prothero", ""), ("Helen R. Prothero", ""), ("Helen T. Prothero", "")], 3),
        ([("Daniel Moss", "1961"), ("Daniel Moss", "")], 1),
        ([("Daniel Moss", "1961"), ("Daniel Moss", "1961")], 1),
        ([("Daniel Moss", "1961"), ("Daniel Moss", "1984")], 2),
        ([("Daniel Moss", "1961"), ("Daniel Moss", "1984"), ("Daniel Moss", "")], 3),
        ([("Daniel Moss", "1961"), ("Daniel T. Moss", "1984")], 2),
    ],
)
def test_a_middle_initial_parts_no_one_and_a_year_of_birth_does(members, count):
    assert people(*members) == count
