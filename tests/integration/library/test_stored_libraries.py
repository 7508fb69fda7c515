"""Libraries as released versions wrote them. Never change one; tests/stored_library.py adds one."""

import zipfile

import pytest

from ayextractor import api
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.server.views.reading import open_document
from tests.stored_library import FOLDER

STORED = sorted(FOLDER.glob("*.zip"))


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
    assert "Ferries" in {name for _, name in library.graph().nodes(data="canonical_name")}
    assert "Norvane Marine" in library.context("Who built the Kittiwake?").assembled_text
    for record in library.documents():
        assert library.document(record.document_id).summary
        document = open_document(library.path, record.document_id)
        assert len(document.claims) == record.claim_count
        for evidence in (claim.evidence for claim in document.claims):
            assert document.text.enriched_text[evidence.start : evidence.end] == evidence.quote


def test_there_is_one_for_each_format():
    assert [file.stem for file in STORED] == [f"format-{n + 1}" for n in range(FORMAT_VERSION)]


def test_it_opens_and_is_searched_as_it_is_and_from_its_files_alone(library):
    assert_whole(library)
    library.rebuild()
    assert_whole(library)


def test_its_runs_open_and_one_that_was_paused_goes_on(library):
    with api.Debugger(library.path) as debugger:
        runs = [debugger.run(each.run_id) for each in api.runs(library.path)]
        for run in runs:
            steps = [step for loop in run.view().loops for step in loop.steps]
            assert [run.output(step.name) for step in steps if step.state == "done"]
        answered, paused = (run for run in runs if run.view().kind == "research")
        assert answered.result().short_answer == "Norvane Marine"
        paused.set_breakpoints([])
        paused.resume()
        assert paused.result().short_answer == "Priya Raman"
