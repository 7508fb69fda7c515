"""The finder with its real models, on a small model-written library."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ayextractor import api
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable
from ayextractor.library import index
from ayextractor.library.consolidation.contradictions import known_contradictions
from ayextractor.models.local.encoders import PairClassifier
from ayextractor.models.local.generator import Generator

DATA = Path(__file__).parents[2] / "data" / "contradictions"
MEMO = [json.loads(line) for line in (DATA / "memo.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contradictions")
    memo = folder / "memo.md"
    memo.write_text("\n\n".join(["# Memo", *(row["statement"] for row in MEMO)]), "utf-8")
    library = api.Library(folder / "library")
    for path in [*sorted((DATA / "documents").iterdir()), memo]:
        library.add(path)
    seen = []
    library.contradictions(on_progress=seen.append)
    assert seen[-1].done == seen[-1].total > 0
    return library


@pytest.fixture
def copy(checked, tmp_path):
    return api.Library(shutil.copytree(checked.path, tmp_path / "library", symlinks=True))


@pytest.fixture
def no_models(checked, monkeypatch):
    def refuse(*_):
        raise ModelUnavailable("no model may run here", fix="none")

    monkeypatch.setattr(PairClassifier, "load", refuse)
    monkeypatch.setattr(Generator, "load", refuse)


def about(library, words):
    (found,) = (c for c in library.contradictions() if any(words in s.quote for s in c.sides))
    return found


def test_planted_contradictions_are_found_without_false_alarms(checked):
    flagged = {side.quote for each in checked.contradictions() for side in each.sides}
    found = [row["contradicts"] for row in MEMO if row["statement"] in flagged]
    assert found.count(True) >= 5
    assert found.count(False) == 0


def test_documents_disagree_only_about_the_same_subject(checked):
    pairs = [c.sides for c in checked.contradictions()]
    own = {(a.quote, b.quote) for a, b in pairs if "memo.md" not in (a.filename, b.filename)}
    assert own == {
        (
            "The tenant must report any damage within 14 days.",
            "Damage must be reported by the tenant within 30 days.",
        ),
        (
            "Drivers may take a vehicle home overnight.",
            "Drivers may not take a vehicle home overnight.",
        ),
        ("The Corbel Depot has 40 loading bays.", "The Corbel Depot has 52 loading bays."),
        (
            "The Selkie Express carries 18 tonnes of cargo.",
            "The Selkie Express can haul 24 tonnes of cargo.",
        ),
    }


def test_a_later_document_supersedes_an_earlier_one_and_a_memo_does_not(checked):
    bays = about(checked, "52 loading bays")
    assert (bays.superseded, bays.second.filename) == (True, "bulletin.md")
    assert not about(checked, "£48,000").superseded


def test_verdicts_are_kept_for_every_view(copy, no_models):
    rent = about(copy, "£48,000")
    assert rent.check == "entailment"
    page = copy.report().read_text("utf-8")
    assert "£48,000" in page and "Not fully checked" not in page
    with index.opened(copy.path) as db:
        span = rent.first.document_id, rent.first.start, rent.first.end
        assert known_contradictions(db, copy.settings, [span]) == [rent]
    copy.remove("cleaning.md")
    assert about(copy, "£48,000") == rent


def test_an_analysis_runs_no_check_and_its_report_says_so(copy, no_models, tmp_path):
    note = tmp_path / "note.md"
    note.write_text("The Quayside Warehouse Lease asks for a deposit of £5,000.", "utf-8")
    eager = api.Library(copy.path, settings=Settings(consolidator_enabled=True))
    eager.add(note)
    assert "Not fully checked" in (copy.path / "report.html").read_text("utf-8")
    assert copy.entities("Corbel Depot")[0].unchecked
    assert copy.consolidate().unchecked
    with pytest.raises(ModelUnavailable):
        copy.contradictions()


def test_a_purge_erases_the_verdicts(copy):
    copy.remove("lease.md", purge=True)
    assert b"84,000" not in (copy.path / "library.sqlite").read_bytes()
    with closing(sqlite3.connect(copy.path / "library.sqlite")) as db:
        assert db.execute("SELECT count(*) FROM findings").fetchone() == (0,)
