import shutil
import zipfile

import pytest

from ayextractor import api
from ayextractor.config.settings import Settings
from tests.documents import files_holding
from tests.integration.research.runs import BUILDER, ENGINEER, kgl, lines
from tests.places import EXAMPLES


def assert_replays(run_id, library):
    (outcome,) = lines(kgl("replay", run_id, "-o", library, "--json"))
    assert (outcome["identical"], outcome["live_calls"]) == (True, 0)
    assert outcome["steps"] >= 8


def test_a_run_replays_without_its_sources_and_from_its_file(tmp_path):
    sources, library = shutil.copytree(EXAMPLES, tmp_path / "sources"), tmp_path / "library"
    result = api.ask(ENGINEER, library, sources=[sources])
    assert api.Library(library).documents("research")
    shutil.rmtree(sources)
    assert_replays(result.run_id, library)

    file = api.export_run(result.run_id, tmp_path / "run.zip", library)
    shutil.rmtree(library)
    assert_replays(file, tmp_path / "elsewhere")
    swaps = [api.Swap(stage="extract", config={"min_confidence": 0.9})]
    fork = api.replay(result.run_id, tmp_path / "elsewhere", from_step="extract", swaps=swaps)
    assert fork.result.short_answer == "Ingrid Halvorsen"


def test_a_finished_question_says_when_it_ended(library):
    result = api.ask(BUILDER, library)
    (info,) = (run for run in api.runs(library) if run.run_id == result.run_id)
    assert info.completed_at > info.created_at


def test_a_run_replays_after_the_library_has_changed(library, write):
    result = api.ask(BUILDER, library)
    shelf = api.Library(library)
    shelf.remove("harbour-review.md")
    shelf.add(write(rival="Brandt Dredging built the Kittiwake.") / "rival.md")
    assert_replays(result.run_id, library)
    assert api.ask(BUILDER, library).answer != result.answer


def test_a_fork_with_another_extractor_reuses_what_came_before(tmp_path):
    library = tmp_path / "library"
    first = api.ask(ENGINEER, library, sources=[EXAMPLES])
    swap = ("--swap", "extract=extract.quick")
    (fork,) = lines(
        kgl("replay", first.run_id, "--from-step", "extract", *swap, "-o", library, "--json")
    )
    assert fork["first_difference"] == "iter1_extract"
    steps = api.Debugger(library).run(fork["run_id"]).view().loops[0].steps
    assert [step.state for step in steps[:4]] == ["reused", "reused", "reused", "done"]
    difference = api.diff(first.run_id, fork["run_id"], library)
    assert any("Norvane Marine" in claim for claim in difference.claims_removed)
    assert_replays(fork["run_id"], library)


def test_a_fork_of_a_later_loop_that_changes_nothing_calls_nothing(library):
    first = api.ask("Who painted the Mona Lisa?", library)
    assert first.iterations > 1
    fork = api.replay(first.run_id, library, from_iteration=2)
    assert (fork.identical, fork.live_calls) == (True, 0)
    assert fork.run_id != first.run_id


def test_a_changed_setting_is_found_by_a_replay(library):
    run_id = api.ask(BUILDER, library).run_id
    change = ("--set", "RESEARCH_CONFIDENCE_THRESHOLD=1")
    done = kgl("replay", run_id, *change, "-o", library, "--json")
    assert (done.exit_code, lines(done)[0]["first_difference"]) == (1, "iter1_reason")


def test_a_paused_run_survives_a_restart_with_its_swap(library):
    done = kgl("ask", BUILDER, "--break", "extract", "-o", library, "--json")
    (paused,) = lines(done)
    assert (done.exit_code, paused["status"]) == (3, "paused")
    with api.Debugger(library) as debugger:
        run = debugger.run(paused["run_id"])
        assert run.view().paused_at == "iter1_extract"
        run.swap("extract", config={"statement_kinds": ["metric"]})
    (ended,) = lines(kgl("resume", paused["run_id"], "-o", library, "--json"))
    assert ended["short_answer"] == "Norvane Marine"
    claims = api.Debugger(library).run(ended["run_id"]).output("iter1_extract").claims
    assert claims and all(claim.value for claim in claims)
    assert_replays(ended["run_id"], library)


def test_the_terminal_steps_inspects_swaps_saves_and_restarts(library):
    typed = "w\ni search\nm\nswap extract.batch_size=2\nswap extract=nope\nsave here\ns\nrestart\n"
    done = kgl(
        "ask",
        BUILDER,
        "--break",
        "extract",
        "-o",
        library,
        typed=f"{typed}save C:\\new\nb extract\nc\nc\n",
    )
    assert done.exit_code == 0, done.output
    for shown in ("paused before iter1_merge", "extract.quick", "no module 'nope'", "Saved here"):
        assert shown in " ".join(done.output.split())
    assert "Saved C:\\new" in done.output
    (run,) = (run for run in api.runs(library) if run.kind == "research")
    assert api.replay(run.run_id, library, from_step="here").result.answered


def test_an_analysis_is_paused_swapped_exported_and_replayed(tmp_path):
    with api.Debugger(tmp_path / "library") as debugger:
        run = debugger.analyze(EXAMPLES / "tidal-power-note.md", breakpoints=["chunks"])
        assert run.wait().paused_at == "chunks"
        run.swap("chunks", config={"chunk_target_size": 100})
        run.resume()
        run.result()
        assert len(run.output("chunks")) > 1
    file = api.export_run(run.id, tmp_path / "run.zip", tmp_path / "library")
    assert_replays(file, tmp_path / "elsewhere")


def test_an_analysis_is_stepped_in_the_terminal(tmp_path):
    note = EXAMPLES / "tidal-power-note.md"
    done = kgl("analyze", note, "--break", "chunks", "-o", tmp_path, typed="i\nquit\n")
    assert (done.exit_code, "paused before chunks" in " ".join(done.output.split())) == (3, True)
    (run,) = api.runs(tmp_path)
    assert "Themes" in kgl("resume", run.run_id, "-o", tmp_path).stdout


def test_a_purge_erases_the_runs_that_read_the_document_under_any_id(tmp_path, write):
    folder = write(secret="Zorblat Holdings bribed Tomas Reyes.")
    settings = Settings(cache_root=tmp_path / "cache", research_publish=False)
    library = api.Library(tmp_path / "library", settings=settings)
    as_file = library.ask("Who bribed Tomas Reyes?", sources=[folder])
    library.add(folder / "secret.md")
    as_document = library.ask("Whom did anyone bribe?")
    assert files_holding(tmp_path / "cache", b"bribe")

    removal = library.remove("secret.md", purge=True)
    assert removal.runs_erased + removal.runs_stripped == [as_file.run_id, as_document.run_id]
    assert as_file.run_id in removal.runs_erased
    assert not files_holding(library.path, b"zorblat")
    assert not files_holding(tmp_path / "cache", b"bribe")


def test_a_purge_is_refused_while_a_run_is_reading_the_document(library):
    with api.Debugger(library) as debugger:
        run = debugger.ask(BUILDER, breakpoints=["extract"])
        run.wait()
        with pytest.raises(api.AyExtractorError, match="stop it, and purge again"):
            api.Library(library).remove("harbour-review.md", purge=True)
        run.resume()
        assert run.result().answered


def test_a_question_follows_files_that_were_moved_and_folders_that_were_deleted(tmp_path, write):
    folder = write(old="Norvane Marine built the Kittiwake.", gone="The Kittiwake was built well.")
    library = api.Library(tmp_path / "library")
    library.add(folder / "old.md")
    library.add((folder / "old.md").rename(folder / "new.md"))
    shutil.rmtree(library.add(folder / "gone.md").output_dir)
    result = library.ask(BUILDER)
    assert ([each.filename for each in result.citations], result.missing) == (["new.md"], [])


@pytest.mark.parametrize("name", ["../escape.txt", "/absolute.txt", "notes.txt"])
def test_a_file_that_is_no_run_is_refused(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive:
        archive.writestr(name, "text")
    with pytest.raises(api.AyExtractorError):
        api.import_run(tmp_path / "bad.zip", tmp_path / "deep" / "library")
    assert not list(tmp_path.rglob("*.txt"))


def test_a_paused_run_keeps_a_document_as_it_first_read_it(tmp_path, write):
    library, folder = api.Library(tmp_path / "out"), write(a="Norvane Marine built the Kittiwake.")
    library.add(folder / "a.md")
    with api.Debugger(library.path) as debugger:
        run = debugger.ask(BUILDER, breakpoints=["extract"])
        run.wait()
        library.add(write(a="Fog came. Brandt Dredging built the Kittiwake.") / "a.md")
        run.resume()
        assert run.result().short_answer == "Norvane Marine"
        claims = run.output("iter1_extract").claims
    assert not any("Brandt" in claim.sentence for claim in claims)
