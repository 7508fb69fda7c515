"""Libraries as released versions wrote them. Add one for each new format, and never change one."""

import zipfile

import pytest

from ayextractor import api
from tests.places import ROOT

STORED = sorted((ROOT / "tests" / "data" / "libraries").glob("*.zip"))


@pytest.fixture(params=STORED, ids=lambda file: file.stem)
def library(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    return api.Library(tmp_path)


def assert_whole(library):
    assert [each.filename for each in library.documents("island")] == ["island-newsletter.txt"]
    assert len(library.documents()) == 3
    assert "flow battery" in library.search("What covers slack water?", k=1).hits[0].text
    (ferry,) = library.entities("Kittiwake")
    assert any("240" in cited.claim.evidence.quote for cited in ferry.claims)
    assert library.contradictions()


def test_there_is_one_for_each_format():
    from ayextractor.core.format_version import FORMAT_VERSION

    assert [file.stem for file in STORED] == [f"format-{n + 1}" for n in range(FORMAT_VERSION)]


def test_it_opens_and_is_searched_as_it_is_and_from_its_files_alone(library):
    assert_whole(library)
    library.rebuild()
    assert_whole(library)


def test_its_runs_open_and_one_that_was_paused_goes_on(library):
    with api.Debugger(library.path) as debugger:
        runs = [debugger.run(each.run_id) for each in api.runs(library.path)]
        assert all(run.view().loops for run in runs)
        answered, paused = (run for run in runs if run.view().kind == "research")
        assert answered.result().short_answer == "Norvane Marine"
        paused.set_breakpoints([])
        paused.resume()
        assert paused.result().short_answer == "Priya Raman"
