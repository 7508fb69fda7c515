import json
from datetime import UTC, datetime, timedelta

import lxml.html
import pytest

from ayextractor.config.settings import ConfigurationError, Settings
from ayextractor.library import index
from ayextractor.library.consolidation import exact_checks, sentences
from ayextractor.library.consolidation.contradictions import known_contradictions
from ayextractor.library.consolidation.orchestrator import after_ingestion, consolidated
from ayextractor.library.corpus import Corpus
from tests.unit.library.shelf import Shelf, fact


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)


def carries(amount, subject="Kittiwake", **more):
    return fact(subject, "carries", amount, **more)


def heads(person, predicate="is the CEO of", **more):
    return fact(person, predicate, "Norvane Marine", verb="be ceo of", **more)


def serves(predicate="serves", **more):
    return fact("Kittiwake", predicate, "Oslo", verb="serve", **more)


def founded(when):
    return fact("Norvane Marine", "was founded by", "Ann Lee", verb="be founded by", when=when)


def born(place):
    return fact("Ann Lee", "was born in", place, verb="be born in")


DENIED = serves("does not serve", negated=True)
PAIRS = {
    "unequal values": (carries("240 people"), carries("180 people"), "value"),
    "two holders of an office": (heads("Ann Lee"), heads("Bo Dahl"), "value"),
    "two places of birth": (born("Oslo"), born("Lima"), "value"),
    "a denial": (serves(), DENIED, "negation"),
    "two dates of one event": (founded("2015"), founded("2016"), "temporal"),
    "overlapping terms": (
        heads("Ann Lee", when=("2010", "2018")),
        heads("Bo Dahl", when=("2015", "2020")),
        "temporal",
    ),
    "successive terms": (
        heads("Ann Lee", when=("2010", "2015")),
        heads("Bo Dahl", when=("2015", "2020")),
        None,
    ),
    "a former holder": (heads("Ann Lee", "was the CEO of"), heads("Bo Dahl"), None),
    "a finer date": (founded("2016"), founded("2016-05"), None),
    "other years": (carries("240 people", when="2023"), carries("180 people", when="2024"), None),
    "other units": (carries("240 people"), carries("30 cars"), None),
    "a round figure": (carries("about 250 people"), carries("240 people"), None),
    "converted units": (carries("2 tonnes"), carries("2000 kg"), None),
    "unequal in any unit": (carries("2 tonnes"), carries("900 kg"), "value"),
    "other conditions": (
        carries("240 people"),
        carries("180 people", qualifiers={"in": "in winter"}),
        None,
    ),
    "a mere plan": (carries("240 people"), carries("180 people", modality="future"), None),
    "any two ferries": (carries("240 people", "the ferry"), carries("9 people", "the ferry"), None),
    "many right answers": (fact("Oslo", "contains", "Aker"), fact("Oslo", "contains", "Ris"), None),
    "a partial denial": (serves(), serves("does not always serve", negated=True), None),
}


@pytest.mark.parametrize(("first", "second", "kind"), PAIRS.values(), ids=PAIRS)
def test_what_is_a_contradiction(shelf, first, second, kind):
    shelf.put("a", first)
    shelf.put("b", second)
    assert [found.kind for found in shelf.contradictions()] == [kind] * bool(kind)


def test_a_list_of_values_and_a_place_inside_another_are_none(shelf):
    shelf.put("a", carries("240 people"), carries("180 people"), born("Oslo"))
    shelf.put("b", carries("180 people"), born("Norway"), fact("Oslo", "located in", "Norway"))
    assert shelf.contradictions() == []


def test_a_contradiction_shows_both_quotes_until_one_document_goes(shelf):
    shelf.put("a", heads("Ann Lee"))
    shelf.put("b", heads("Bo Dahl"))
    (found,) = shelf.consolidate().contradictions
    quotes = ["Ann Lee is the CEO of Norvane Marine.", "Bo Dahl is the CEO of Norvane Marine."]
    assert [side.quote for side in found.sides] == quotes
    assert shelf.entities("Ann Lee")[0].contradictions == [found]
    flags = [flags for *_, flags in shelf.graph().edges(data="contradiction_ids") if flags]
    assert flags == [[found.id]] * 2
    page = lxml.html.parse(shelf.path / "report.html")
    shown = page.xpath("//*[@class='contradiction']//*[self::blockquote or @class='section']")
    assert [e.text_content() for e in shown] == [quotes[0], "a.txt", quotes[1], "b.txt"]
    shelf.remove("b")
    assert shelf.entities("Ann Lee")[0].contradictions == []


def test_a_passage_is_checked_without_reading_the_other_claims_about_its_entity(shelf, monkeypatch):
    shelf.put("a", carries("240 people"), serves())
    shelf.put("b", carries("180 people"))
    for name in "cd":
        shelf.put(name, serves(), text=name * 9)
    read, claims_where = set(), exact_checks.claims_where
    monkeypatch.setattr(
        exact_checks,
        "claims_where",
        lambda db, id, *rest: read.add(id) or claims_where(db, id, *rest),
    )
    with index.opened(shelf.path) as db:
        (found,) = known_contradictions(db, shelf.settings, [("b", 0, 10)])
    assert (found.kind, read) == ("value", {"a", "b"})


@pytest.mark.parametrize("other", ["ferry", "Brightwater Marine"])
def test_what_is_said_under_a_merged_name_or_noun_is_checked_too(shelf, other):
    shelf.put("a", fact("Quince Shipping", "serves", "12 shipping routes"))
    shelf.put("b", fact(other, "serves", "14 shipping routes"))
    shelf.merge("Quince Shipping", other)
    assert len(shelf.entities(other)[0].contradictions) == 1
    with index.opened(shelf.path) as db:
        for document_id in "ab":
            assert len(known_contradictions(db, shelf.settings, [(document_id, 0, 10)])) == 1


def test_a_library_too_large_to_read_at_once_is_read_beside_the_documents_with_its_names(
    shelf, monkeypatch
):
    monkeypatch.setattr(sentences, "CLAIMS_AT_ONCE", 2)
    for name, town in {"a": "Oslo", "b": "Lima", "c": "Oslo"}.items():
        shelf.put(name, fact(town, "exports", f"rope {name}"))
    with index.opened(shelf.path) as db:
        groups = list(sentences.reading_groups(Corpus(db, shelf.settings)))
    assert groups == [(["a"], ["c"]), (["b"], []), (["c"], ["a"])]


def test_an_entity_and_an_edge_of_very_many_documents_still_count_them_all(shelf, monkeypatch):
    for name in "abcde":
        shelf.put(name, serves(), text=name * 9)
    before = shelf.entities("Kittiwake")
    monkeypatch.setattr("ayextractor.library.corpus.SAMPLED_USES", 1)
    monkeypatch.setattr("ayextractor.library.corpus.DETAILED", 1)
    assert shelf.entities("Kittiwake") == before
    assert before[0].relations[0].occurrence_count == 5


def test_a_writer_does_not_wait_for_a_pass_over_the_library(shelf):
    shelf.put("a", serves())
    with consolidated(shelf.path, shelf.settings) as graph:
        shelf.put("b", born("Lima"))
        assert {entity.canonical_name for entity in graph.entities()} == {"Kittiwake", "Oslo"}


def inferred(shelf):
    return {e["statement"]: e for *_, e in shelf.graph().edges(data=True) if e.get("inferred")}


def test_inference_follows_its_rules_once_and_cites_premises(shelf):
    shelf.put(
        "a",
        fact("Aker", "part of", "Oslo"),
        fact("Ann Lee", "visits", "Oslo"),
        types={"Oslo": "location"},
    )
    shelf.put("firm", fact("Nimbus", "part of", "Helix"), fact("Helix", "located in", "Lima"))
    shelf.put("b", fact("Oslo", "located in", "Norway"), fact("Norway", "located in", "Europe"))
    shelf.put("c", fact("Oslo", "located in", "Peru", negated=True))
    edges = inferred(shelf)
    assert edges.keys() == {"Aker located in Norway", "Oslo located in Europe"}
    edge = edges["Aker located in Norway"]
    assert (edge["confidence"], edge["corroboration"], edge["claim_ids"]) == (0.72, 0, [])
    stated = {key: said for *_, key, said in shelf.graph().edges(keys=True, data="statement")}
    assert [stated[key] for key in edge["premises"]] == [
        "Aker part of Oslo",
        "Oslo located in Norway",
    ]
    assert not inferred(Shelf(shelf.path, consolidator_inference_min_confidence=0.8))


def test_only_a_statement_about_a_whole_class_is_passed_on(shelf):
    shelf.put("a", fact("Kittiwake", "is a", "ferry"))
    shelf.put("b", fact("a ferry", "is a", "ship"), fact("the ferry", "is a", "success"))
    assert inferred(shelf).keys() == {"Kittiwake is a ship"}


def test_decay_marks_and_hides_but_neither_deletes_nor_piles_up(shelf):
    shelf.put("old", fact("Puffin", "serves", "Oslo"), days_old=270)
    shelf.put("older", fact("Tern", "serves", "Oslo"), days_old=900)
    shelf.put("recent", fact("Kittiwake", "serves", "Lima"), days_old=90)
    first, second = (shelf.consolidate().results["decay"].details for _ in range(2))
    assert first == second == {"recalculated": 8, "marked_stale": 7, "pruned": 4}
    assert shelf.entities("Kittiwake")[0].entity.staleness == 0.5
    assert shelf.entities("Puffin")[0].entity.pruned
    shown = {name for _, name in shelf.graph(hide_pruned=True).nodes(data="canonical_name")}
    assert shown & {"Puffin", "Tern", "Oslo", "Kittiwake"} == {"Oslo", "Kittiwake"}


def test_topics_gather_what_belongs_together_and_keep_a_persons_own(shelf):
    shelf.put("sea", *(fact("Kittiwake", "serves", town) for town in ("Oslo", "Bergen", "Hull")))
    shelf.put("farm", *(fact("Ann Lee", "grows", crop) for crop in ("rye", "oats", "flax")))
    shelf.classify("Hull", "Places > Ports")
    shelf.rebuild()
    report = shelf.consolidate()
    paths = {
        n: shelf.entities(n)[0].entity.taxonomy_path for n in ("Oslo", "Bergen", "rye", "Hull")
    }
    assert paths["Oslo"] == paths["Bergen"] != paths["rye"]
    assert paths["Hull"] == "Places > Ports"
    assert report.results["clustering"].details["new_tnodes"] == 4
    assert shelf.consolidate().results["clustering"].details["new_tnodes"] == 0


def test_the_report_counts_what_came_since_the_last_one(shelf):
    shelf.put("a", serves())
    shelf.consolidate()
    shelf.put("b", serves(), fact("Kittiwake", "serves", "Hull"))
    report = Shelf(shelf.path, consolidator_passes="decay,linking").consolidate()
    saved = shelf.path / "library.consolidations" / f"{report.consolidation_id}.json"
    assert json.loads(saved.read_bytes())["passes_executed"] == ["linking", "decay"]
    assert list(report.results["linking"].details.values()) == [1, 2, 1, 1, 1]
    assert report.corpus_stats["total_documents"] == 2


@pytest.mark.parametrize(
    ("enabled", "trigger", "runs"),
    [
        (True, "on_ingestion", 2),
        (True, "scheduled", 1),
        (True, "manual", 0),
        (False, "scheduled", 0),
    ],
)
def test_triggers(shelf, enabled, trigger, runs):
    settings = Settings(consolidator_enabled=enabled, consolidator_trigger=trigger)
    for name in "ab":
        shelf.put(name, serves())
        after_ingestion(shelf.path, settings)
    assert len(list(shelf.path.glob("library.consolidations/*"))) == runs


def test_the_schedule_counts_from_the_last_consolidation(tmp_path):
    shelf = Shelf(tmp_path, consolidator_schedule="30 4 * * *")
    shelf.consolidate()
    due = shelf.next_consolidation()
    assert f"{due.astimezone():%H:%M}" == "04:30"
    assert timedelta(0) < due - datetime.now(UTC) < timedelta(hours=26)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"consolidator_schedule": "weekly"}, "cron line"),
        ({"consolidator_passes": "linking,sleep"}, "CONSOLIDATOR_PASSES"),
        ({"consolidator_enabled": True, "graph_db_type": "none"}, "requires a graph DB"),
        ({"batch_scan_enabled": True}, "BATCH_SCAN_ROOT"),
    ],
)
def test_settings_that_cannot_work_are_refused(values, message):
    with pytest.raises(ConfigurationError, match=message):
        Settings(**values)
