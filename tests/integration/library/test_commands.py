import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

from ayextractor import api
from ayextractor.cli.app import app
from tests.integration.batch.cluster import wait_for
from tests.places import AWKWARD
from tests.unit.library.shelf import Shelf, fact

PROGRAM = [sys.executable, "-m", "ayextractor"]
TOWNS = ("Oslo", "Bergen", "Hull", "Leith", "Cork", "Brest")


def call(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def statuses(output):
    return {Path(line["source"]).name: line["status"] for line in records(output)}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for number, town in enumerate(TOWNS):
        text = f"Norvane Marine serves {town}. The council of {town} owns {number + 2} cranes."
        (tmp_path / "in" / f"{town}.txt").write_text(text, encoding="utf-8")
    return tmp_path / "in"


def start_batch(folder, library, workers):
    command = [*PROGRAM, "batch", folder, "-o", library, "--workers", str(workers), "--json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.slow
def test_a_batch_survives_bad_files_and_a_killed_worker_and_then_does_only_what_changed(folder):
    library = folder.parent / "library"
    (folder / "payroll.pdf").write_bytes((AWKWARD / "payroll.pdf").read_bytes())
    (folder / "twin.txt").write_bytes((folder / "Oslo.txt").read_bytes())
    with start_batch(folder, library, workers=2) as batch:
        first = batch.stdout.readline()
        psutil.Process(batch.pid).children()[0].kill()
        output, closing = first + batch.stdout.read(), batch.stderr.read()
    expected = {f"{town}.txt": "analyzed" for town in TOWNS}
    found = statuses(output)
    # The worker may die between landing a document and saying so.
    assert {found.pop(name) for name in expected} <= {"analyzed", "cached"}
    assert found == {"payroll.pdf": "failed", "twin.txt": "cached"}
    assert batch.returncode == 1
    assert "--password" in closing
    assert "Traceback" not in closing
    assert len(api.Library(library).documents()) == len(TOWNS)

    (folder / "payroll.pdf").unlink()
    command = [*PROGRAM, "batch", folder, "-o", library]
    profiled = {
        **os.environ,
        "PYTHONPROFILEIMPORTTIME": "1",
    }  # a worker would report its imports too
    again = subprocess.run([*command, "--json"], capture_output=True, text=True, env=profiled)
    imported = [line.rpartition("|")[2].strip() for line in again.stderr.splitlines()]
    assert (again.returncode, set(statuses(again.stdout).values())) == (0, {"cached"})
    assert imported.count("ayextractor.core.errors") == 1
    assert not {"spacy", "ctranslate2"} & {*imported}

    (folder / "Oslo.txt").write_text("Tomas Reyes visits Lima.", encoding="utf-8")
    result = api.Library(library).batch(folder)
    done = {entry.filename for entry in result.entries if not entry.skipped}
    assert (done, result.processed, result.errors) == ({"Oslo.txt", "twin.txt"}, 2, 0)
    assert len(api.Library(library).documents()) == len(TOWNS) + 1


def test_a_killed_batch_keeps_what_it_reported_and_leaves_no_worker(folder):
    library = api.Library(folder.parent / "library")
    with start_batch(folder, library.path, workers=1) as batch:
        reported = records(batch.stdout.readline() + batch.stdout.readline())
        (worker,) = psutil.Process(batch.pid).children()
        batch.kill()
        batch.stderr.read()  # ends when the worker, which shares it, has ended
    with suppress(psutil.NoSuchProcess):
        # A process closes its files a moment before it ends.
        wait_for(lambda: worker.status() == psutil.STATUS_ZOMBIE, "the worker to end")
    assert {line["document_id"] for line in reported} <= {
        d.document_id for d in library.documents()
    }
    for path in folder.iterdir():
        library.add(path)
    assert len(library.documents()) == len(TOWNS)


def test_settings_choose_the_folder_the_files_and_what_becomes_of_a_near_duplicate(folder):
    library = api.Library(folder.parent / "library")
    long = " ".join(f"Crane {number} lifts timber at Pier {number}." for number in range(30))
    library.add(api.DocumentInput(content=long))
    (folder / "edition.md").write_text(f"{long} Oslo grows.", encoding="utf-8")
    (folder / "deep").mkdir()
    (folder / "deep" / "other.md").write_text("Lima grows.", encoding="utf-8")
    chosen = {"enabled": 1, "root": folder, "formats": "md", "recursive": 0, "near_match": "skip"}
    options = [f"--set=BATCH_SCAN_{name.upper()}={value}" for name, value in chosen.items()]
    done = call("batch", "-o", library.path, "--json", *options)
    found = statuses(done.stdout)
    assert (found.pop("edition.md"), set(found.values())) == ("cached", {"skipped"})
    assert "near-duplicate" in records(done.stdout)[0]["warnings"][-1]
    assert len(library.documents()) == 1


def test_a_tour_of_the_commands(tmp_path):
    shelf = Shelf(tmp_path / "library")
    shelf.put("a", fact("Kittiwake", "carries", "240 people"), fact("Kittiwake", "serves", "Oslo"))
    shelf.put("b", fact("Kittiwake", "carries", "180 people"), fact("[red]Tern", "serves", "Oslo"))

    def run(*arguments):
        done = call(*arguments, "-o", shelf.path)
        assert done.exit_code == 0, done.output
        return done.stdout

    assert "a.txt" in run("docs", "list")
    assert "ferries" in run("docs", "tag", "a.txt", "ferries")
    assert [d["filename"] for d in records(run("docs", "list", "--tag=ferries", "--json"))] == [
        "a.txt"
    ]
    assert "2 claims" in run("docs", "show", "a")
    for shown in (run("entity", "kittiwake"), run("consolidate")):
        assert "Contradictions (1)" in shown
        assert "“Kittiwake carries 180 people.”  b.txt" in shown
    assert "[red]Tern serves Oslo" in run("entity", "show", "Oslo")
    assert "a.txt, b.txt" in run("entity", "merge", "Oslo", "Kittiwake")
    assert len(records(run("entity", "split", "Oslo", "--document", "b", "--json"))) == 2
    run("entity", "classify", "Kittiwake", "Ferries")
    run("export", "--format", "json", "--to", tmp_path / "graph.out")
    assert "Ferries" in (tmp_path / "graph.out").read_text(encoding="utf-8")
    assert records(run("report", "--json")) == [{"report_path": str(shelf.path / "report.html")}]
    assert records(run("docs", "remove", "b", "--purge", "--json"))[0]["filename"] == "b.txt"
    assert "1 document," in call("rebuild-graph-db", "--source", shelf.path).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["batch"], 2, "no folder is given"),
        (["batch", "nowhere"], 2, "not a folder"),
        (["batch", ".", "--workers", "0"], 2, "--workers"),
        (["docs", "remove", "gone"], 1, "docs list"),
        (["entity", "Nobody"], 1, "knows no entity"),
        (["export", "--to", "graph.dot"], 2, "json, graphml"),
        (["rebuild-graph-db", "--target", "odd://name:secret@place"], 2, "kind 'odd'; write"),
    ],
)
def test_mistakes_get_a_message_and_a_status(tmp_path, arguments, status, message):
    done = call(*arguments, "-o", tmp_path)
    assert (done.exit_code, done.stdout) == (status, "")
    assert message in done.stderr


def test_a_watch_consolidates_at_once_and_then_waits_for_its_schedule(tmp_path):
    Shelf(tmp_path).put("a", fact("Norvane", "owns", "Kittiwake"))
    schedule = "CONSOLIDATOR_SCHEDULE=0 3 1 1 *"
    command = [*PROGRAM, "consolidate", "--watch", "-o", tmp_path, "--json", "--set", schedule]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as watch:
        try:
            report = json.loads(watch.stdout.readline())
            notice = next(line for line in watch.stderr if "-01-01" in line)
            assert watch.poll() is None
        finally:
            watch.kill()
    assert report["trigger"] == "scheduled"
    assert "-01-01 03:00" in notice
