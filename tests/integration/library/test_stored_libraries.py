"""Libraries as released versions wrote them. Never change one; tests/stored_library.py adds one."""

import zipfile

import pytest

from ayextractor import api
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.server.views.documents import open_document
from tests.integration.server.serving import served
from tests.stored_library import FOLDER

STORED = sorted(FOLDER.glob("*.zip"))
EXPORTED = FOLDER.with_name("exported_runs")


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
    assert {file.stem for file in STORED} == {f"format-{n + 1}" for n in range(FORMAT_VERSION)}


def test_it_opens_and_is_searched_as_it_is_and_from_its_files_alone(library):
    assert_whole(library)
    library.rebuild()
    assert_whole(library)


@pytest.mark.parametrize("library", STORED[1:], ids=lambda file: file.stem, indirect=True)
def test_its_conversation_and_its_review_table_are_kept(library):
    conversations, tables = api.Conversations(library.path), api.Tables(library.path)
    (turn,) = conversations.get("ferry").turns
    assert conversations.result(turn).short_answer == "Norvane Marine"
    cells = {row.filename: row.cells[0] for row in tables.view(tables.find("Builders")).rows}
    assert cells["harbour-review.md"].short_answer == "Norvane Marine"
    assert cells["tidal-power-note.md"].short_answer == "Ask the yard"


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
    assert api.replay(paused.id, library.path).identical


def test_the_page_shows_every_step_of_every_run_with_the_words_that_it_cites(library):
    with served(library.path) as client:
        for run_id in (run["run_id"] for run in client.read("runs")):
            view = client.read(f"runs/{run_id}")
            done = [s for loop in view["loops"] for s in loop["steps"] if s["state"] == "done"]
            assert done
            for name in {n for step in done for n in (step["name"], *step["inputs"].values())}:
                assert client.read(f"runs/{run_id}/values/{name}")["kind"]
            assert client.read(f"runs/{run_id}/modules/{done[0]['stage']}")
            assert client.read(f"runs/{run_id}/diff/{run_id}")["identical"]
            for cited in view["result"]["citations"] if view["result"] else ():
                span = {"run": run_id, "start": cited["start"], "end": cited["end"]}
                blocks = client.read(f"documents/{cited['document_id']}/text", **span)["blocks"]
                assert any(cited["quote"] in block["text"] for block in blocks)


@pytest.mark.parametrize("file", sorted(EXPORTED.glob("*.zip")), ids=lambda file: file.stem)
def test_an_exported_run_is_imported_and_its_replay_names_each_changed_module(file, tmp_path):
    run = api.import_run(file, tmp_path)
    assert run.status == "completed"
    with api.Debugger(tmp_path) as debugger:
        handle = debugger.run(run.run_id)
        result = handle.result()
        assert "Dana Holt" in (result.summary if run.kind == "analysis" else result.answer)
        ran = {e["step"]: e for e in handle.events() if e["event"] == "step_finished"}
        stages = {step.name: step.stage for loop in handle.view().loops for step in loop.steps}
        today = {name: {(m.id, m.version) for m in handle.modules(stages[name])} for name in ran}
    outcome = api.replay(run.run_id, tmp_path)
    assert ran.keys() <= {step.step for step in outcome.comparisons}
    for step in (step for step in outcome.comparisons if not step.identical and step.step in ran):
        module = ran[step.step]["module"], ran[step.step]["version"]
        assert module in today[step.step] or "it ran {} {}".format(*module) in step.reason


def test_a_fork_of_a_question_from_its_start_is_answered_by_todays_modules(library):
    asked = next(run for run in api.runs(library.path) if run.kind == "research")
    fork = api.replay(asked.run_id, library.path, from_iteration=1)
    assert fork.result.short_answer == "Norvane Marine"
    assert api.replay(fork.run_id, library.path).identical


def test_it_is_searched_on_a_full_disk_where_its_index_cannot_be_made_again(library, capsys):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        hits, documents = library.search("What covers slack water?").hits, library.documents()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "flow battery" in hits[0].text and len(documents) == 3
    library.remove("tidal-power-note.md")
    assert len(library.documents()) == 2
