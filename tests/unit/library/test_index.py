import json
import os
import shutil
import sqlite3
from contextlib import closing

import networkx as nx
import pytest

from ayextractor.core.errors import AyExtractorError, StorageError
from ayextractor.engine.journal import Journal
from ayextractor.library import layout
from tests.unit.library.shelf import Shelf, fact

FERRY = fact("Kittiwake", "serves", "Gannet Island")


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path / "library", cache_root=tmp_path / "cache")
    shelf.put("a", FERRY)
    return shelf


@pytest.mark.parametrize(
    "spoil", [lambda path: path.unlink(), lambda path: path.write_bytes(b"no database" * 99)]
)
def test_a_missing_or_ruined_index_is_made_again(shelf, spoil):
    spoil(shelf.path / "library.sqlite")
    assert shelf.uses("Kittiwake") == [["a"]]


def test_an_old_copy_of_the_index_catches_up(shelf):
    shelf.put("b", FERRY)
    old = (shelf.path / "library.sqlite").read_bytes()
    shelf.put("a", fact("Puffin", "serves", "Gannet Island"))
    shelf.put("c", FERRY)
    shutil.rmtree(shelf.path / "b")
    (shelf.path / "library.sqlite").write_bytes(old)
    assert (shelf.uses("Kittiwake"), shelf.uses("Puffin")) == ([["c"]], [["a"]])


def test_a_run_that_finished_just_before_a_crash_is_taken_in(shelf):
    run = shelf.write("b", FERRY)
    finished = run.manifest()
    run.save(finished.model_copy(update={"status": "running"}))
    assert shelf.ids() == ["a"]
    run.save(finished)
    assert shelf.ids() == ["a", "b"]


def test_reading_a_sound_library_writes_nothing(shelf):
    before = (shelf.path / "library.sqlite").read_bytes()
    shelf.entities("Kittiwake")
    shelf.graph()
    assert (shelf.path / "library.sqlite").read_bytes() == before


def test_a_newer_index_is_refused_and_left_alone(shelf):
    with closing(sqlite3.connect(shelf.path / "library.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    for attempt in (shelf.documents, shelf.rebuild):
        with pytest.raises(StorageError, match="format_version 99"):
            attempt()


def test_a_damaged_document_is_named_and_can_be_purged(shelf):
    (shelf.put("b", FERRY).path / layout.GRAPH).write_text("{", encoding="utf-8")
    result = shelf.rebuild()
    assert result.documents == 1
    assert [str(shelf.path / "b") in problem for problem in result.problems] == [True]
    shelf.remove("b", purge=True)
    assert shelf.rebuild().problems == []


def test_a_removed_document_stays_out_of_a_rebuild_and_of_reports(shelf):
    shelf.put("b", fact("Kittiwake", "smuggles", "brandy"))
    shelf.consolidate()
    assert "brandy" in (shelf.path / "report.html").read_text(encoding="utf-8")
    assert shelf.remove("b.txt").document_id == "b"
    assert "brandy" not in (shelf.path / "report.html").read_text(encoding="utf-8")
    assert b"brandy" not in (shelf.path / "library.sqlite").read_bytes()
    assert shelf.rebuild().documents == 1
    assert (shelf.path / "b" / "runs").is_dir()


def test_a_purge_deletes_no_file_outside_the_cache(shelf, tmp_path):
    (tmp_path / "precious").touch()
    Journal(shelf.put("b", FERRY).journal).append("cache_entry", files=["../precious"])
    assert shelf.remove("b", purge=True).purged
    assert (tmp_path / "precious").exists()


@pytest.mark.parametrize("name", ["..", "../library", ".", "", "a/runs", "gone"])
def test_only_a_document_can_be_removed(shelf, name):
    with pytest.raises(AyExtractorError, match="has no document"):
        shelf.remove(name, purge=True)
    assert shelf.ids() == ["a"]


def test_tags_outlive_a_new_version_and_a_rebuild(shelf):
    shelf.put("b", FERRY)
    assert shelf.tag("a.txt", add=["ferries", "2024"]) == ["2024", "ferries"]
    shelf.tag("a", drop=["2024"])
    shelf.put("a", FERRY, FERRY)
    shelf.rebuild()
    assert [(d.document_id, d.tags) for d in shelf.documents("ferries")] == [("a", ["ferries"])]


def test_near_duplicates_are_one_source(shelf):
    words = " ".join(f"word{number}" for number in range(300))
    shelf.put("b", FERRY, text=words)
    shelf.put("c", FERRY, text=f"{words} and a postscript")
    (dossier,) = shelf.entities("Kittiwake")
    assert len(dossier.entity.source_documents) == 3
    assert dossier.entity.corroboration == dossier.relations[0].corroboration == 2
    assert [other.document_id for other in shelf.document("b").near_duplicates] == ["c"]


def test_exports_have_the_shape_of_a_documents_graph(shelf, tmp_path):
    shelf.put("b", FERRY, fact("Kittiwake", "carries", "240 passengers"))
    data = json.loads(shelf.export(tmp_path / "g.json").read_bytes())
    graph = nx.node_link_graph(data, edges="edges")
    assert all({"canonical_name", "aliases", "layer"} <= node.keys() for node in data["nodes"])
    assert all(edge["claim_ids"] or edge["structural"] for edge in data["edges"])
    assert sorted(edge["relation_type"] for edge in data["edges"]) == ["has_attribute", "serves"]
    other = nx.read_graphml(shelf.export(tmp_path / "g.graphml"))
    assert (set(other), other.size()) == (set(graph), graph.size())


def test_a_copy_that_cannot_be_written_to_is_read_as_it_is(shelf, monkeypatch):
    os.utime(shelf.put("a", FERRY).document.path, (0, 2**32))
    before = (shelf.path / "library.sqlite").read_bytes()
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert shelf.ids() == ["a"]
    assert (shelf.path / "library.sqlite").read_bytes() == before


@pytest.mark.parametrize(
    ("entry", "place"),
    [('{"action": "Merge", "names": ["A"]}', "decisions.0.action"), ("{},", "line 1 column")],
)
def test_a_slip_in_the_decisions_is_pointed_at(shelf, entry, place):
    shelf.put("a", FERRY)
    (shelf.path / "library.decisions.json").write_text(f'{{"decisions": [{entry}]}}', "utf-8")
    with pytest.raises(StorageError, match=place):
        shelf.ids()
